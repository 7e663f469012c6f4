import { expect, test } from "vitest";
import { inMemory, slugsOf, triggerFile } from "./support.js";

const titlesOf = async (mem) => (await mem.list()).map(({ title }) => title).sort();
const PNPM_BLOCK = "events: PreToolUse\ntrigger_pretool: Bash:\\b(npm|yarn|bun)\\s+(i|install|add)\nenforce: block";

test.each([
  ["Use `pnpm install`, not `npm install`", ""],
  ["pnpm only", ""],
  ["Package manager policy", "Use `pnpm add` instead."],
])("a block described as %j does not outlive the tool that it orders", async (description, body) => {
  const { mem, run } = inMemory(triggerFile("packages", description, PNPM_BLOCK, body));
  await mem.remember("We use pnpm");
  const { droppedBlocks } = await mem.remember("We moved to bun", { resolve: "replace" });
  expect(slugsOf(droppedBlocks)).toEqual(["packages"]);
  expect((await run("bun install")).block).toBeUndefined();
});

test("a tip that only mentions the old tool is left alone", async () => {
  const { mem } = inMemory();
  const tip = "Use pnpm --filter api to run only the api tests";
  await mem.remember(tip);
  await mem.remember("Use pnpm", { resolve: [] });
  await mem.remember("We moved to bun", { resolve: "replace" });
  expect(await titlesOf(mem)).toEqual([tip, "We moved to bun"]);
});

test.each([
  ["Use pnpm here", "Use bun for scripts", "created"],
  ["Use pnpm in the web folder", "Use npm in the docs folder", "created"],
  ["Use pnpm here", "Never use npm or yarn", "created"],
  ["Always install packages with pnpm", "We switched from pnpm to yarn", "needs_user_input"],
  ["We use poetry, because it locks versions", "Use uv instead of pip", "needs_user_input"],
])("after %j, %j is %s", async (first, second, status) => {
  const { mem } = inMemory();
  await mem.remember(first);
  expect((await mem.remember(second)).status).toBe(status);
});

test("a move names what it replaces, and an unclear one lists what it could", async () => {
  const { mem } = inMemory();
  for (const lesson of ["Use Jest for tests", "Format with Prettier", "Keep Prettier away from the fixtures"])
    await mem.remember(lesson);
  await mem.remember("We migrated from Jest to Vitest", { resolve: "replace" });
  expect(await titlesOf(mem)).not.toContain("Use Jest for tests");
  await expect(mem.remember("We went from Prettier to Biome", { resolve: "replace" })).rejects.toThrow(
    /such as format-with-prettier or keep-prettier.*--with/,
  );
});

test("a reply does not promise a place in a briefing that is full", async () => {
  const { mem } = inMemory();
  const always = { when: { always: true }, resolve: [] };
  const topics = "amber basalt cedar delta ember fjord granite harbor indigo juniper kelp lagoon".split(" ");
  const replies = [];
  for (const topic of topics) replies.push(await mem.remember(`${topic} `.repeat(24).slice(0, 118), always));
  const last = await mem.remember(`Zebra ${"stripes ".repeat(14)}`, always);
  expect([replies[0].arrives.includes("full"), last.arrives.includes("full")]).toEqual([false, true]);
  expect((await mem.session().start()).context).not.toContain("Zebra");
});

test.each([
  ["where do release notes go?", "Release notes go in CHANGELOG.md"],
  ["how should I write commit messages?", "Write commit messages in the imperative mood"],
])("%j finds the lesson that answers it", async (question, title) => {
  const { mem } = inMemory();
  await mem.remember(title, { triggers: false });
  expect((await mem.session().prompt(question)).memories).toMatchObject([{ title, by: "search" }]);
});

test.each([
  ["shell", { command: ["apply_patch", "*** Begin Patch\n*** Update File: vendor/a.go\n+b\n*** End Patch"] }],
  ["apply_patch", { operation: { type: "update_file", path: "vendor/a.go", diff: "+b" } }],
])("a block on a folder holds for %s with %j", async (name, input) => {
  const { mem } = inMemory();
  await mem.remember("Leave vendored code alone", { when: { edits: ["vendor"] }, block: true });
  expect((await mem.session().beforeTool({ name, input })).block).toContain("vendored");
});

test.each([{ error: { message: "EACCES" } }, { output: Buffer.from("EACCES") }])(
  "a failure is read from %o",
  async (result) => {
    const { mem } = inMemory();
    await mem.remember("Own the cache folder", { when: { fails: ["EACCES"] } });
    expect((await mem.session().afterTool({ name: "bash", input: "make", ...result })).context).toContain(
      "Own the cache",
    );
  },
);

test.each([{ runs: ["tofu destroy"] }, { asks: ["tear down"] }])(
  "an added %j outlasts a block and a rewording",
  async (when) => {
    const { mem, run } = inMemory();
    const { slug } = await mem.remember("Never run `terraform destroy`");
    await mem.remember("Never run `terraform destroy`", { when });
    await mem.update(slug, { block: true });
    await mem.update(slug, { description: "It wiped production once." });
    expect((await run("terraform destroy")).block).toContain("wiped production");
    expect((await mem.show(slug)).fields.when).toContainEqual(when);
  },
);
