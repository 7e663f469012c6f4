import type { Evidence } from "../../work-file.js";
import { hasRole } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import { isJoined, type Reading } from "../weigh/reading.js";

const MOST_LINES = 8;
const ENOUGH_LINES = 5;
const LONGEST_QUOTE = 600;

/** The lines of the sentences that carry the lesson, as many as stand close together. */
export function evidenceOf({ passage, core }: Reading, lines: readonly string[]): Evidence {
  // A line break inside a link's address is not counted, so a sentence can seem to stand a little early.
  const first = core.find(({ from }) => lines[from - 1]?.trim()) ?? { from: passage.line, to: passage.line };
  const from = passage.lead && first.from - passage.line <= 2 ? passage.line : first.from;
  const last = core.findLast((sentence) => sentence.to - from < ENOUGH_LINES) ?? first;
  const to = Math.max(from, Math.min(last.to, from + MOST_LINES - 1));
  const text = lines.slice(from - 1, to).join("\n");
  return { file: passage.source.path, from, to, quote: text.trim().slice(0, LONGEST_QUOTE) };
}

/** Says what was found about this lesson, and nothing that was not. */
export function rationaleOf(main: Reading, files: number): string {
  const { passage, text } = main;
  const joined = isJoined(passage);
  const name = passage.source.path.split("/").at(-1);
  const heading = passage.sectionName.split(": ")[0]?.slice(0, 60);
  const findings = [
    joined && hasRole(passage, "fix") && "pairs a problem with its remedy",
    joined && !hasRole(passage, "fix") && "gives the reason for a choice",
    !joined && (hasCue(text, "cause") || hasRole(passage, "cause")) && "links a cause to its effect",
    !joined && hasCue(text, "failure") && "names a way to fail",
    hasCue(text, "rule") && "states a rule",
    hasCue(text, "measurement") && "gives figures",
    files > 1 && `recurs in ${files} files`,
  ].filter((finding) => finding !== false);
  const list = findings.join(", ").replace(/, (?!.*, )/, " and ");
  return `Recorded ${heading ? `under "${heading}" ` : ""}in ${name}.${list && ` It ${list}.`}`;
}
