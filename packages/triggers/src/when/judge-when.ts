import type { CheckedCondition } from "@mem/core/internal";
import type { Outcome } from "../match/judge.js";
import type { Rule, Trial } from "../match/rule.js";
import type { Target } from "../match/tool-call.js";
import type { Matched, Reason } from "../match/types.js";
import { type Invocation, invokes } from "../shell/invocations.js";
import { globPattern, holds, wordPatterns } from "./literals.js";

const WRITING_TOOLS = ["Edit", "MultiEdit", "NotebookEdit", "Write"];
const LONGEST_EXCERPT = 200;
const MISSES: Readonly<Record<string, Reason>> = {
  UserPromptSubmit: "no-prompt-match",
  PreToolUse: "no-pretool-match",
  PostToolUse: "no-content-match",
};

/** Runs the conditions that listen to this event. When none fires, the reason is that of one that came near. */
export function judgeWhen(rule: Rule, conditions: readonly CheckedCondition[], trial: Trial): Outcome {
  let nearest: Outcome = { reason: MISSES[trial.occasion.event], matched: {} };
  for (const condition of conditions) {
    for (const outcome of outcomesOf(rule, condition, trial)) {
      if (!outcome.reason) return outcome;
      nearest = outcome;
    }
  }
  return nearest;
}

function* outcomesOf(rule: Rule, condition: CheckedCondition, trial: Trial): Generator<Outcome> {
  const { occasion } = trial;
  if (occasion.event === "SessionStart") yield { matched: { when: "always" } };
  else if (occasion.event === "UserPromptSubmit") {
    const hasWord = (pattern: string): boolean =>
      Boolean(rule.find(trial, pattern, "message", [{ text: occasion.text }]));
    const phrase = condition.asks.find((asked) => wordPatterns(asked).every(hasWord));
    if (phrase) yield { matched: { when: `asks ${phrase}` } };
  } else if (occasion.event === "PostToolUse") {
    const error = condition.fails.find((text) => occasion.output.some((view) => holds(view.text, text)));
    if (error) yield { matched: { when: `fails ${error}` } };
  } else {
    for (const target of occasion.targets) {
      yield* target.shell ? onCommand(condition, target.shell) : onWrite(rule, condition, target, trial);
    }
  }
}

function* onCommand(condition: CheckedCondition, shell: NonNullable<Target["shell"]>): Generator<Outcome> {
  if (condition.runs.length === 0) return;
  const tests = condition.runs.map(invokes);
  const calls = shell.invocations().filter((call) => tests.some((test) => test(call)));
  // The rest of the line counts for each of them, but `git push --dry-run && git push` is not excused by its first half.
  const inRest = memoized(calls.length === 1 ? shell.line : without(shell.line, calls));
  for (const call of calls) {
    const matched = {
      when: `runs ${condition.runs[tests.findIndex((test) => test(call))]}`,
      pretoolSubstring: call.text.slice(0, LONGEST_EXCERPT),
    };
    yield narrowed(condition, matched, (literal) => holds(call.text, literal) || inRest(literal));
  }
}

function* onWrite(rule: Rule, condition: CheckedCondition, target: Target, trial: Trial): Generator<Outcome> {
  if (!target.paths || !target.tools.some((tool) => WRITING_TOOLS.includes(tool))) return;
  for (const { path, isFromRoot } of target.paths(trial.root)) {
    const fits = (glob: string): boolean =>
      Boolean(rule.find(trial, globPattern(glob, { anyFolder: !isFromRoot }), "message", [{ text: path }]));
    const glob = condition.edits.find(fits);
    if (glob === undefined) continue;
    const { written = "" } = target;
    const text = written.replaceAll("\r\n", "\n");
    const matched = { when: `edits ${glob}`, pretoolSubstring: path.slice(-LONGEST_EXCERPT) };
    yield narrowed(condition, matched, (literal) => holds(literal.includes("\r") ? written : text, literal));
  }
}

function narrowed(
  { containing, unless }: CheckedCondition,
  matched: Matched,
  has: (literal: string) => boolean,
): Outcome {
  const contained = containing.find(has);
  if (containing.length > 0 && contained === undefined) return { reason: "no-content-match", matched };
  if (contained !== undefined) matched.contentPattern = contained;
  const veto = unless.find(has);
  return veto === undefined
    ? { matched }
    : { reason: "exclude-matched", matched: { ...matched, excludedPattern: veto } };
}

function without(line: string, calls: readonly Invocation[]): string {
  const kept: string[] = [];
  let end = 0;
  for (const { from, to } of calls.toSorted((a, b) => a.from - b.from)) {
    kept.push(line.slice(end, Math.max(end, from)));
    end = Math.max(end, to);
  }
  return [...kept, line.slice(end)].join("\n");
}

function memoized(text: string): (literal: string) => boolean {
  const known = new Map<string, boolean>();
  return (literal) => known.get(literal) ?? (known.set(literal, holds(text, literal)).get(literal) as boolean);
}
