import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createMem } from "@mem/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { inMemory } from "./support.js";

const rule = (word: string) => `- Never delete the ${word} ledger.\n`;
const filesOf = ({ files }) => Object.fromEntries(files.map(({ path, scope }) => [path, scope]));

test("each host's rule files are found, with their scopes", async () => {
  const expected = {
    "AGENTS.md": ["", []],
    "GEMINI.md": ["", []],
    ".cursorrules": ["", []],
    ".claude/CLAUDE.md": ["", []],
    ".github/copilot-instructions.md": ["", []],
    "web/CLAUDE.md": ["", ["web/**"]],
    "api/AGENTS.override.md": ["", ["api/**"]],
    ".claude/rules/deep/a.md": [
      '---\npaths:\n  - "src/**/*.{ts,tsx}" # code\n  - lib/*.js\n---\n',
      ["src/**/*.{ts,tsx}", "lib/*.js"],
    ],
    ".claude/rules/b.md": ["---\npaths: ['app/[id]/*', \"db/**\"]\n---\n", ["app/[id]/*", "db/**"]],
    ".cursor/rules/a.mdc": ["---\nglobs: *.ts,*.tsx\nalwaysApply: false\n---\n", ["*.ts", "*.tsx"]],
    ".cursor/rules/b.mdc": ["---\nglobs: *.go\nalwaysApply: true\n---\n", []],
    ".cursor/rules/c.mdc": ["---\nglobs:\ndescription: Style\n---\n", []],
    "web/.cursor/rules/d.mdc": ["---\nglobs: *.css\n---\n", ["web/**/*.css"]],
    ".github/instructions/a.instructions.md": ['---\napplyTo: "**/*.cs, docs/**"\n---\n', ["**/*.cs", "docs/**"]],
  };
  const passedOver = ["README.md", "api/AGENTS.md", ".cursor/rules/e.md", "node_modules/a/AGENTS.md"];
  const { mem } = inMemory(
    Object.fromEntries([
      ...Object.entries(expected).map(([path, [head]]) => [path, head + rule(path)]),
      ...passedOver.map((path) => [path, rule(path)]),
    ]),
  );
  const imported = await mem.import();
  expect(filesOf(imported)).toEqual(
    Object.fromEntries(Object.entries(expected).map(([path, [, scope]]) => [path, scope])),
  );
  expect(imported.memories).toHaveLength(Object.keys(expected).length);
});

test("imports are followed inside the project, and a circle ends", async () => {
  const { mem } = inMemory({
    "CLAUDE.md": "@AGENTS.md\n",
    "AGENTS.md": `${"Filler.\n".repeat(10)}See @./docs/one.md. Use @scope/pkg and \`@docs/code.md\`, and [this](docs/linked.md).\n\`\`\`\n@docs/code.md\n\`\`\`\n@../secret.md @~/own.md @/etc/a.md @docs/lost.md\n`,
    "docs/one.md": `@two.md\n\n${rule("one")}`,
    "docs/two.md": `@../AGENTS.md\n\n${rule("two")}`,
    "docs/code.md": rule("code"),
    "docs/linked.md": rule("linked"),
    "web/AGENTS.md": "Read [the rules](rules.md).\n",
    "web/rules.md": rule("web"),
    "app/CLAUDE.md": "@../web/rules.md\n",
  });
  const imported = await mem.import();
  expect(filesOf(imported)).toEqual({
    ...{ "AGENTS.md": [], "CLAUDE.md": [], "docs/one.md": [], "docs/two.md": [] },
    ...{ "web/AGENTS.md": ["web/**"], "app/CLAUDE.md": ["app/**"], "web/rules.md": ["app/**", "web/**"] },
  });
  expect(imported.diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual([
    ...Array(3).fill("15 invalid_path"),
    "15 not_found",
  ]);
});

test("a file that is linked under another name, or a rule that is stated twice, gives one memory", async () => {
  const { root, env, home } = scratchProject({ "CLAUDE.md": rule("tax"), "GEMINI.md": `# Rules\n\n${rule("tax")}` });
  symlinkSync("CLAUDE.md", join(root, "AGENTS.md"));
  writeFiles(home, { "outside.md": rule("outside") });
  symlinkSync(join(home, "outside.md"), join(root, ".cursorrules"));
  expect((await createMem({ dir: root, env }).import()).memories).toMatchObject([{ source: { file: "CLAUDE.md" } }]);
});

test("the user's own rule files never reach the repository", async () => {
  const project = scratchProject({
    ".gitignore": "GEMINI.md\nmine.md\n*.local.md\n",
    "mine.md": rule("mine"),
    "AGENTS.md": `@CLAUDE.local.md @mine.md\n\n${rule("team")}`,
    "CLAUDE.local.md": rule("local"),
    "GEMINI.md": rule("ignored"),
  });
  writeFiles(project.home, { ".claude/CLAUDE.md": "@more.md\n", ".claude/more.md": rule("home") });
  const mem = createMem({ dir: project.root, env: project.env });
  const { memories } = await mem.import();
  expect(memories.map(({ source, personal }) => [source.file, personal])).toEqual([
    ["AGENTS.md", false],
    ["CLAUDE.local.md", true],
    ["GEMINI.md", true],
    ["~/.claude/more.md", true],
    ["mine.md", true],
  ]);
  expect(await mem.list()).toHaveLength(5);
  project.commit();
  expect(project.git("grep", "-ho", "the [a-z]* ledger", "memories", ".crux")).not.toMatch(/local|ignored|home|mine/);
  expect((await mem.import()).memories.map(({ status }) => status)).toEqual(Array(5).fill("unchanged"));

  project.git("worktree", "add", "--quiet", "../other");
  const other = createMem({ dir: join(project.root, "../other"), env: project.env });
  expect((await other.import()).removed).toEqual([]);
  expect((await other.recall("local ledger")).results[0]).not.toHaveProperty("outdated");
});

test("a file as Windows saves it gives the same memories", async () => {
  const text = `---\nglobs: *.ts\n---\n# Rules\n\n${rule("café")}`;
  const saved = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const [clean, windows] = await Promise.all(
    [text, saved].map((content) => inMemory({ ".cursor/rules/a.mdc": content }).mem.import()),
  );
  expect(clean.memories).toHaveLength(1);
  expect([windows.files, windows.memories]).toEqual([clean.files, clean.memories]);
});

test("a named list is followed from then on, and a wrong name is refused", async () => {
  const { mem } = inMemory({ "AGENTS.md": rule("tax"), "docs/lessons.md": rule("stock") });
  expect((await mem.import({ paths: ["docs"] })).memories).toMatchObject([{ source: { file: "docs/lessons.md" } }]);
  expect((await mem.import()).memories.map(({ status }) => status)).toEqual(["created", "unchanged"]);
  await expect(inMemory({ "a.json": "{}" }).mem.import({ paths: ["a.json"] })).rejects.toThrow(/no Markdown file/);
  await expect(mem.import({ paths: ["docs/lost.md"] })).rejects.toThrow(/no Markdown file at docs\/lost.md/);
  await expect(mem.import({ paths: ["../a.md"] })).rejects.toMatchObject({ code: "invalid_path" });
});

test("any text imports, cites lines that exist, and is unchanged the second time", async () => {
  const piece = fc.constantFrom(
    ...[
      "\n",
      "\n\n",
      "- ",
      "  - ",
      "1. ",
      "# ",
      "---\n",
      "```\n",
      "| a | ",
      "<!--",
      "-->",
      "`",
      "**",
      "@",
      "@AGENTS.md",
    ],
    ...[
      "globs: {",
      "paths:\n- [",
      "Never run ",
      "Always use ",
      "`git push -f`",
      "`<b>`",
      "`a/*.ts`",
      ": ",
      "[a](b.md)",
      "禁止。",
    ],
  );
  const text = fc
    .array(fc.oneof({ weight: 5, arbitrary: piece }, fc.string()), { maxLength: 40 })
    .map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(text, async (content) => {
      const { mem } = inMemory({ "AGENTS.md": content });
      const { memories } = await mem.import();
      for (const { source } of memories) expect(source.to).toBeLessThanOrEqual(content.split("\n").length);
      expect(await mem.list()).toHaveLength(memories.length);
      expect((await mem.import()).changes).toEqual([]);
    }),
    { seed: 16, numRuns: 150 },
  );
});
