import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, type Scratch, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { call, hook, rule, STORE } from "./hook-support.js";

const BLOCK = "enforce: block";
const MIGRATIONS = {
  [`${STORE}/.synapsys.json`]: "{}",
  [`${STORE}/migrations.md`]: `---\nevents: PreToolUse\ntrigger_pretool: Edit:^db/migrations/\nexclude_pretool: Edit:/drafts/\n${BLOCK}\n---\n`,
  "memories/redflag/schema.memory.md": `---\ntitle: Leave the schema\ndescription: It is generated\ntype: redflag\nwhen: {edits: [db/schema.sql]}\n${BLOCK}\n---\n`,
};
const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

function denies(project: Scratch, cwd: string, input: { command: string } | { file_path: string }, env = {}) {
  const tool_name = "command" in input ? "Bash" : "Edit";
  const payload = call(project, "", { cwd: join(project.root, cwd), tool_name, tool_input: input });
  return hook(project, payload, undefined, env).includes('"deny"');
}

describe.each([
  ["the host names its folder", (project: Scratch) => ({ CLAUDE_PROJECT_DIR: project.root })],
  ["the host does not", () => ({})],
])("a rule means the same everywhere in a session, where %s", (_, envOf) => {
  function session() {
    const project = scratchProject({
      ...ENABLED_CONFIG,
      ...MIGRATIONS,
      "db/migrations/1.sql": "",
      "web/index.ts": "",
      "packages/api/.crux/crux-memories.json": '{"hooks": {"blocking": false}}',
      ...under("packages/ui", { ...ENABLED_CONFIG, ...rule("no-eject", "eject", BLOCK) }),
    });
    hook(project, call(project, "", { hook_event_name: "SessionStart", source: "startup" }), undefined, envOf(project));
    const edit = (cwd: string, file_path: string) => denies(project, cwd, { file_path }, envOf(project));
    return { project, edit, inRoot: (path: string) => join(project.root, path) };
  }

  test.each(["web", "db", "packages/api", "../home"])("from %s", (cwd) => {
    const { edit, inRoot } = session();
    expect(["db/migrations/1.sql", "db/schema.sql"].map((path) => edit(cwd, inRoot(path)))).toEqual([true, true]);
    expect(["db/migrations/1.sql", "db/schema.sql"].map((path) => edit(cwd, inRoot(`${cwd}/${path}`)))).toEqual([
      false,
      false,
    ]);
  });

  test("however the path is spelt", () => {
    const { project, edit, inRoot } = session();
    symlinkSync(inRoot("db/migrations"), inRoot("web/latest"));
    symlinkSync(project.root, join(project.home, "alias"));
    const spellings = [
      "../db/migrations/1.sql",
      "..\\db\\migrations\\1.sql",
      "latest/2.sql",
      `${project.root}/db//drafts/../migrations/./1.sql`,
    ];
    for (const path of [...spellings, join(project.home, "alias/db/migrations/1.sql")])
      expect(edit("web", path), path).toBe(true);
    expect(edit("web", "db/migrations/1.sql")).toBe(false);
  });

  test("and a package's own blocks hold inside it", () => {
    const { project } = session();
    expect(denies(project, "packages/ui", { command: "npm run eject" }, envOf(project))).toBe(true);
  });
});

test("a session that starts in a package is held to the repository's blocks, from the repository's root", () => {
  const project = scratchProject({ ...ENABLED_CONFIG, ...MIGRATIONS, ...under("api", ENABLED_CONFIG) });
  const paths = ["../db/migrations/1.sql", "../db/schema.sql", "db/migrations/1.sql", "db/schema.sql"];
  expect(paths.map((file_path) => denies(project, "api", { file_path }))).toEqual([true, true, false, false]);
});

test.each([
  ["PowerShell", true],
  ["Monitor", true],
  ["mcp__desktop__execute_command", true],
  ["mcp__docs__explain", false],
])("a block on Bash, for the same command in %s: %s", (tool_name, expected) => {
  const project = scratchProject(rule("no-publish", "npm publish", BLOCK));
  expect(hook(project, call(project, "npm publish", { tool_name })).includes('"deny"')).toBe(expected);
});

test("a rule that is linked into the user's own store fires, and a link out of the project is skipped and named", () => {
  const project = scratchProject({ ...ENABLED_CONFIG, "memories/learning/.keep": "" });
  writeFiles(project.home, {
    ...rule("no-sudo", "sudo", BLOCK, "dotfiles"),
    ".workflow/synapsys-shared/.synapsys.json": "{}",
    "elsewhere/schema.memory.md": MIGRATIONS["memories/redflag/schema.memory.md"],
  });
  symlinkSync(join(project.home, "dotfiles/no-sudo.md"), join(project.home, ".workflow/synapsys-shared/no-sudo.md"));
  symlinkSync(join(project.home, "elsewhere"), join(project.root, "memories/redflag"));
  const reply = JSON.parse(hook(project, call(project, "sudo ls")));
  expect(reply.hookSpecificOutput.permissionDecisionReason).toContain("the user's own");
  expect(reply.systemMessage).toContain("memories/redflag");
  expect(denies(project, "", { file_path: "db/schema.sql" })).toBe(false);
  expect(project.memJson(["list"]).json.diagnostics).toMatchObject([{ file: "memories/redflag" }]);
});

test("in a worktree inside the checkout, each memory comes once, as that branch has it", () => {
  const project = scratchProject({
    ...ENABLED_CONFIG,
    ...MIGRATIONS,
    ...rule("lease", "git push"),
    ...rule("old", "git push"),
  });
  project.commit();
  project.git("worktree", "add", "--quiet", ".claude/worktrees/feat");
  const feat = join(project.root, ".claude/worktrees/feat");
  project.git("-C", feat, "rm", "--quiet", `${STORE}/old.md`);
  const env = { CLAUDE_PROJECT_DIR: project.root };
  expect(hook(project, call(project, "git push", { cwd: feat }), undefined, env).match(/Body of \w+/g)).toEqual([
    "Body of lease",
  ]);
  expect(denies(project, "", { file_path: join(feat, "db/migrations/1.sql") }, env)).toBe(true);
});

test("a global store serves the project that it was made for, and another of that name gets its own", () => {
  const shop = scratchProject();
  const other = scratchProject();
  const env = { HOME: shop.home };
  const storeOf = (project: Scratch) => project.memJson(["triggers", "init", "--store", "global"], { env }).json.dir;
  const add = (dir: string, name: string) =>
    writeFiles(dir, { [`${name}.md`]: rule(name, name, BLOCK, ".")[`./${name}.md`] });
  const denied = (project: Scratch) => ["first", "second"].filter((command) => denies(project, "", { command }, env));
  const firstStore = storeOf(shop);
  add(firstStore, "first");
  add(storeOf(other), "second");
  expect([denied(shop), denied(other)]).toEqual([["first"], ["second"]]);

  const moved = { ...shop, root: join(dirname(shop.root), "moved/shop") };
  mkdirSync(dirname(moved.root));
  renameSync(shop.root, moved.root);
  expect(hook(other, call(moved, "first"), undefined, env)).toContain('"deny"');

  mkdirSync(shop.root);
  writeFiles(firstStore, { ".synapsys.json": '{"kind": "global", "projectName": "shop", "schemaVersion": 1}' });
  expect(denied(other)).toEqual(["first", "second"]);
});
