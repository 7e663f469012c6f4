import { LONGEST_TITLE } from "../candidates/schemas.js";

const LINK = "; but later: ";
const REASON = /(?:[,;]? (?:because|since)|, (?:so|which)|[:;]| —) /;

/** One title for two lessons that disagree. Their reasons are the first thing to go when it is too long. */
export function bothTitles(earlier: { title: string }, later: { title: string }): string {
  const room = LONGEST_TITLE - LINK.length;
  const first = fit(earlier.title.replace(/\.$/, ""), Math.max(Math.floor(room / 2), room - later.title.length));
  return first + LINK + fit(later.title, room - first.length);
}

function fit(title: string, length: number): string {
  if (title.length <= length) return title;
  const reasonAt = title.search(REASON);
  if (reasonAt >= length / 3 && reasonAt <= length) return title.slice(0, reasonAt);
  const wordEnd = title.lastIndexOf(" ", length - 1);
  return `${wordEnd > 0 ? title.slice(0, wordEnd) : [...title].slice(0, length - 1).join("")}…`;
}
