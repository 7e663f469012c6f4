import { type Condition, MemError, maskSecrets, type When } from "@mem/core";
import { isRecord, messageOf, oneLine, parseBoolean, readWhen } from "@mem/core/internal";
import { createMatcher, createTriggerMemory, type HookPayload, type Matcher } from "@mem/triggers";
import { parseExample } from "@mem/triggers/internal";
import * as z from "zod";
import type { RuleFile } from "./read-rule-files.js";
import { type Rule, ruleAt } from "./rules.js";

/** A model's answer for one rule. */
export interface RuleEntry {
  /** From the project's root. */
  file: string;
  /** The rule's lines, 1-based and inclusive. */
  from: number;
  to: number;
  when: When;
  /** Default: the rule's first sentence. */
  title?: string;
  /** Events on which `when` must fire, and must not, such as `Bash: git push -f` or `Edit: src/a.ts <<< text`. */
  fires?: readonly string[];
  silent?: readonly string[];
}

/** An entry that was not used. `entry` is its place in the list, from 1. */
export interface RejectedEntry {
  entry: number;
  file?: string;
  from?: number;
  reason: string;
}

export interface CheckedEntries {
  accepted: { entry: RuleEntry; rule: Rule }[];
  rejected: RejectedEntry[];
}

const MOST_LINES = 40;
const LONGEST_TITLE = 200;
const NOISY = { share: 0.1, fewestFires: 5 };

const INCOMPLETE = "An entry needs file, from, to and when.";
const BAD_LINES = "from and to must be line numbers from 1, with to not before from.";
const BAD_TITLE = `The title must be text of at most ${LONGEST_TITLE} characters.`;
const lineNumber = z.coerce.number(BAD_LINES).int(BAD_LINES).min(1, BAD_LINES);
const examples = z.preprocess(
  (given) => [given ?? []].flat(),
  z.array(z.string('fires and silent take examples such as "Bash: git push".')),
);
const ENTRY = z.object(
  {
    file: z.string(INCOMPLETE),
    from: lineNumber,
    to: lineNumber.nullish(),
    title: z.string(BAD_TITLE).max(LONGEST_TITLE, BAD_TITLE).nullish(),
    fires: examples.default([]),
    silent: examples.default([]),
    when: z.unknown().optional(),
  },
  INCOMPLETE,
);

/** `past` are the user's ordinary calls and prompts, on most of which a good condition is quiet. */
export function checkEntries(
  entries: readonly unknown[],
  files: readonly RuleFile[],
  past: { events: readonly HookPayload[]; root: string | undefined },
): CheckedEntries {
  const result: CheckedEntries = { accepted: [], rejected: [] };
  for (const [place, given] of entries.entries()) {
    try {
      const entry = readEntry(given);
      const rule = toRule(entry, files);
      const matcher = createMatcher([createTriggerMemory({ name: "entry", when: rule.when })], { root: past.root });
      checkExamples(entry, matcher);
      checkQuiet(matcher, past.events);
      result.accepted.push({ entry, rule });
    } catch (error) {
      if (!MemError.is(error)) throw error;
      const { file, from } = isRecord(given) ? given : ({} as Record<string, unknown>);
      const source = { ...(typeof file === "string" && { file }), ...(typeof from === "number" && { from }) };
      result.rejected.push({ entry: place + 1, ...source, reason: maskSecrets(messageOf(error)) });
    }
  }
  return result;
}

/** The path that an entry names, as models spell it. */
export function fileOf(entry: unknown): string | undefined {
  return isRecord(entry) && typeof entry.file === "string"
    ? entry.file.replaceAll("\\", "/").replace(/^\.\//, "")
    : undefined;
}

function readEntry(given: unknown): RuleEntry {
  const { data, error } = ENTRY.safeParse(given);
  if (error) throw invalid(error.issues[0]?.message ?? INCOMPLETE);
  const { from, title, fires, silent, when } = data;
  const to = data.to ?? from;
  if (to < from) throw invalid(BAD_LINES);
  if (when === undefined) throw invalid("It has no when. Leave out a rule that has no moment.");
  readWhen(when);
  return { file: fileOf(data) ?? "", from, to, when: withoutAlways(when as When), title: title ?? "", fires, silent };
}

function withoutAlways(when: When): When {
  if (![when].flat().some(({ always }) => parseBoolean(always))) return when;
  const rest = [when].flat().flatMap(({ always, ...condition }): Condition[] => {
    const { runs, edits, asks, fails } = condition;
    return [runs, edits, asks, fails].some((list) => list?.length) ? [condition] : [];
  });
  if (rest.length > 0) return rest;
  throw invalid("The host already shows this rule at the start, so always adds nothing. Name its moment.");
}

function toRule({ file: path, from, to, when, title }: RuleEntry, files: readonly RuleFile[]): Rule {
  const file = files.find((each) => each.path === path);
  if (!file) throw invalid(`${path} is not among the rule files that were read.`);
  const count = file.lines.findLastIndex((line) => line.trim() !== "") + 1;
  if (to > count) throw invalid(`${path} has only ${count} lines.`);
  if (to - from >= MOST_LINES) throw invalid(`A rule spans at most ${MOST_LINES} lines. Name those that state it.`);
  const stated = file.lines.slice(from - 1, to).flatMap((line, place) => (line.trim() === "" ? [] : from + place));
  const [first] = stated;
  if (first === undefined) throw invalid("Those lines are blank.");
  const literals = [when].flat().flatMap(Object.values).flat().map(String);
  if (literals.some((literal) => maskSecrets(literal) !== literal))
    throw invalid("when holds a secret. Name the command or the path without it.");
  const rule = ruleAt(file, first, stated.at(-1) ?? first);
  const canBlock = [when].flat().some(({ runs, edits }) => runs?.length || edits?.length);
  const worded = oneLine(maskSecrets(title ?? ""));
  return { ...rule, when, title: worded || rule.title, isAgents: true, suggestsBlock: rule.suggestsBlock && canBlock };
}

function checkExamples({ fires = [], silent = [] }: RuleEntry, matcher: Matcher): void {
  const firesOn = (example: string): boolean => matcher.match(parseExample(example)).length > 0;
  const missed = fires.find((example) => !firesOn(example));
  if (missed !== undefined) throw invalid(`when does not fire on its example ${quote(missed)}.`);
  const hit = silent.find(firesOn);
  if (hit !== undefined) throw invalid(`when fires on ${quote(hit)}, where it should be silent.`);
}

function checkQuiet(matcher: Matcher, events: readonly HookPayload[]): void {
  for (const [event, noun] of [
    ["PreToolUse", "calls"],
    ["UserPromptSubmit", "prompts"],
  ]) {
    const own = events.filter(({ hook_event_name }) => hook_event_name === event);
    const fires = own.filter((payload) => matcher.match(payload).length > 0).length;
    if (fires >= NOISY.fewestFires && fires > own.length * NOISY.share)
      throw invalid(`when fires on ${fires} of your last ${own.length} ${noun}. Narrow it to the mistake.`);
  }
}

function quote(example: string): string {
  return JSON.stringify(example.slice(0, 200));
}

function invalid(message: string): MemError {
  return new MemError("invalid_input", message);
}
