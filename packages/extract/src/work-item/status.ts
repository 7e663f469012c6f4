import { parseUtcTimestamp } from "@mem/core/internal";

const SUCCESS =
  /^(?:completed?|done|success(?:ful)?|succeeded|finished|passed|implemented|implementation complete|merged|shipped)(?: |$)/;
const HEDGE = /\b(?:not|partial(?:ly)?|pending|failed|false|except|with (?:errors|failures))\b/;

/** Whether a status such as `complete`, `Done` or `✅ Completed with exceptions` says that the work finished. */
export function isSuccess(status: string | undefined): boolean {
  const words = (status ?? "")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
  return SUCCESS.test(words) && !HEDGE.test(words.split(" ").slice(0, 3).join(" "));
}

/** The value of a `Label: value` line in any Markdown dress, or the line under a `## Label` heading. */
export function labelledValue(text: string, label: string): string | undefined {
  const inline = new RegExp(String.raw`^[-*>#| \t]{0,12}${label}[* \t]{0,4}[:|][* \t]{0,4}(\S.*)`, "im").exec(text);
  const underHeading = new RegExp(String.raw`^#{1,6} ${label}[ \t]{0,9}\n\s{0,99}(\S.*)`, "im").exec(text);
  const [first] = [inline, underHeading].filter((match) => match !== null).sort((a, b) => a.index - b.index);
  return first?.[1]
    ?.slice(0, 200)
    .replace(/["'*`|]/g, "")
    .trim();
}

/** Task boxes outside code blocks. Kiro marks an optional task `- [ ]*`. */
export function countTasks(text: string): { done: number; open: number } {
  const count = { done: 0, open: 0 };
  let inCode = false;
  for (const line of text.split("\n")) {
    if (/^\s*(?:```|~~~)/.test(line)) inCode = !inCode;
    const [, mark, optional] = (inCode ? null : /^\s*(?:[-*+]|\d+[.)])\s+\[([ xX~-])\](\\?\*(?!\*))?/.exec(line)) ?? [];
    if (mark === "x" || mark === "X") count.done++;
    else if (mark !== undefined && !optional) count.open++;
  }
  return count;
}

/** A time in any of the spellings that state files use. Without a zone it is taken as UTC. */
export function parseTime(spelling: string | undefined): Date | undefined {
  const moment = spelling && parseUtcTimestamp(spelling);
  return moment ? new Date(moment) : undefined;
}
