import { createRecall, type Embed, type RecallFilter } from "@mem/refs";
import { expect, test } from "vitest";
import { memoryFile, openProject, trackerAt, trackerFile } from "./project.js";

function open(files: Record<string, string>[], embed?: Embed) {
  const project = openProject(Object.assign({}, ...files));
  const recall = createRecall({ ...project, embed });
  const slugs = async (query: string, filter?: RecallFilter) =>
    (await recall(query, filter)).results.map(({ memory }) => memory.slug);
  return { ...project, recall, slugs };
}

test("every field is searched, the title above the body", async () => {
  const { slugs } = open([
    memoryFile("in-body", { title: "one", body: "cache" }),
    memoryFile("in-description", { title: "two", more: "description: cache" }),
    memoryFile("in-tags", { title: "three", more: "tags: [cache]" }),
    memoryFile("in-title", { title: "cache" }),
    memoryFile("elsewhere"),
  ]);
  expect(await slugs("caching")).toEqual(["in-title", "in-tags", "in-description", "in-body"]);
  expect(await slugs("zebra")).toEqual([]);
});

test("type, strength and use break near-ties, but not a clear lead", async () => {
  const title = "retry uploads";
  const { slugs } = open([
    memoryFile("a-plain", { title }),
    memoryFile("b-core", { title, type: "core" }),
    memoryFile("c-strong", { title, strength: 2 }),
    memoryFile("d-used", { title }),
    trackerFile("d-used", { references: 50 }),
    memoryFile("e-best", { title: "retry uploads slowly", type: "idea" }),
  ]);
  expect(await slugs(title, { limit: 4 })).toEqual(["d-used", "b-core", "c-strong", "a-plain"]);
  expect(await slugs(title, { limit: 1 })).toEqual(["d-used"]);
  expect(await slugs("retry uploads slowly", { limit: 1 })).toEqual(["e-best"]);
});

test("filters narrow by type, tag, agent and archive", async () => {
  const title = "deploy";
  const { slugs } = open([
    memoryFile("base", { title, type: "core", more: "tags: [CI, web]" }),
    memoryFile("qa", { title, folder: "memories/agents/qa", more: "tags: [ci]" }),
    memoryFile("ops", { title, folder: "memories/agents/ops" }),
    memoryFile("old", { title, type: "archived" }),
  ]);
  const found = async (filter: RecallFilter) => (await slugs(title, filter)).sort().join();
  expect(await found({})).toBe("base,ops,qa");
  expect(await found({ agent: "qa" })).toBe("base,qa");
  expect(await found({ tags: ["ci", "web"] })).toBe("base");
  expect(await found({ types: ["archived"] })).toBe("old");
  expect(await found({ types: ["core"], includeArchived: true })).toBe("base,old");
});

test("the budget drops bodies first, then whole entries", async () => {
  const { recall } = open([
    memoryFile("a", { title: "lint one", type: "core", body: "x".repeat(100) }),
    memoryFile("b", { title: "lint two", body: "short" }),
  ]);
  expect((await recall("lint", { budget: 30 })).results).toMatchObject([
    { text: "lint one", complete: false },
    { text: "lint two\n\nshort", complete: true },
  ]);
  expect(await recall("lint", { budget: 10 })).toMatchObject({ results: [{ text: "lint one" }], omitted: 1 });
});

test("it follows edits, and being shown 20 times is no reference", async () => {
  const { slugs, store, refs } = open([memoryFile("port", { title: "API listens on 3000" })]);
  for (let i = 0; i < 20; i++) expect(await slugs("3000")).toEqual(["port"]);
  await store.update("port", { title: "API moved to 8080" });
  expect([await slugs("3000"), await slugs("8080")]).toEqual([[], ["port"]]);
  expect((await refs.list()).trackers).toEqual([]);
});

test("a damaged tracker costs a diagnostic, and bad arguments are refused", async () => {
  const { recall } = open([memoryFile("lint"), { [trackerAt("lint")]: "" }]);
  expect(await recall("lint")).toMatchObject({
    results: [{ references: 0 }],
    diagnostics: [{ file: trackerAt("lint") }],
  });
  await expect(recall(" ")).rejects.toMatchObject({ code: "invalid_argument" });
  await expect(recall("lint", { limit: Number.NaN })).rejects.toMatchObject({ code: "invalid_argument" });
});

test("an embedding ranking is fused in, with masked texts that are embedded once", async () => {
  const seen: string[] = [];
  const embed: Embed = (texts) => {
    seen.push(...texts);
    return texts.map((text) => (/ship|deploy/.test(text) ? [1, 0] : [0, 1]));
  };
  const files = [
    memoryFile("keyword", { title: "friday lunch" }),
    memoryFile("meaning", { title: "deploy freeze", body: "export DEPLOY_TOKEN=q8Zr41mXw09LkPv7TTe2" }),
    memoryFile("both", { title: "deploy rarely friday" }),
    memoryFile("neither"),
  ];
  const { slugs } = open(files, embed);
  const [first, ...others] = await slugs("ship friday");
  expect([first, others.sort()]).toEqual(["both", ["keyword", "meaning"]]);
  await slugs("ship");
  expect(seen).toHaveLength(6);
  expect(seen.join()).not.toContain("q8Zr41");
  await expect(open(files, () => []).slugs("ship")).rejects.toMatchObject({ code: "embedding_failed" });
});
