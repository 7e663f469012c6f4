import { worstSteps } from "./cost.js";
import { matchStarts } from "./sweep.js";
import { needsUnicode, patternProblem, searchForm, widenWords } from "./syntax.js";
import { hasTimeLimit, withTimeLimit } from "./time-limit.js";
import { parsePattern, type Term } from "./tree.js";

/** One form of what a pattern is searched in. */
export interface View {
  text: string;
  /** Ascending `[from, to)` ranges of shell text that is only printed or recorded. */
  printed?: readonly (readonly [number, number])[];
  /** Whether it is only a piece of another view, without what came before and after. */
  isExcerpt?: boolean;
}

/** A pattern that is ready to run. */
export interface Pattern {
  source: string;
  flags: string;
  ascii?: RegExp;
  wide?: RegExp;
  tree: Term[][] | undefined;
  /** Bounds on its steps, by the bit length of the text's length. */
  steps: number[];
}

/** What one event has spent so far. */
export interface Effort {
  steps: number;
  limitedMs: number;
  sweptSteps: number;
  stalled: Pattern[];
}

interface Found {
  at: number;
  text: string;
  /** The text of the first group. */
  group?: string;
}

type Answer = Found | undefined | typeof CUT_SHORT;

/** A search that is sure to end within a few milliseconds is spared the time limit, which costs a thread. */
const SAFE_STEPS = 4e6;
const SAFE_STEPS_PER_EVENT = 2e8;
const PATTERN_MS = 100;
const PATTERN_MS_PER_CHARACTER = 50e-6;
const EVENT_MS = 1500;
/** What any search may take, so that a large store of quick patterns never uses up the event's time. */
const UNCOUNTED_MS = 2;
/** The steps of the linear search in one event, about a second's worth. Blocks may go on when advice has used its share. */
const SWEPT_STEPS = { advice: 5e7, vital: 2e8 };
const LONGEST_SWEPT_EXCERPT = 80;

export const CUT_SHORT = Symbol("cut short");

export function noEffort(): Effort {
  return { steps: 0, limitedMs: 0, sweptSteps: 0, stalled: [] };
}

/** `undefined` for an invalid pattern. */
export function compilePattern(pattern: string, flags: string): Pattern | undefined {
  if (patternProblem(pattern)) return undefined;
  const source = searchForm(pattern);
  return { source, flags: `gi${flags}${needsUnicode(source) ? "u" : ""}`, tree: parsePattern(source), steps: [] };
}

/** The regex for this text. That for ASCII is much quicker to build, and gives the same answers there. */
export function regexFor(pattern: Pattern, text: string): RegExp {
  const kind = /[\u0080-\uffff]/.test(text) ? "wide" : "ascii";
  pattern[kind] ??= new RegExp(widenWords(pattern.source, kind === "ascii"), pattern.flags);
  return pattern[kind];
}

/** The first match in any view, in bounded time. `isSlow` when JavaScript's own search did not finish. */
export function search(
  pattern: Pattern,
  views: readonly View[],
  { skipPrinted, isVital }: { skipPrinted: boolean; isVital: boolean },
  effort: Effort,
): { found: Answer; isSlow?: boolean } {
  let [steps, length] = [0, 0];
  for (const { text } of views) {
    const bits = 32 - Math.clz32(text.length);
    pattern.steps[bits] ??= worstSteps(pattern.tree, 2 ** bits);
    steps += pattern.steps[bits];
    length += text.length;
  }
  const isSafe = steps <= SAFE_STEPS && effort.steps <= SAFE_STEPS_PER_EVENT;
  // With no time limit and no linear form, a search that hangs is still better than a call that is let through.
  if (isSafe || (!pattern.tree && !hasTimeLimit())) {
    if (isSafe) effort.steps += steps;
    try {
      return { found: firstMatch(pattern, views, skipPrinted) };
    } catch {
      // The engine compiles on first use, and can find the pattern too large only then.
      return { found: CUT_SHORT, isSlow: true };
    }
  }

  // A block whose pattern has no linear form gets twice the time, so that slow advice cannot use up its share.
  const allowedMs = isVital && !pattern.tree ? 2 * EVENT_MS : EVENT_MS;
  if (hasTimeLimit() && effort.limitedMs < allowedMs && !effort.stalled.includes(pattern)) {
    const start = Date.now();
    const limit = Math.min(EVENT_MS, PATTERN_MS + length * PATTERN_MS_PER_CHARACTER);
    const result = withTimeLimit(() => firstMatch(pattern, views, skipPrinted), limit);
    effort.limitedMs += Math.max(0, Date.now() - start - UNCOUNTED_MS);
    if (result) return { found: result.value };
    effort.stalled.push(pattern);
  }
  const budget = { steps: SWEPT_STEPS[isVital ? "vital" : "advice"] - effort.sweptSteps };
  const before = budget.steps;
  const found = firstSwept(pattern, views, skipPrinted, budget);
  effort.sweptSteps += before - budget.steps;
  return { found, isSlow: hasTimeLimit() || found === CUT_SHORT };
}

function firstMatch(pattern: Pattern, views: readonly View[], skipPrinted: boolean): Found | undefined {
  for (const view of views) {
    const regex = regexFor(pattern, view.text);
    const found = firstOutside(view, skipPrinted, (from) => {
      regex.lastIndex = from;
      const match = regex.exec(view.text);
      return match ? { at: match.index, text: match[0], group: match[1] } : undefined;
    });
    if (found) return found;
  }
  return undefined;
}

/** It learns only where a match starts, so the text that it gives is the rest of that line. */
function firstSwept(pattern: Pattern, views: readonly View[], skipPrinted: boolean, budget: { steps: number }): Answer {
  const tree = pattern.tree && parsePattern(widenWords(pattern.source, false));
  for (const view of views) {
    const starts = tree && matchStarts(tree, pattern.flags.replace("g", ""), view.text, budget);
    if (!starts) return CUT_SHORT;
    const found = firstOutside(view, skipPrinted, (from) => {
      const at = starts.indexOf(1, from);
      return at < 0 ? undefined : { at, text: view.text.slice(at, at + LONGEST_SWEPT_EXCERPT).split("\n")[0] ?? "" };
    });
    if (found) return found;
  }
  return undefined;
}

function firstOutside(
  { printed = [] }: View,
  skipPrinted: boolean,
  findFrom: (from: number) => Found | undefined,
): Found | undefined {
  let found = findFrom(0);
  for (const [from, to] of skipPrinted ? printed : []) {
    if (!found || found.at < from) break;
    if (found.at < to) found = findFrom(to);
  }
  return found;
}
