import { createConfig, createInMemoryStorage, createMemoryStore, loadConfig } from "@mem/core";
import { expect, test } from "vitest";

const load = (content) =>
  loadConfig(
    createInMemoryStorage({
      files: { ".crux/crux-memories.json": typeof content === "string" ? content : JSON.stringify(content) },
    }),
  );

test("a missing config is undefined, and an empty one has every default with memories off", async () => {
  expect(await loadConfig(createInMemoryStorage())).toBeUndefined();
  const config = await load({});
  expect(config).toEqual(createConfig({ flags: { enableMemories: false } }));
  expect(config.cruxMemories).toMatchObject({
    unitOfWork: "spec",
    dream: { maxCandidateFacts: 5, maxUnrelatedChanges: 50, stateFile: "_execution-state.yml", workDir: "specs" },
    typePriority: ["core", "redflag", "goal", "learning", "idea", "archived"],
    typeTransitions: { idea: { promoteAt: 5, promoteTo: "learning" }, core: { promoteAt: null } },
    referenceTracking: {
      enabled: true,
      indicatorFormat: "[memory:{title}]",
      promotionToRuleThreshold: 30,
      maxReferencesStored: 10,
    },
  });
  expect(() => createMemoryStore({ storage: createInMemoryStorage(), config })).toThrow(
    /disabled.*crux-memories\.json.*mem init/,
  );
});

test.each([
  [[{ enableMemories: "true" }], true],
  [[{ enableMemories: "false" }, { enableMemories: "true" }], false],
  [{ enableMemories: true }, true],
  [{ EnableMemories: "TRUE" }, true],
  [[{ enableMemoryCompression: "true" }], false],
])("flags %j enable memories: %s", async (flags, enabled) => {
  expect((await load({ flags })).flags.enableMemories).toBe(enabled);
});

test("comments, trailing commas, a BOM, quoted numbers and Windows paths read like the clean file", async () => {
  const typed =
    '\uFEFF{\r\n// ours\r\n"cruxMemories": {"Dream": {"maxCandidateFacts": "7", "workDir": ".\\\\docs\\\\work\\\\",},},"other": 1,}';
  expect(await load(typed)).toEqual(
    await load({ cruxMemories: { dream: { maxCandidateFacts: 7, workDir: "docs/work" } } }),
  );
});

test.each([
  ['{\n"flags": [\n}', /crux-memories\.json:3: this is not valid JSON.*enableMemories/],
  ["[]", /the config must be an object, not a list.*enableMemories/],
  [
    { cruxMemories: { dream: { maxCandidateFacts: 0 } } },
    /cruxMemories\.dream\.maxCandidateFacts must be a whole number from 1, not 0/,
  ],
  [{ flags: [{ enableMemories: "maybe" }] }, /flags\.enableMemories must be true or false, not "maybe"/],
  [{ cruxMemories: { typePriority: ["core", "bug"] } }, /typePriority\.1 must be one of core, redflag/],
  ["[".repeat(100_000), /nested too deeply/],
])("a malformed config names the path and the fault (%#)", async (content, message) => {
  await expect(load(content)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringMatching(message),
  });
});

test.each(["../up", "/etc", "C:\\x", "a/../../b", ".git/hooks", "~/x", ""])(
  "the path %j is refused",
  async (memoriesDir) => {
    await expect(load({ cruxMemories: { storage: { memoriesDir } } })).rejects.toThrow(
      /memoriesDir must be a path inside the project/,
    );
  },
);

test("one caller's change to a default does not reach the next", () => {
  createConfig().cruxMemories.typePriority.length = 0;
  expect(createConfig().cruxMemories.typePriority).toHaveLength(6);
});
