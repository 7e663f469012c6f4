import type { Storage } from "@mem/core";
import { createUpkeep } from "@mem/refs";
import { describe, expect, test } from "vitest";
import { daysAgo, memoryFile, openProject, trackerAt, trackerFile } from "./project.js";

describe("decay", () => {
  test.each([
    ["core", 90, []],
    ["core", 91, ["demote m learning"]],
    ["redflag", 91, ["demote m learning"]],
    ["learning", 180, ["demote m idea"]],
    ["idea", 180, []],
    ["idea", 181, ["archive m archived"]],
    ["core", 181, ["archive m archived"]],
    ["archived", 999, []],
  ])("a %s memory idle for %i days", async (type, idle, expected) => {
    const { sleep } = openProject(memoryFile("m", { type, idle, strength: type === "core" ? 20 : 1 }));
    expect(await sleep()).toEqual(expected);
    expect(await sleep()).toEqual([]);
  });

  test("idle days count from the last reference", async () => {
    expect(await openProject({ ...memoryFile("m", { idle: 400 }), ...trackerFile("m", { idle: 5 }) }).sleep()).toEqual(
      [],
    );
  });

  test("a second demotion waits a further period", async () => {
    const { sleep, clock } = openProject(memoryFile("m", { type: "core", idle: 91 }), {
      archiveAfterDaysUnreferenced: 999,
    });
    await sleep();
    clock.day = daysAgo(-91);
    expect(await sleep()).toEqual(["demote m idea"]);
  });

  test.each(["pinned: true", 'Pinned: "Yes"', "enforce: block", "metadata:\n  enforce: Block"])(
    "%j stops it",
    async (more) => {
      const { sleep } = openProject({
        ...memoryFile("a", { idle: 999, more }),
        ...memoryFile("b", { idle: 999, more: "pinned: false" }),
      });
      expect(await sleep()).toEqual(["archive b archived"]);
    },
  );

  test("goals and read-only scopes are only flagged", async () => {
    const files = {
      ...memoryFile("g", { type: "goal", idle: 999 }),
      ...memoryFile("r", { idle: 999, folder: "memories/agents/qa" }),
    };
    const plan = await openProject(files, { scopes: { agents: { readonly: true } } }).upkeep.plan();
    expect(plan).toMatchObject({ actions: [], changes: [], flagged: [{ slug: "r" }, { slug: "g" }] });
  });

  test("nothing decays on missing or doubtful evidence", async () => {
    const old = memoryFile("m", { idle: 999 });
    expect(await openProject(old, { referenceTracking: { enabled: false } }).sleep()).toEqual([]);
    const { upkeep } = openProject({ ...old, [trackerAt("m")]: "<<<<<<< HEAD\n", [trackerAt("gone")]: "" });
    const plan = await upkeep.plan();
    expect(plan.changes).toEqual([]);
    expect(plan.diagnostics).toHaveLength(2);
  });

  test("a memory cited while the plan waited is not retired", async () => {
    const { upkeep, refs, store } = openProject(memoryFile("m", { idle: 999 }));
    const plan = await upkeep.plan();
    await refs.record("m", { work: "a" });
    await expect(upkeep.apply(plan)).rejects.toMatchObject({ code: "stale_plan" });
    expect((await store.get("m")).type).toBe("learning");
  });

  test("a restored memory gets its type back and a fresh start", async () => {
    const files = memoryFile("m", { type: "redflag", idle: 400, folder: "memories/agents/qa" });
    const { sleep, upkeep, store, clock } = openProject({ ...files, ...trackerFile("m", { idle: 300 }) });
    await expect(upkeep.planRestore("m")).rejects.toMatchObject({ code: "not_archived" });
    await sleep();
    await upkeep.apply(await upkeep.planRestore("m"));
    expect((await store.get("m")).path).toBe(Object.keys(files)[0]);
    expect(await sleep()).toEqual([]);
    clock.day = daysAgo(-181);
    expect(await sleep()).toEqual(["archive m archived"]);
  });
});

describe("rising", () => {
  test.each([
    ["idea", 4, []],
    ["idea", 5, ["promote m learning"]],
    ["idea", 15, ["promote m core"]],
    ["redflag", 10, ["promote m core"]],
    ["goal", 99, []],
  ])("a %s memory of strength %i", async (type, strength, expected) => {
    const { sleep } = openProject(memoryFile("m", { type, strength }));
    expect(await sleep()).toEqual(expected);
    expect(await sleep()).toEqual([]);
  });

  test("transitions in a circle change nothing", async () => {
    const typeTransitions = { learning: { promoteAt: 1, promoteTo: "idea" as const } };
    expect(await openProject(memoryFile("m", { strength: 9 }), { typeTransitions }).sleep()).toEqual([]);
  });

  test("three new sources give one step, and no source counts twice", async () => {
    const { sleep, refs } = openProject(memoryFile("m", { type: "idea", strength: 3 }));
    const cite = async (ids: string) => {
      for (const conversation of ids) await refs.record("m", { conversation });
      return sleep();
    };
    expect(await cite("aaaab")).toEqual([]);
    expect(await cite("c")).toEqual(["strengthen m 4"]);
    expect(await cite("abcde")).toEqual([]);
    expect(await cite("f")).toEqual(["promote m learning", "strengthen m 5"]);
    expect((await refs.get("m"))?.strength).toBe(5);
    expect(await sleep()).toEqual([]);
  });

  test("a full list of repeat sources does not end the steps", async () => {
    const { sleep, refs } = openProject(memoryFile("m"), { referenceTracking: { maxReferencesStored: 3 } });
    for (const [i, ids] of ["aabbcc", "ddeeff", "gghhii"].entries()) {
      for (const conversation of ids) await refs.record("m", { conversation });
      expect(await sleep()).toEqual([`strengthen m ${i + 2}`]);
      expect(await sleep()).toEqual([]);
    }
  });
});

const UNTIDY = {
  ...memoryFile("old", { idle: 200 }),
  ...memoryFile("strong", { type: "idea", strength: 5 }),
  ...trackerFile("strong", { references: 31 }),
  ...trackerFile("gone"),
};

test("a plan writes nothing, and applying it repairs, logs and rebuilds the index", async () => {
  const { upkeep, storage, sleep, read } = openProject(UNTIDY);
  const before = await storage.list("", { recursive: true });
  expect((await upkeep.plan()).ruleSuggestions).toEqual([{ slug: "strong", title: "strong", references: 31 }]);
  expect((await upkeep.plan({ skip: ["old", "strong"] })).actions).toMatchObject([{ slug: "gone" }]);
  await expect(upkeep.plan({ skip: ["olde"] })).rejects.toMatchObject({ code: "memory_not_found" });
  expect(await storage.list("", { recursive: true })).toEqual(before);

  expect(await sleep()).toEqual([
    "archive old archived",
    "delete_orphan gone",
    "promote strong learning",
    "sync_strength strong 5",
  ]);
  expect(await read(".crux/memory-index.yml")).toContain("memories/learning/strong.memory.md");
  expect(await read(".ai-ignored/executed/rem-20260701.md")).toContain("archive `old`");
  expect(await storage.list(".cursor", { recursive: true })).toEqual([]);
});

test.each([0, 1, 2, 3, 4, 5])("the next sleep finishes one that failed at write %i", async (failAt) => {
  const project = openProject(UNTIDY);
  let writes = 0;
  const check = () => (writes++ === failAt ? Promise.reject(new Error("disk full")) : Promise.resolve());
  const storage: Storage = {
    ...project.storage,
    update: (path, change) => check().then(() => project.storage.update(path, change)),
    move: (from, to) => check().then(() => project.storage.move(from, to)),
  };
  const failing = createUpkeep({ ...project, storage });
  await expect(failing.apply(await failing.plan())).rejects.toThrow("disk full");
  await project.sleep();
  expect((await project.store.list()).memories.map(({ path }) => path)).toEqual([
    "memories/archived/old.memory.md",
    "memories/learning/strong.memory.md",
  ]);
  expect((await project.refs.list()).trackers).toMatchObject([{ slug: "strong", references: 31, strength: 5 }]);
});

describe("pairs", () => {
  const negates = (a: { title: string }, b: { title: string }) => ({
    relation:
      a.title === b.title
        ? "duplicate"
        : a.title === `never ${b.title}` || b.title === `never ${a.title}`
          ? "conflict"
          : "novel",
    reason: "compared",
  });

  test("a large store needs few comparisons to find them", async () => {
    const filler = Array.from({ length: 400 }, (_, i) =>
      memoryFile(`m${i}`, { title: `use tool${i % 20} for task${Math.floor(i / 20)}` }),
    );
    const planted = [
      memoryFile("no", { title: "never use tool3 for task7" }),
      memoryFile("copy", { title: "use tool5 for task1", idle: 1 }),
    ];
    let calls = 0;
    const { upkeep } = openProject(Object.assign({}, ...filler, ...planted), {}, (a, b) => {
      calls++;
      return negates(a, b);
    });
    expect(await upkeep.plan()).toMatchObject({
      conflicts: [{ slugs: ["m143", "no"] }],
      nearDuplicates: [{ slugs: ["copy", "m25"] }],
      changes: [],
    });
    expect(calls).toBeLessThan(402 * 7);
  });

  test("settled pairs, archived memories and other agents' memories are not listed", async () => {
    const files = [
      memoryFile("a", { title: "x", more: "coexists_with: [b]" }),
      memoryFile("b", { title: "never x" }),
      memoryFile("c", { title: "x", type: "archived" }),
      memoryFile("d", { title: "y", folder: "memories/agents/qa" }),
      memoryFile("e", { title: "never y", folder: "memories/agents/ops" }),
    ];
    expect(await openProject(Object.assign({}, ...files), {}, negates).upkeep.plan()).toMatchObject({
      conflicts: [],
      nearDuplicates: [],
    });
  });
});

describe("rules", () => {
  const memory = memoryFile("m", { title: "Fix: retry", body: "# Fix: retry\n\nWait first." });
  const content = "# Fix: retry\n\nWait first.\n\nFrom the memory `m`.\n";

  test.each([
    ["claude", [], ".claude/rules/m.md", ""],
    ["claude", ["**/*.ts"], ".claude/rules/m.md", '---\npaths:\n  - "**/*.ts"\n---\n\n'],
    ["cursor", [], ".cursor/rules/m.mdc", '---\ndescription: "Fix: retry"\nalwaysApply: true\n---\n\n'],
    [
      "cursor",
      ["a/**", "b/**"],
      ".cursor/rules/m.mdc",
      '---\ndescription: "Fix: retry"\nglobs: a/**,b/**\nalwaysApply: false\n---\n\n',
    ],
  ] as const)("%s with the paths %j", async (host, paths, path, frontMatter) => {
    const { upkeep, read } = openProject({ ...memory, ...trackerFile("m", { references: 31 }) });
    await upkeep.apply(await upkeep.planRule("m", { host, paths }));
    expect(await read(path)).toBe(frontMatter + content);
    expect((await upkeep.plan()).ruleSuggestions).toEqual([]);
  });

  test("an unflagged memory needs force, and someone's rule is never overwritten", async () => {
    const { upkeep } = openProject({ ...memory, ".claude/rules/m.md": "mine" });
    await expect(upkeep.planRule("m", { host: "cursor" })).rejects.toMatchObject({ code: "rule_not_suggested" });
    expect((await upkeep.planRule("m", { host: "cursor", force: true })).changes).toHaveLength(1);
    await expect(upkeep.planRule("m", { host: "claude", force: true })).rejects.toMatchObject({ code: "rule_exists" });
  });
});
