import { type Experience, readReaction } from "@mem/core/internal/experience";
import { groupBy } from "./statistics.js";

const LEAST_RUNS = 2;
const LONGEST_LINE = 200;
const SAYS_ERROR = /error|exception|fatal|panic|fail|cannot|denied|not found|no such|invalid|unable|missing/i;
/** Lines that any failure has: an exit code, a stack frame, a pointer to a log. */
const BOILERPLATE = /exit(?:ed with)? (?:code|status)|^at |^File "|^Traceback|complete log|^make.*\*\*\*|^\W*$/i;

/** The runs that share the line of an error, the largest group first. `text` is that line in the latest of them. */
export function groupByError(runs: readonly Experience[]): { text: string; runs: Experience[] }[] {
  const lines = new Map(runs.map((run) => [run, errorLine(run)]));
  const lineOf = (run: Experience | undefined): string => (run && lines.get(run)) ?? "";
  return groupBy(runs.filter(lineOf), (run) => withoutParticulars(lineOf(run)))
    .filter((group) => group.length >= LEAST_RUNS)
    .sort((a, b) => b.length - a.length)
    .map((group) => ({ text: lineOf(group.at(-1)), runs: group }));
}

function errorLine({ error, feedback = "" }: Experience): string | undefined {
  const lines = (error ?? (isFaultReport(feedback) ? feedback : ""))
    .split("\n")
    .map((line) =>
      line
        .replace(/\p{Cc}\[[\d;]*m/gu, "")
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim(),
    )
    .filter((line) => !BOILERPLATE.test(line));
  return (lines.find((line) => SAYS_ERROR.test(line)) ?? lines.at(-1))?.slice(0, LONGEST_LINE);
}

function isFaultReport(feedback: string): boolean {
  const reaction = readReaction(feedback);
  return reaction.kind === "complaint" && reaction.form === "fault";
}

/** Paths, quoted names, times and ids differ from one occurrence of an error to the next. A code such as TS2304 does not. */
function withoutParticulars(line: string): string {
  return line.replace(/"[^"]*"|(?<!\w)'[^']*'|\S*[/\\]\S*|\b[\da-f]{7,}\b|\b\d\w*/g, "#").toLowerCase();
}
