import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ENABLED_CONFIG, REPOSITORY, scratchProject, writeFiles } from "../../../../scripts/test-support/scratch.js";

export const HOOK_BIN = join(REPOSITORY, "packages/cli/bin/mem-hook.cjs");
export const DONE_OR_ASKING = [0, 3];
export const ITEM = "specs/20260401-checkout";

/** The bytes of every file below a folder, as text, leaving out git's own. */
export function filesBelow(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.filter((path) => !path.includes("/.git/")).map((path) => [path, readFileSync(path, "latin1")]));
}

/** A project whose own files hold `text` in each kind of prose that mem reads. */
export function projectHolding(text) {
  const quoted = (prose) => JSON.stringify(`${prose} ${text}`);
  const project = scratchProject({
    ...ENABLED_CONFIG,
    [`${ITEM}/_execution-state.yml`]: "status: complete\n",
    [`${ITEM}/notes.md`]: `# Checkout ${text}\n\n## Lessons Learned\n\n- Never run \`deploy ${text}\` twice, because the second run charges the card again.\n- Cache tax rates for one hour with ${text}, because the tax service allows only 100 requests a minute.\n`,
    "memories/core/typed.memory.md": `---\ntitle: ${quoted("Cache tax rates by hand")}\ndescription: ${quoted("Use")}\ntype: core\n---\n${text}\n`,
    ".claude/skills/release/SKILL.md": `---\nname: release\ndescription: ${quoted("Draft release notes")}\n---\nSteps.\n`,
    ".workflow/synapsys/.synapsys.json": "{}",
    ".workflow/synapsys/no-force.md": `---\ndescription: ${quoted("Never force")}\nevents: PreToolUse\ntrigger_pretool: Bash:git push.*--force\nenforce: block\n---\nAsk first. ${text}\n`,
  });
  const notes = `.claude/projects/${project.root.replace(/[^a-zA-Z0-9]/g, "-")}/memory`;
  writeFiles(project.home, {
    [`${notes}/MEMORY.md`]: `- [Publishing](publishing.md)\n\n## Access\n\nThe registry takes ${text}\n`,
    [`${notes}/publishing.md`]: `---\nname: publishing\ndescription: ${quoted("Never run npm publish without a dry run")}\n---\nRun \`npm publish --dry-run ${text}\` first.\n`,
  });
  return project;
}

/** Every command that stores or shows prose, given `text` wherever it takes any. */
export function commandsWith(text) {
  const calls = ["npm ci", `deploy ${text}`, "npm run build", "git log", "git tag v1", "npm test", "git status"];
  const completion = {
    completion_status: "success",
    session_id: text,
    transcript_summary: `${text} rotate the signing certificates`,
    skill_name: "rotate",
    tags: [text],
    description: text,
    steps: [text],
    pitfalls: [text],
    tool_calls: calls.map((command) => ({ name: "Bash", input: { command } })),
  };
  const run = ["--error", `bash: gh: command not found ${text}`, "--feedback", text, "--command", `gh ${text}`];
  const facts = ["--files", text, "--context", `note=${text}`, "--domain", text.replace(/\p{Cc}/gu, "")];
  const log = ["log", "release", `draft the notes ${text}`, "--outcome", "failure", ...run, ...facts];
  const prose = ["--description", text, "--tags", text, "--body", text];
  const manifest = { name: "by-hand", description: text, events: ["PreToolUse"], body: text };
  return [
    [["remember", "--type", "core", "--title", `Sign builds with ${text}`, ...prose]],
    [["extract", ITEM, "--yolo"]],
    [["refs", "record", "typed", "--conversation", text, "--context", text]],
    [["crystallize", "--yolo"]],
    [["crystallize", "write"], { memories: [{ ...manifest, trigger_pretool: ["Bash:helm upgrade"] }] }],
    [log],
    [log],
    [[...log, "--cause", `forbidden_command=deploy ${text}`]],
    [["reflect", "release"]],
    [["profile", "release"]],
    [["route", `draft release notes ${text}`]],
    [["health"]],
    [["skills", "trigger"], completion],
    [["skills", "promote", "rotate"]],
    [["skills", "list"]],
    [["list"]],
    [["show", "typed"]],
    [["recall", "tax rates"]],
    [["triggers", "list"]],
    [["triggers", "test", `Bash: git push --force ${text}`]],
    [["sleep", "--yolo"]],
    [["global", "sync"]],
    [["global", "search", "registry"]],
    [["report"]],
  ].map(([args, input]) => ({ args, input: input && JSON.stringify(input) }));
}

/** One session's hook payloads, with `text` in each prompt, call and output. */
export function sessionWith(text, cwd) {
  const bash = (command) => ({ tool_name: "Bash", tool_input: { command, description: text } });
  const override = `git push --force # synapsys:override=no-force reason="asked for ${text.replaceAll('"', "")}"`;
  return [
    ["SessionStart", { source: "startup" }],
    ["UserPromptSubmit", { prompt: `draft the release notes with ${text}` }],
    ["PostToolUse", { tool_name: "Skill", tool_input: { skill: "release", args: text } }],
    ["PreToolUse", bash(override)],
    ["PostToolUse", { tool_name: "Write", tool_input: { file_path: `${cwd}/${text}`, content: text } }],
    ["PostToolUseFailure", { ...bash(`deploy ${text}`), error: `Exit code 1\nrefused ${text}` }],
    ["Stop", { last_assistant_message: text }],
    ["UserPromptSubmit", { prompt: `No, that is wrong. Use ${text}` }],
    ["PostToolUse", { tool_name: "Skill", tool_input: { skill: "release" } }],
    ["PostToolUse", { tool_name: "Edit", tool_input: { file_path: `${cwd}/${text}` } }],
    [text, {}],
  ].map(([hook_event_name, fields]) => JSON.stringify({ hook_event_name, session_id: "s1", cwd, ...fields }));
}
