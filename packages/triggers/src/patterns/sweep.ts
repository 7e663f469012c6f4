import type { Term } from "./tree.js";

// A search that never backtracks, for patterns on which JavaScript's own is too slow. RE2 would not do: it has no
// lookahead, which `\b` as we widen it and many rules rely on.

/** A place in a pattern. It takes one character, or tests the position, or only leads on. */
interface State {
  takes?: (code: number) => boolean;
  holds?: (at: number) => boolean;
  next: State[];
  /** One bit for each position that a fork was reached at. Reaching it there again can find nothing new. */
  seen?: Uint8Array;
}

/** The steps that are left. A search that uses them up gives no answer. */
export interface Budget {
  steps: number;
}

const STATE_COST = 500;
const MOST_STATES = 20_000;

/** For each position of the text, 1 if a match starts there. `undefined` when the budget runs out. */
export function matchStarts(branches: Term[][], flags: string, text: string, budget: Budget): Uint8Array | undefined {
  const looks = new Map<Term, Uint8Array>();
  let stateCount = 0;

  function tester(source: string): (code: number) => boolean {
    const regex = new RegExp(source, flags);
    const known: boolean[] = [];
    return (code) => {
      known[code] ??= regex.test(String.fromCharCode(code));
      return known[code];
    };
  }

  function ofBranches(options: Term[][], then: State, step: number): State {
    const inTurn = (terms: Term[]): State =>
      (step > 0 ? terms.toReversed() : terms).reduce((next, term) => ofTerm(term, next, step), then);
    return { next: options.map(inTurn) };
  }

  function ofTerm(term: Term, then: State, step: number): State {
    budget.steps = ++stateCount > MOST_STATES ? -1 : budget.steps - STATE_COST;
    if (budget.steps < 0) return then;
    const next = [then];
    if (term.type === "set") return { takes: tester(term.source), next };
    if (term.type === "char")
      return { takes: tester(`\\u${term.char.charCodeAt(0).toString(16).padStart(4, "0")}`), next };
    if (term.type === "group") return ofBranches(term.branches, then, step);
    if (term.type === "anchor") {
      const regex = new RegExp(term.source, `${flags}y`);
      return { holds: (at) => Object.assign(regex, { lastIndex: at }).test(text), next };
    }
    if (term.type === "look") {
      const marks = looks.get(term) ?? sweep(term.branches, term.behind ? 1 : -1);
      looks.set(term, marks);
      return { holds: (at) => (marks[at] === 1) !== term.negated, next };
    }
    let state: State = term.max === Infinity ? { next } : then;
    if (term.max === Infinity) next.push(ofTerm(term.term, state, step));
    for (let round = term.max === Infinity ? term.min : term.max; round > 0 && budget.steps >= 0; round--) {
      state = ofTerm(term.term, state, step);
      if (round > term.min) state = { next: [then, state] };
    }
    return state;
  }

  /** Sets out from every position, forward or backward, and marks those at which the pattern is through. */
  function sweep(options: Term[][], step: number): Uint8Array {
    const end: State = { next: [] };
    const start = ofBranches(options, end, step);
    const marks = new Uint8Array(text.length + 1);
    const states: State[] = [];
    const places: number[] = [];
    for (let from = 0; from <= text.length && budget.steps >= 0; from++) {
      states.push(start);
      places.push(from);
      for (let state = states.pop(); state && budget.steps-- >= 0; state = states.pop()) {
        let at = places.pop() as number;
        if (state === end) marks[at] = 1;
        else if (state.takes) {
          const index = step > 0 ? at : at - 1;
          if (index < 0 || index >= text.length || !state.takes(text.charCodeAt(index))) continue;
          at += step;
        } else if (state.holds ? !state.holds(at) : state.next.length > 1 && wasSeen(state, at)) continue;
        for (const next of state.next) {
          states.push(next);
          places.push(at);
        }
      }
    }
    return marks;
  }

  function wasSeen(fork: State, at: number): boolean {
    fork.seen ??= new Uint8Array((text.length >> 3) + 1);
    const byte = fork.seen[at >> 3] as number;
    fork.seen[at >> 3] = byte | (1 << (at & 7));
    return byte === fork.seen[at >> 3];
  }

  const starts = sweep(branches, -1);
  return budget.steps < 0 ? undefined : starts;
}
