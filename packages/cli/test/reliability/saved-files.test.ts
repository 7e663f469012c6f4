import { createInMemoryStorage, createMemoryStore, loadConfig } from "@mem/core";
import { extract } from "@mem/extract";
import { createHookHandler } from "@mem/hooks";
import { createReferenceTracker } from "@mem/refs";
import { createExperienceLog, discoverSkills } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { expect, test } from "vitest";
import { scratchProject } from "../../../../scripts/test-support/scratch.js";

const SKILL = "---\nname: release\ndescription: Draft the café's release notes\n---\n\n1. Read the log.\n";
const CLEAN = {
  ".crux/crux-memories.json":
    '{\n  "flags": [{ "enableMemories": true }],\n  "cruxMemories": { "storage": { "memoriesDir": "my notés" } }\n}\n',
  "my notés/learning/retry.memory.md":
    "---\ntitle: Retry café orders\ntype: learning\nstrength: 3\ncreated: 2026-03-25\ntags: [retry, api]\n---\n\nWait first.\n",
  ".crux/reference-tracking/retry.refs.yml":
    "references: 2\nlast_referenced: 2026-03-25\nrecent_references:\n  - spec: checkout\n    count: 2\n    last: 2026-03-25\n",
  ".workflow/synapsys/.synapsys.json": "{}\n",
  ".workflow/synapsys/no-force.md":
    "---\ndescription: No force\nevents: PreToolUse\ntrigger_pretool:\n  - Bash:--force\nenforce: block\n---\n\nUse a lease.\n",
  "specs/x/_execution-state.yml": "status: complete\nstarted: 2026-03-25T14:30:00Z\n",
  "specs/x/notes.md": "## Lessons Learned\n\n- Never use pnpm here, because the deploy image only ships npm.\n",
  ".claude/memento/experience.jsonl":
    '{"id": "e1", "ts": "2026-03-25T14:30:00Z", "skill": "release", "outcome": {"status": "success"}}\n',
  ".claude/skills/release/SKILL.md": SKILL,
  "skills/auto-draft/release/SKILL.md": SKILL,
  "skills/auto-draft/release/meta.json":
    '{\n  "created": "2026-03-25T14:30:00Z",\n  "pinned": true,\n  "tags": ["retry", "api"]\n}\n',
};

const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
const VARIANTS = {
  "a BOM": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "lone carriage returns": (text) => text.replaceAll("\n", "\r"),
  "UTF-16": utf16,
  "big-endian UTF-16": (text) => utf16(text).swap16(),
  "no last line end": (text) => text.trimEnd(),
  "tab indents": (text) => text.replace(/^(?: {2})+/gm, (indent) => "\t".repeat(indent.length / 2)),
  "no-break spaces after keys": (text) => text.replace(/^(\w+:) /gm, "$1\u00a0"),
  "keys in capitals": (text) => text.replace(/^(?: {4})?\w+(?=:)|"\w+"(?=:)/gm, (key) => key.toUpperCase()),
  "values in capitals": (text) =>
    text.replace(/(?<=: "?)(?:learning|block|complete|success|PreToolUse)/g, (word) => word.toUpperCase()),
  "dates in words": (text) => text.replaceAll("2026-03-25", "March 25, 2026").replace("T14:30:00Z", " 2:30 PM UTC"),
  "tags as a comma list": (text) =>
    text.replace("[retry, api]", "retry, api").replace('["retry", "api"]', '"retry, api"'),
  "comments and trailing commas": (text) =>
    text.startsWith("{\n") ? `// Ours\n${text.replace(/\n}\n$/, ",\n}\n")}` : text,
};

const saved = (save) => Object.fromEntries(Object.entries(CLEAN).map(([path, text]) => [path, save(text)]));

async function readEverything(files) {
  const storage = createInMemoryStorage({ files });
  const options = { storage, config: await loadConfig(storage), now: () => new Date("2026-03-26") };
  const push = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git push --force" } };
  return {
    memories: await createMemoryStore(options).list(),
    trackers: await createReferenceTracker(options).list(),
    hook: await createHookHandler(options).handle(push),
    extraction: await extract({ ...options, path: "specs/x" }).then(({ candidates }) => candidates),
    log: await createExperienceLog(options).read(),
    installed: await discoverSkills(options),
    drafts: await createSkillLifecycle(options).list(),
  };
}

test("the clean files hold what the other cases compare with", async () => {
  expect(await readEverything(CLEAN)).toMatchObject({
    memories: { memories: [{ created: "2026-03-25", tags: ["retry", "api"] }] },
    trackers: { trackers: [{ references: 2 }] },
    hook: { fired: ["no-force"], block: expect.any(String) },
    extraction: [{ title: expect.stringContaining("pnpm") }],
    log: { entries: [{ status: "success" }] },
    installed: { skills: [{ name: "release" }] },
    drafts: { skills: [{ pinned: true }] },
  });
});

test.each(Object.entries(VARIANTS))("every format saved with %s reads like the clean file", async (_, save) => {
  expect(saved(save)).not.toEqual(CLEAN);
  expect(await readEverything(saved(save))).toEqual(await readEverything(CLEAN));
});

test("a project saved as UTF-16, in a folder with spaces and accents, is written to and stays readable", () => {
  const project = scratchProject(saved(utf16), "my shop é 店");
  expect(project.mem(["refs", "record", "retry", "--conversation", "c1"]).status).toBe(0);
  expect(project.mem(["log", "release", "draft notes", "--outcome", "success"]).status).toBe(0);
  expect(project.memJson(["refs", "list"]).json).toMatchObject({ trackers: [{ references: 3 }], diagnostics: [] });
  expect(project.memJson(["profile", "release"]).json).toMatchObject({ stats: { total_uses: 2 }, diagnostics: [] });
});
