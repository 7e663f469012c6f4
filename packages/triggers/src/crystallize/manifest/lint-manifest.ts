import { messageOf } from "@mem/core/internal";
import { testExamples } from "../../checks/examples.js";
import { FIELDS } from "../../files/field-table.js";
import { patternProblem, splitSpec } from "../../patterns/syntax.js";
import { createTriggerMemory } from "../../trigger-memory.js";
import { RETROSPECTIVE } from "../derive/classify.js";
import { NEVER_TRIGGERS } from "../derive/common-words.js";
import { isCjk } from "../derive/words.js";
import { hasUnboundedWildcard, tokensOf } from "./alternatives.js";
import { fromManifest } from "./convert.js";
import { type Manifest, type ManifestMemory, readManifest, textList } from "./manifest.js";

/** One finding of the manifest lint. */
export interface ManifestIssue {
  /** Stable across releases, unlike the message. */
  rule: string;
  memory?: string;
  message: string;
}

/** What `lintManifest` found. */
export interface ManifestLint {
  /** With rule R7's change made. `null` when the input is no manifest. */
  manifest: Manifest | null;
  warnings: ManifestIssue[];
  /** Any of these blocks the write. */
  errors: ManifestIssue[];
}

type Rule = readonly [id: string, check: (memory: ManifestMemory) => (string | false)[]];

export const SHARED_TOKENS = 3;
const SHORTEST_TOKEN = 4;
const LONGEST_FULL_BODY = 30;
const MOST_OVERLAPS = 500;
const UNRELATED_PROMPTS = ["please go on with it", "Why is 7 odd?"];

const ERRORS: readonly Rule[] = [
  ["parse", patternProblems],
  [
    "R2-stopword",
    ({ trigger_prompt }) =>
      tokensOf(trigger_prompt).map(
        (token) => NEVER_TRIGGERS.has(token) && `"${token}" is in too many prompts. Put it in a phrase, or drop it.`,
      ),
  ],
  [
    "R4-empty-pretool",
    ({ events, trigger_pretool = [] }) => [
      events.includes("PreToolUse") && trigger_pretool.length === 0 && "PreToolUse needs a spec in trigger_pretool.",
    ],
  ],
  [
    "R9-pretool-malformed",
    ({ trigger_pretool = [] }) =>
      trigger_pretool.map((spec) => !isWellFormed(spec) && `"${spec}" is not Tool:pattern, such as Bash:git\\s+push.`),
  ],
  [
    "R12-catch-all",
    ({ events, trigger_prompt }) => [
      events.includes("UserPromptSubmit") &&
        isCatchAll(trigger_prompt) &&
        "trigger_prompt matches every prompt. Build it from 2 or 3 example phrases.",
    ],
  ],
];

const WARNINGS: readonly Rule[] = [
  [
    "R1-short-token",
    ({ trigger_prompt }) =>
      tokensOf(trigger_prompt).map(
        (token) => token.length < SHORTEST_TOKEN && !isCjk(token) && `"${token}" is short and may match by accident.`,
      ),
  ],
  [
    "R3-unbounded-dotstar",
    ({ trigger_prompt = "" }) => [
      hasUnboundedWildcard(trigger_prompt) && "trigger_prompt has an unbounded .*, which can span a whole prompt.",
    ],
  ],
  [
    "R6-events-default",
    ({ events, trigger_pretool = [] }) => [
      [...events].sort().join() === "PreToolUse,UserPromptSubmit" &&
        trigger_pretool.every((spec) => ["", ".", ".*", ".+"].includes(splitSpec(spec).pattern) && !isMcp(spec)) &&
        "It has the default events and no specific tool spec. Choose the events that it needs.",
    ],
  ],
  [
    "R7-inject-full-too-long",
    (memory) => [isTooLong(memory) && `The body is over ${LONGEST_FULL_BODY} lines, so inject is now summary.`],
  ],
  [
    "R8-stop-without-retro",
    ({ events, description, body }) => [
      events.includes("Stop") &&
        !RETROSPECTIVE.test(`${description}\n${body}`) &&
        'Stop is for checks that look back, and the text has no words such as "after" or "did I".',
    ],
  ],
  [
    "R10-neg-without-pos",
    (memory) =>
      ["trigger_pretool_content", "trigger_posttool_content"].map(
        (field) =>
          textList(memory[`${field}_not`]).length > 0 &&
          textList(memory[field]).length === 0 &&
          `${field}_not is ignored without ${field}.`,
      ),
  ],
  [
    "R11-untargeted-posttool",
    (memory) => [
      memory.events.includes("PostToolUse") &&
        textList(memory.trigger_pretool).length + textList(memory.trigger_posttool_content).length === 0 &&
        (memory.trigger_posttool_exit ?? "") === "" &&
        "PostToolUse has no tool, content or exit filter, so it fires after every call.",
    ],
  ],
  [
    "R13-example-fails",
    (memory) =>
      testExamples([fromManifest(memory).memory]).map(
        ({ passed, example, expected }) =>
          !passed && `The example "${example}" ${expected === "fire" ? "does not fire" : "fires"} it.`,
      ),
  ],
];

/** Checks the trigger quality of a manifest, given as parsed JSON. It never throws, and leaves its input alone. */
export function lintManifest(input: unknown): ManifestLint {
  let memories: ManifestMemory[];
  try {
    ({ memories } = readManifest(input));
  } catch (error) {
    return { manifest: null, warnings: [], errors: [{ rule: "parse", message: messageOf(error) }] };
  }
  const check = (rules: readonly Rule[]): ManifestIssue[] =>
    memories.flatMap((memory) =>
      rules.flatMap(([rule, find]) =>
        find(memory).flatMap((message) => (message ? { rule, memory: memory.name, message } : [])),
      ),
    );
  return {
    manifest: { memories: memories.map((memory) => (isTooLong(memory) ? { ...memory, inject: "summary" } : memory)) },
    warnings: [...check(WARNINGS), ...overlaps(memories)],
    errors: check(ERRORS),
  };
}

function overlaps(memories: readonly ManifestMemory[]): ManifestIssue[] {
  const tokens = memories.map(({ name, trigger_prompt }) => ({ name, own: new Set(tokensOf(trigger_prompt)) }));
  const issues: ManifestIssue[] = [];
  for (const [i, { name, own }] of tokens.entries()) {
    for (const other of tokens.slice(i + 1)) {
      const shared = [...own].filter((token) => other.own.has(token));
      if (shared.length < SHARED_TOKENS) continue;
      const message = `It shares ${shared.join(", ")} with ${other.name}. Merge them, or narrow one.`;
      if (issues.push({ rule: "R5-overlap", memory: name, message }) === MOST_OVERLAPS) return issues;
    }
  }
  return issues;
}

function patternProblems(memory: ManifestMemory): (string | false)[] {
  return FIELDS.filter(({ kind }) => kind === "pattern" || kind === "patterns" || kind === "specs").flatMap(
    ({ key, kind }) =>
      textList(memory[key]).map((item) => {
        if (item.includes("\b")) return `${key} holds a backspace. In JSON, write a word boundary as \\\\b.`;
        const problem = patternProblem(kind === "specs" ? splitSpec(item).pattern : item);
        return problem !== undefined && `${key} has the invalid regex "${item.slice(0, 200)}": ${problem}.`;
      }),
  );
}

function isCatchAll(triggerPrompt: string | undefined): boolean {
  if (!triggerPrompt) return false;
  const probe = { name: "probe", triggerPrompt, examplesFire: UNRELATED_PROMPTS };
  return testExamples([createTriggerMemory({ ...probe, events: ["UserPromptSubmit"] })]).every(({ passed }) => passed);
}

function isWellFormed(spec: string): boolean {
  const { tool, pattern } = splitSpec(spec);
  return isMcp(spec) || (/^(?:[A-Z][A-Za-z]*|\*|apply_patch)$/.test(tool) && pattern !== "");
}

/** The name of an MCP tool is specific enough without a pattern. */
function isMcp(spec: string): boolean {
  return /^mcp__[\w-]+$/.test(splitSpec(spec).tool);
}

function isTooLong({ inject, body }: ManifestMemory): boolean {
  return inject?.toLowerCase() === "full" && body.trim().split("\n").length > LONGEST_FULL_BODY;
}
