import { patternProblem, searchForm } from "./syntax.js";
import { parsePattern, type Term } from "./tree.js";

/** What every match holds: a literal, all of several things, or any one of them. `{ all: [] }` promises nothing. */
export type RequiredText = string | { all: RequiredText[] } | { any: RequiredText[] };

/** The literals that a text must hold for this pattern to match in it. */
export function requiredLiterals(pattern: string): RequiredText {
  if (patternProblem(pattern)) return { any: [] };
  const branches = parsePattern(searchForm(pattern));
  return branches ? ofBranches(branches) : { all: [] };
}

function ofBranches(branches: Term[][]): RequiredText {
  return { any: branches.map(ofSequence) };
}

function ofSequence(terms: Term[]): RequiredText {
  const all: RequiredText[] = [];
  let run = "";
  for (const term of terms) {
    if (term.type === "char") run += term.char;
    // What takes up no text leaves the characters around it adjacent.
    else if (term.type !== "anchor" && term.type !== "look") {
      if (run !== "") all.push(run);
      run = "";
      if (term.type === "group") all.push(ofBranches(term.branches));
      else if (term.type === "repeat" && term.min > 0) all.push(ofSequence([term.term]));
    }
  }
  return { all: run === "" ? all : [...all, run] };
}
