import type { Term } from "./tree.js";

const MOST_UNROLLED = 8;

/** An upper bound on the steps that a backtracking search takes in a text of this length. */
export function worstSteps(branches: Term[][] | undefined, length: number): number {
  if (!branches) return Infinity;
  let visits = 0;

  // `rest` is the cost of everything after the term, which is paid again each time that the term backtracks.
  function ofBranches(options: Term[][], rest: number, forward: boolean): number {
    let sum = 0;
    for (const terms of options) {
      const inOrder = forward ? terms : terms.toReversed();
      sum += inOrder.reduceRight(
        (next, term, i) => ofTerm(term, next, forward, forward ? terms[i + 1] : undefined),
        rest,
      );
    }
    return sum;
  }

  function ofTerm(term: Term, rest: number, forward: boolean, following?: Term): number {
    if (++visits > 100_000) return Infinity;
    if (term.type === "group") return ofBranches(term.branches, rest, forward);
    if (term.type === "look") return ofBranches(term.branches, 1, !term.behind) + rest;
    if (term.type !== "repeat") return 1 + rest;
    const { min, max, term: body } = term;
    if (body.type === "char" || body.type === "set") {
      const longest = Math.min(max, length);
      // Spaces before a word can stop in only one place.
      const stopsOnce = body.type === "set" && body.source === "\\s" && startsWithNonSpace(following);
      return longest + (stopsOnce ? longest * widthOf(following) + rest : Math.max(1, longest - min + 1) * rest);
    }
    if (max > MOST_UNROLLED) return Infinity;
    let steps = rest;
    for (let round = 0; round < max && steps < Infinity; round++) steps = ofTerm(body, steps, forward) + rest;
    return steps;
  }

  return (length + 1) * ofBranches(branches, 1, true);
}

function startsWithNonSpace(term: Term | undefined): boolean {
  if (term?.type === "group") return term.branches.every(([first]) => startsWithNonSpace(first));
  return term?.type === "char" && term.char.trim() !== "";
}

function widthOf(term: Term | undefined): number {
  return term?.type === "group" ? term.branches.reduce((sum, [first]) => sum + widthOf(first), 0) : 1;
}
