import { worstSteps } from "./cost.js";
import { needsUnicode, patternProblem, searchForm, widenWords } from "./syntax.js";
import { withTimeLimit } from "./time-limit.js";
import { parsePattern, type Term } from "./tree.js";

/** One form of what a pattern is searched in. */
export interface View {
  text: string;
  /** Ascending `[from, to)` ranges of shell text that is only printed or recorded. */
  printed?: readonly (readonly [number, number])[];
  /** Whether it is only a piece of another view, without what came before and after. */
  isExcerpt?: boolean;
  /** Whether the commands in it have views of their own. */
  hasParts?: boolean;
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
}

/** A search that is sure to end within a few milliseconds is spared the time limit, which costs a thread. */
const SAFE_STEPS = 4e6;
const SAFE_STEPS_PER_EVENT = 2e8;
const PATTERN_MS = 100;
const PATTERN_MS_PER_CHARACTER = 50e-6;
const EVENT_MS = 1500;
/** What any search may take, so that a large store of quick patterns never uses up the event's time. */
const UNCOUNTED_MS = 2;

export const CUT_SHORT = Symbol("cut short");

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

/** The first match in any view, in bounded time. */
export function search(
  pattern: Pattern,
  views: readonly View[],
  skipPrinted: boolean,
  effort: Effort,
): RegExpExecArray | undefined | typeof CUT_SHORT {
  let [steps, length] = [0, 0];
  for (const { text } of views) {
    const bits = 32 - Math.clz32(text.length);
    pattern.steps[bits] ??= worstSteps(pattern.tree, 2 ** bits);
    steps += pattern.steps[bits];
    length += text.length;
  }
  if (steps <= SAFE_STEPS && effort.steps <= SAFE_STEPS_PER_EVENT) {
    effort.steps += steps;
    try {
      return firstMatch(pattern, views, skipPrinted);
    } catch {
      // The engine compiles on first use, and can find the pattern too large only then.
      return CUT_SHORT;
    }
  }
  if (effort.limitedMs >= EVENT_MS) return CUT_SHORT;
  const start = Date.now();
  const limit = Math.min(EVENT_MS, PATTERN_MS + length * PATTERN_MS_PER_CHARACTER);
  const result = withTimeLimit(() => firstMatch(pattern, views, skipPrinted), limit);
  effort.limitedMs += Math.max(0, Date.now() - start - UNCOUNTED_MS);
  return result ? result.value : CUT_SHORT;
}

function firstMatch(pattern: Pattern, views: readonly View[], skipPrinted: boolean): RegExpExecArray | undefined {
  for (const { text, printed } of views) {
    const regex = regexFor(pattern, text);
    regex.lastIndex = 0;
    let found = regex.exec(text);
    if (skipPrinted && printed) {
      for (const [from, to] of printed) {
        if (!found || found.index < from) break;
        if (found.index >= to) continue;
        regex.lastIndex = to;
        found = regex.exec(text);
      }
    }
    if (found) return found;
  }
  return undefined;
}
