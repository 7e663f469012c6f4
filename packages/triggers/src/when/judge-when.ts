import type { CheckedCondition } from "@mem/core/internal";
import { type Invocation, invokes, isWritingTool } from "@mem/core/internal/shell";
import type { Rule, Trial } from "../match/rule.js";
import type { Target } from "../match/tool-call.js";
import type { Matched, Outcome, Reason } from "../match/types.js";

import { globPattern, holds, wordPatterns } from "./literals.js";

const LONGEST_EXCERPT = 200;
const MISSES: Readonly<Record<string, Reason>> = {
  UserPromptSubmit: "no-prompt-match",
  PreToolUse: "no-pretool-match",
  PostToolUse: "no-content-match",
};

/** Runs the conditions that listen to this event. When none fires, the reason is that of one that came near. */
export function judgeWhen(rule: Rule, conditions: readonly CheckedCondition[], trial: Trial): Outcome {
  let nearest: Outcome = { reason: MISSES[trial.eventText.event], matched: {} };
  for (const condition of conditions) {
    for (const outcome of outcomesOf(rule, condition, trial)) {
      if (!outcome.reason) return outcome;
      nearest = outcome;
    }
  }
  return nearest;
}

function* outcomesOf(rule: Rule, condition: CheckedCondition, trial: Trial): Generator<Outcome> {
  const { eventText } = trial;
  if (eventText.event === "SessionStart") yield { matched: { when: "always" } };
  else if (eventText.event === "UserPromptSubmit") {
    const hasWord = (pattern: string): boolean =>
      Boolean(rule.find(trial, pattern, "message", [{ text: eventText.text }]));
    const phrase = condition.asks.find((asked) => wordPatterns(asked).every(hasWord));
    if (phrase) yield { matched: { when: `asks ${phrase}` } };
  } else if (eventText.event === "PostToolUse") {
    const error = condition.fails.find((text) => eventText.output.some((view) => holds(view.text, text)));
    if (error) yield { matched: { when: `fails ${error}` } };
  } else {
    for (const target of eventText.targets) {
      yield* target.shell ? onCommand(rule, condition, target.shell) : onWrite(rule, condition, target, trial);
    }
  }
}

function* onCommand(rule: Rule, condition: CheckedCondition, shell: NonNullable<Target["shell"]>): Generator<Outcome> {
  if (condition.runs.length === 0) return;
  const tests = condition.runs.map(invokes);
  const calls = shell.read().commands.filter((call) => tests.some((test) => test(call)));
  // Each matching command sees the rest of the line but not the other matches, so the first half of `git push --dry-run
  // && git push` does not excuse the second.
  const inRest = memoized(calls.length === 1 ? shell.typed : without(shell.typed, calls));
  const blocks = rule.memory.enforce === "block";
  for (const call of calls) {
    const matched = {
      when: `runs ${condition.runs[tests.findIndex((test) => test(call))]}`,
      pretoolSubstring: call.typed.text.slice(0, LONGEST_EXCERPT),
    };
    const inOwn = (literal: string): boolean => holds(call.typed.text, literal) || holds(call.wrapped.text, literal);
    const inLine = (literal: string): boolean => inOwn(literal) || inRest(literal);
    if (!blocks) yield narrowed(condition, matched, inLine, inLine);
    else {
      // A block is stricter: an option or an excuse counts only if it belongs to this command.
      const contains = (literal: string): boolean => (literal.startsWith("-") ? inOwn(literal) : inLine(literal));
      const excuses = (literal: string): boolean =>
        /[|;&#\n]/.test(literal) ? inLine(literal) : inOwn(literal) || isInCompanion(call, literal);
      yield narrowed(condition, matched, contains, excuses);
    }
  }
}

/** Whether the literal is in the command's set-up or wrapper, or at the start of what it is piped to. */
function isInCompanion({ setUp, runners, pipedTo }: Invocation, literal: string): boolean {
  const ownWords = runners.map(({ programs, args }) => [...programs, ...args].join(" "));
  return (
    [...setUp.map(({ typed }) => typed.text), ...ownWords].some((text) => holds(text, literal)) ||
    pipedTo.some(({ wrapped }) => holds(`\0${wrapped.text}`, `\0${literal.trimStart()}`))
  );
}

function* onWrite(rule: Rule, condition: CheckedCondition, target: Target, trial: Trial): Generator<Outcome> {
  const place = target.tools.some(isWritingTool) ? target.path?.(rule.folder) : undefined;
  if (!place) return;
  const { path, isFromRoot } = place;
  const fits = (glob: string): boolean =>
    Boolean(rule.find(trial, globPattern(glob, { anyFolder: !isFromRoot }), "message", [{ text: path }]));
  const glob = condition.edits.find(fits);
  if (glob === undefined) return;
  const { written = "" } = target;
  const text = written.replaceAll("\r\n", "\n");
  const matched = { when: `edits ${glob}`, pretoolSubstring: path.slice(-LONGEST_EXCERPT) };
  const has = (literal: string): boolean => holds(literal.includes("\r") ? written : text, literal);
  yield narrowed(condition, matched, has, has);
}

function narrowed(
  { containing, unless }: CheckedCondition,
  matched: Matched,
  contains: (literal: string) => boolean,
  excuses: (literal: string) => boolean,
): Outcome {
  const contained = containing.find(contains);
  if (containing.length > 0 && contained === undefined) return { reason: "no-content-match", matched };
  if (contained !== undefined) matched.contentPattern = contained;
  const veto = unless.find(excuses);
  return veto === undefined
    ? { matched }
    : { reason: "exclude-matched", matched: { ...matched, excludedPattern: veto } };
}

function without(line: string, calls: readonly Invocation[]): string {
  const kept: string[] = [];
  let end = 0;
  for (const { from, to } of calls.map(({ inLine }) => inLine).sort((a, b) => a.from - b.from)) {
    kept.push(line.slice(end, Math.max(end, from)));
    end = Math.max(end, to);
  }
  return [...kept, line.slice(end)].join("\n");
}

function memoized(text: string): (literal: string) => boolean {
  const known = new Map<string, boolean>();
  return (literal) => known.get(literal) ?? (known.set(literal, holds(text, literal)).get(literal) as boolean);
}
