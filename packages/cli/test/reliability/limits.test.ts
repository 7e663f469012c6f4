import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  ENABLED_CONFIG,
  MEM_BIN,
  REPOSITORY,
  type Scratch,
  scratchProject,
} from "../../../../scripts/test-support/scratch.js";

const MIB = 2 ** 20;
/** Far above what a refusal takes, and far below what reading on would. Processor time ignores a busy machine. */
const CAP = { heapMebibytes: 256, mebibytes: 400, ms: 10_000 };
const MEMORY = "memories/core/a.memory.md";
const TRIGGER = ".workflow/synapsys/a.md";
const DRAFT = "skills/auto-draft/sync-0a1b2c";
const BASE = {
  ...ENABLED_CONFIG,
  ".workflow/synapsys/.synapsys.json": "{}",
  "memories/core/good.memory.md": "---\ntitle: Good\n---\n",
  "specs/item/_execution-state.yml": "status: completed\n",
  [`${DRAFT}/SKILL.md`]: "# Sync\n",
  [`${DRAFT}/meta.json`]: '{"created": "2026-01-01T10:00:00", "invocation_count": 0}',
};

const memory = (yaml: string) => ({ [MEMORY]: `---\ntitle: A\n${yaml}\n---\n` });
const trigger = (pattern: string) => ({
  [TRIGGER]: `---\nname: a\ndescription: A\nevents: UserPromptSubmit\ntrigger_prompt: ${pattern}\n---\nText\n`,
});
const many = (count: number, pathOf: (i: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [pathOf(i), "Text\n"]));
const aliasBomb = Array.from({ length: 12 }, (_, i) => `k${i + 1}: &a${i + 1} [${`*a${i}, `.repeat(9)}x]`).join("\n");

interface Excess {
  files?: Record<string, string>;
  /** Files of zeros, which take no room on the disk. */
  sizes?: Record<string, number>;
  input?: string;
}

// Exit codes: a listing skips one bad file and goes on, and wrong input or config is a usage error.
const [SKIPS, FAILS, USAGE] = [0, 1, 2];

const CASES: [limit: string, exitCode: number, command: string, excess: Excess, refusal: RegExp][] = [
  ["a memory's size", SKIPS, "list", { sizes: { [MEMORY]: 9 * MIB } }, /over the limit of 8 MiB/],
  ["a trigger file's size", SKIPS, "triggers list", { sizes: { [TRIGGER]: 3000 * MIB } }, /over the limit of 8 MiB/],
  [
    "any file's size, on reading",
    FAILS,
    "show a",
    { sizes: { [MEMORY]: 3000 * MIB } },
    /a\.memory\.md.*over the limit/,
  ],
  ["the config's size", USAGE, "list", { sizes: { ".crux/crux-memories.json": 3000 * MIB } }, /json.*over the limit/],
  [
    "any file's size, on editing",
    FAILS,
    "refs record good --work w",
    { sizes: { ".crux/reference-tracking/good.refs.yml": 3000 * MIB } },
    /refs\.yml.*over the limit/,
  ],
  ["the log's size", FAILS, "health", { sizes: { ".claude/memento/experience.jsonl": 257 * MIB } }, /limit of 256 MiB/],
  [
    "a log line",
    SKIPS,
    "health",
    { files: { ".claude/memento/experience.jsonl": `{"a":"${"x".repeat(MIB)}"}\n` } },
    /line/,
  ],
  ["standard input", USAGE, "skills trigger", { input: " ".repeat(9 * MIB) }, /over the limit of 8 MiB/],
  ["YAML's length", SKIPS, "list", { files: memory(`x: ${"y".repeat(MIB)}`) }, /over 1048576 characters/],
  ["YAML's nesting in brackets", SKIPS, "list", { files: memory(`x: ${"[".repeat(500_000)}`) }, /nested over 64/],
  ["YAML's nesting in dashes", SKIPS, "list", { files: memory(`x:\n${"- ".repeat(200_000)}y`) }, /nested over 64/],
  ["YAML's aliases", SKIPS, "list", { files: memory(`k0: &a0 x\n${aliasBomb}`) }, /aliases cannot be expanded/],
  ["JSON's nesting", USAGE, "list", { files: { ".crux/crux-memories.json": "[".repeat(MIB) } }, /nested too deeply/],
  ["a pattern's length", SKIPS, "triggers list", { files: trigger("a".repeat(10_001)) }, /limit of 10000 characters/],
  ["a pattern's time", FAILS, `triggers test ${"a".repeat(60)}!`, { files: trigger("^(a+)+$") }, /pattern.timeout/],
  [
    "a work item's files",
    FAILS,
    "extract specs/item",
    { files: many(5001, (i) => `specs/item/${i}.md`) },
    /5000 files/,
  ],
  [
    "a work item's size",
    FAILS,
    "extract specs/item",
    { files: Object.fromEntries([1, 2, 3, 4, 5].map((i) => [`specs/item/${i}.md`, "x".repeat(7 * MIB)])) },
    /32 MiB/,
  ],
  [
    "a skill's files",
    FAILS,
    "skills promote sync",
    { files: many(1001, (i) => `${DRAFT}/${i}.md`) },
    /at most 1000 files/,
  ],
  ["a skill's size", FAILS, "skills promote sync", { sizes: { [`${DRAFT}/data.bin`]: 65 * MIB } }, /64 MiB/],
  [
    "a procedure's steps",
    USAGE,
    "skills describe sync --from -",
    { input: JSON.stringify({ steps: Array.from({ length: 201 }, (_, i) => `Do ${i}`) }) },
    /at most 200/,
  ],
  [
    "a manifest",
    FAILS,
    "crystallize lint",
    { input: JSON.stringify({ memories: Array(2001).fill({}) }) },
    /at most 2000/,
  ],
  ["a source's id", USAGE, `refs record good --work ${"w".repeat(257)}`, {}, /256 characters/],
  ["a skill's name", USAGE, `log ${"s".repeat(201)} task`, {}, /at most 200 characters/],
  ["a run's context", USAGE, `log s task --context a=${"b".repeat(16_001)}`, {}, /at most 16000/],
  [
    "a guard's size",
    FAILS,
    "harness s --show",
    {
      files: {
        ".claude/skills/s/SKILL.md": "# S\n",
        ".claude/skills/s/scripts/harness/pre_check.sh": "#".repeat(100_001),
      },
    },
    /100000 bytes/,
  ],
];

/** Runs a bin with a small heap, and holds its processor time and peak memory to the caps. */
function runCapped(project: Scratch, args: string[], input?: string): { status: number | null; output: string } {
  const usageFile = join(project.home, "usage.json");
  const preload = join(REPOSITORY, "packages/bench/src/report-usage.cjs");
  const flags = [`--max-old-space-size=${CAP.heapMebibytes}`, "--require", preload];
  const { status, stdout, stderr } = project.node([...flags, ...args], { input, env: { USAGE_FILE: usageFile } });
  const { ms, mebibytes } = JSON.parse(readFileSync(usageFile, "utf8"));
  expect(ms).toBeLessThan(CAP.ms);
  expect(mebibytes).toBeLessThan(CAP.mebibytes);
  return { status, output: stdout + stderr };
}

describe("past a limit comes a quick and clear refusal", () => {
  test.each(CASES)("%s", (_, exitCode, command, { files, sizes = {}, input }, refusal) => {
    const project = scratchProject({ ...BASE, ...files });
    for (const [path, size] of Object.entries(sizes)) {
      project.write({ [path]: "" });
      truncateSync(join(project.root, path), size);
    }
    const { status, output } = runCapped(project, [MEM_BIN, ...command.split(" "), "--json"], input);
    expect({ status, output }).toEqual({ status: exitCode, output: expect.stringMatching(refusal) });
    expect(output).not.toContain('"unexpected"');
  });

  test("a hook's payload", () => {
    const project = scratchProject({ ...BASE, ...trigger("deploy") });
    const payload = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: "deploy ".repeat(10 * MIB) });
    const hook = [join(REPOSITORY, "packages/cli/bin/mem-hook.cjs"), "--host", "claude"];
    expect(runCapped(project, hook, payload)).toEqual({ status: 0, output: "" });
    expect(project.mem(["doctor", "--json"]).stdout).toContain("over the limit of 64 MiB");
  });
});
