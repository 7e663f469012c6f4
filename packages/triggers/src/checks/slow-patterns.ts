import { worstSteps } from "../patterns/cost.js";
import { compilePattern, regexFor } from "../patterns/search.js";
import { hasTimeLimit, withTimeLimit } from "../patterns/time-limit.js";
import type { Term } from "../patterns/tree.js";
import { samplesOfTerms } from "./samples.js";

/** A repeated piece of text on which a pattern did not finish. */
export interface Stall {
  repeated: string;
  length: number;
}

export const SHORT_TEXT = 100;
const LONG_TEXT = 2000;
const SUSPICIOUS_STEPS = 1e9;
const LIMIT_MS = 100;
const MOST_TRIES = 24;

/** Tries a pattern whose structure looks costly on texts made to trip it, so that only real stalls are reported. */
export function findStall(pattern: string): Stall | undefined {
  const compiled = compilePattern(pattern, "m");
  if (!compiled || !hasTimeLimit()) return undefined;
  const { tree } = compiled;
  const lengths = [SHORT_TEXT, LONG_TEXT].filter((length) => worstSteps(tree, length) > SUSPICIOUS_STEPS);
  if (lengths.length === 0) return undefined;
  const pumps = tree ? [...pumpsOf(tree, "")] : [..."a0 "].map((repeated) => ({ start: "", repeated }));
  for (const length of lengths) {
    for (const { start, repeated } of pumps.filter((pump) => pump.repeated !== "").slice(0, MOST_TRIES)) {
      const text = `${start}${repeated.repeat(Math.ceil(length / repeated.length))}\0`;
      if (!withTimeLimit(() => text.search(regexFor(compiled, text)), LIMIT_MS)) return { repeated, length };
    }
  }
  return undefined;
}

/** For each loop: text that leads up to it, and text to repeat there. */
function* pumpsOf(branches: Term[][], before: string): Generator<{ start: string; repeated: string }> {
  for (const terms of branches) {
    let start = before;
    for (const term of terms) {
      const inner = term.type === "repeat" ? term.term : term;
      if (term.type === "repeat" && term.max > 1) {
        for (const repeated of samplesOfTerms([inner]).slice(0, 2)) yield { start, repeated };
        yield { start: "", repeated: start };
      }
      if (inner.type === "group" || inner.type === "look") yield* pumpsOf(inner.branches, start);
      start = (start + (samplesOfTerms([term])[0] ?? "")).slice(-SHORT_TEXT);
    }
  }
}
