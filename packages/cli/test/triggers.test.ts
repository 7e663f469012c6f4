import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject } from "../../../scripts/test-support/scratch.js";

const STORE = ".workflow/synapsys";
const rule = (spec: string, more = "") =>
  `---\ndescription: Never force\nevents: PreToolUse\ntrigger_pretool: ${spec}\ninject: full\n${more}\n---\nUse a lease.\n`;
const project = (text: string, more = {}) =>
  scratchProject({ [`${STORE}/.synapsys.json`]: "{}", [`${STORE}/no-force.md`]: text, ...more });
const bash = (command: string) =>
  JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

test("init makes each kind of store once, and keeps to an old location", () => {
  const shop = scratchProject({ ".claude/synapsys/.synapsys.json": "{}", "src/a.ts": "" });
  expect(shop.memJson(["triggers", "init"], { cwd: "src" }).json).toMatchObject({
    created: false,
    dir: join(shop.root, ".claude/synapsys"),
  });
  const marker = join(shop.home, ".workflow/synapsys/shop/.synapsys.json");
  shop.mem(["triggers", "init", "--store", "global", "--dry-run"]);
  expect(existsSync(marker)).toBe(false);
  expect(shop.memJson(["triggers", "init", "--store", "global"]).json.created).toBe(true);
  expect(existsSync(marker)).toBe(true);
});

test("list shows stores, memory files with triggers, and bad files", () => {
  const shop = project(rule("Bash:push"), {
    ...ENABLED_CONFIG,
    [`${STORE}/open.md`]: "---\n",
    "memories/core/lease.memory.md": "---\ntitle: Lease\ntrigger_prompt: lease\n---\nText",
    "memories/core/plain.memory.md": "---\ntitle: Plain\n---\nText",
  });
  expect(shop.memJson(["triggers", "list"], { cwd: "memories" }).json).toMatchObject({
    memories: [
      { name: "no-force", store: "local", trigger_pretool: ["Bash:push"], path: `${STORE}/no-force.md` },
      { name: "lease", store: "memories" },
    ],
    diagnostics: [{ file: `${STORE}/open.md`, line: 1 }],
  });
  expect(shop.mem(["triggers", "list", "--store", "shared"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("init --store shared"),
  });
});

test("test runs the examples, or shows what one event delivers", () => {
  const shop = project(
    rule("Bash:--force", "examples_fire: Bash: git push --force\nexamples_silent: Bash: git push --force-with-lease"),
  );
  const { status, stdout } = shop.mem(["triggers", "test"]);
  expect(status).toBe(1);
  expect(stdout).toContain("must be silent on: Bash: git push --force-with-lease");
  expect(stdout).toContain("1 of 2 examples passed");
  expect(shop.mem(["triggers", "test", "Bash: git push --force"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Use a lease."),
  });
  expect(shop.mem(["triggers", "test", "--event=UserPromptSubmit", "--prompt=--force"]).status).toBe(1);
});

test("test fails when a file cannot be read, because its examples did not run", () => {
  expect(project("---\nexamples_fire: x\n").mem(["triggers", "test"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not closed"),
  });
});

test("explain gives reason codes and matched text, and names a wrong input", () => {
  const shop = project(rule("Bash:push", "exclude_pretool: Bash:--dry-run"));
  const { json } = shop.memJson(["triggers", "explain", "--payload", "-"], { input: bash("git push --dry-run") });
  expect(json.verdicts).toMatchObject([
    {
      name: "no-force",
      fired: false,
      reason: "exclude-matched",
      matched: { pretool_pattern: "Bash:push", excluded_pattern: "Bash:--dry-run" },
    },
  ]);
  expect(shop.mem(["triggers", "explain", "x", "--only", "no-forse"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean no-force?"),
  });
  expect(shop.mem(["triggers", "explain", "--payload", "-"], { input: "{}" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("hook_event_name"),
  });
});

test("lint fails on an error, and --fix mends it", () => {
  const shop = project(rule("bash:(?i)push"));
  const preview = shop.memJson(["triggers", "lint", "--fix", "--dry-run"]);
  expect(preview).toMatchObject({
    status: 1,
    json: { errors: [{ rule: "invalid-pattern" }], pairs: [], broadTriggers: [] },
  });
  expect(shop.read(`${STORE}/no-force.md`)).toBe(rule("bash:(?i)push"));
  expect(shop.mem(["triggers", "lint", "--fix"]).status).toBe(0);
  expect(shop.read(`${STORE}/no-force.md`)).toBe(rule("Bash:push"));
});

test("replay reads payloads and transcripts, and compares with a draft or a revision", () => {
  const toolUse = { type: "tool_use", id: "t1", name: "Bash", input: { command: "git push -f" } };
  const shop = project(rule("Bash:git push"), {
    "past/hooks.jsonl": `${bash("git push")}\nnot json\n${bash("ls")}\n`,
    "past/claude.jsonl": `${JSON.stringify({ type: "assistant", message: { role: "assistant", content: [toolUse] } })}\n`,
    "draft/no-force.md": rule("Bash:git push.*-f"),
  });
  const narrowed = [{ name: "no-force", gained: 0, lost: 1, lost_samples: ["Bash: git push"] }];
  expect(shop.memJson(["triggers", "replay", "past"]).json.memories).toMatchObject([{ name: "no-force", fires: 2 }]);
  expect(shop.memJson(["triggers", "replay", "past", "--with", "draft/no-force.md"]).json.changes).toMatchObject(
    narrowed,
  );
  shop.commit();
  shop.write({ [`${STORE}/no-force.md`]: shop.read("draft/no-force.md") });
  expect(shop.memJson(["triggers", "replay", "past", "--against", "HEAD"]).json.changes).toMatchObject(narrowed);
  expect(shop.mem(["triggers", "replay", "draft/no-force.md"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no events"),
  });
});

test.each(["test", "explain"])("%s names the memory that a prompt brings by search alone", (command) => {
  const shop = project(rule("Bash:push"), {
    ...ENABLED_CONFIG,
    "memories/core/cents.memory.md": "---\ntitle: Store prices as integer cents\n---\n",
  });
  const output = (prompt: string) => shop.mem(["triggers", command, prompt]).stdout;
  expect(output("should we store prices as floats or integer cents?")).toContain("Search at the prompt adds: cents");
  expect(output("add a footer")).not.toContain("Search");
});
