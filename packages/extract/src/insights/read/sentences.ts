import { oneLine } from "@mem/core/internal";
import { isReport } from "../english/grammar.js";
import { maskAsides } from "../english/mask.js";
import { hasCue } from "../weigh/cues.js";
import type { Row } from "./blocks.js";
import { type Role, roleOf, splitLabel } from "./labels.js";
import type { Sentence } from "./passage.js";

const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|etc|approx|cf)|^\s{0,3}\d{1,2})[.!?]\s+(?![a-z]+[ ,](?<!\b(?:npm|pnpm|git|npx) ))|\s(?:→|->)\s(?=A:|Mitigation:)/g;
const FIX_OPENING =
  /^(?:(?:Fixed|Resolved|Solved|Addressed|Mitigated|Worked around)(?: (?:it|this))? (?:by|with)|The (?:fix|solution|workaround) (?:is|was))\b/;
const REPAIR = /^(?:We )?(?:added|switched|replaced|used|moved|changed|removed|pinned|wrapped|made|patched|rewrote) /i;
const CAUSE_OPENING = /^(?:The )?(?:root )?cause (?:is|was)\b/i;
const FIGURE = /^[~<≈]?\$?\d[\d,.]*\s?\S{0,8}$/;

/** The sentences of a block, with their lines. A label such as `Mitigation:` changes the role from there on. */
export function sentencesOf(text: string, line: number, firstRole: Role, listed = false): Sentence[] {
  const ends = [...maskAsides(text).matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  const sentences: Sentence[] = [];
  let role = firstRole;
  let start = 0;
  let at = line;
  for (const end of [...ends, text.length]) {
    const raw = text.slice(start, end);
    const labelled = splitLabel(raw.replace(/^(?:→|->) /, ""));
    const words = oneLine(labelled.rest.replace(/\s(?:→|->)\s+$/, ""));
    role =
      labelled.role ??
      (FIX_OPENING.test(words) || repairs(words, sentences) ? "fix" : CAUSE_OPENING.test(words) ? "cause" : role);
    const from = at + lineBreaks(raw) - lineBreaks(raw.trimStart());
    if (words)
      sentences.push({ role, text: words, from, to: at + lineBreaks(raw.trimEnd()), listed: listed && start === 0 });
    at += lineBreaks(raw);
    start = end;
  }
  return sentences;
}

/** "X broke. Switched to Y." is an issue and its fix, though neither is labelled. */
function repairs(words: string, earlier: readonly Sentence[]): boolean {
  const [first] = earlier;
  if (!first || !REPAIR.test(words) || isReport(first.text) || hasCue(words, "backfire")) return false;
  return (
    first.role === "problem" ||
    earlier.some(({ role, text }) => role === "statement" && (hasCue(text, "failure") || hasCue(text, "origin")))
  );
}

/** A row's columns play the roles that their headers name. Short cells are ids, ratings or names. */
export function sentencesOfRow({ line, cells }: Row): Sentence[] {
  const sentences = cells.flatMap(({ header, text }) => {
    const role = roleOf(header);
    return text.split(" ").length < (role ? 3 : 7) ? [] : sentencesOf(text, line, role ?? "statement");
  });
  return sentences.filter(({ role }) => role !== "aside");
}

/** A row of a before-and-after table, as a sentence. */
export function measurementOf({ line, cells }: Row): Sentence | undefined {
  const figure = (header: RegExp): string | undefined =>
    cells.find((cell) => header.test(cell.header) && FIGURE.test(cell.text))?.text;
  const [name, before, after] = [
    cells[0]?.text,
    figure(/^(?:before|baseline|old)\b/i),
    figure(/^(?:after|new|now)\b/i),
  ];
  if (!name || !before || !after || before === after) return undefined;
  return { role: "statement", text: `${name} went from ${before} to ${after}.`, from: line, to: line, listed: false };
}

function lineBreaks(text: string): number {
  return text.split("\n").length - 1;
}
