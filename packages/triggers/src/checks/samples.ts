import { patternProblem, searchForm } from "../patterns/syntax.js";
import { parsePattern, type Term } from "../patterns/tree.js";

const MOST_SAMPLES = 64;
const LONGEST_SAMPLE = 400;
const STAND_INS = [..." a0x-_/.A!"];

/** The structure of a pattern, or `undefined` when it is invalid or too unusual. */
function treeOf(pattern: string): Term[][] | undefined {
  return patternProblem(pattern) ? undefined : parsePattern(searchForm(pattern));
}

/** Short texts that a pattern is meant to match, one for each alternative: `\b(a|b)\b` gives `a` and `b`. */
export function samplesOf(pattern: string): string[] {
  return [...new Set(treeOf(pattern)?.flatMap(samplesOfTerms))].slice(0, MOST_SAMPLES);
}

export function samplesOfTerms(terms: readonly Term[]): string[] {
  let heads = [""];
  for (const term of terms) {
    const tails = samplesOfTerm(term).slice(0, MOST_SAMPLES);
    heads = heads.flatMap((head) => tails.map((tail) => (head + tail).slice(0, LONGEST_SAMPLE))).slice(0, MOST_SAMPLES);
  }
  return heads;
}

function samplesOfTerm(term: Term): string[] {
  switch (term.type) {
    case "char":
      return [term.char];
    case "set":
      return [term.source === "." || term.source === "\\s" ? " " : memberOf(term.source)];
    case "group":
      return term.branches.flatMap(samplesOfTerms);
    case "repeat": {
      // A gap such as `.*` usually stands between two words.
      const times = term.term.type === "set" && term.max > 1 ? Math.max(1, term.min) : term.min;
      return times === 0 ? [""] : samplesOfTerm(term.term).map((text) => text.repeat(Math.min(times, LONGEST_SAMPLE)));
    }
    default:
      return [""];
  }
}

function memberOf(set: string): string {
  const regex = new RegExp(set, "i");
  return [...STAND_INS, ...set].find((char) => regex.test(char)) ?? "";
}
