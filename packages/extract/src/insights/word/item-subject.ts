import { capitalize } from "../english/grammar.js";
import { codeSpans } from "../english/mask.js";
import { type Passage, type Source, textOf } from "../read/passage.js";

const DOCUMENT_WORDS =
  /^(?:(?:technical|architecture|track|epic|phase|plan|story|spec(?:ification)?|feature|implementation|execution|research|design|requirements|review|report|retrospective|assessment|proposal|tasks?|document|decisions|summary|context|validation|work|log|notes|lessons|learned|and|for|&|[\d.-]+)(?:\s*[:—–-]\s+|\s+(?=.*[:—–]|$)|$))+|\s+(?:[—–-] )?(?:summary|research|context|retrospective|plan|design|specification)$/gi;

/** What the work was about, from a file's title, or else from the title that most files share. */
export function createSubjectFinder(passages: readonly Passage[]): (source: Source) => string {
  const counts = new Map<string, number>();
  for (const source of new Set(passages.map(({ source }) => source))) {
    const subject = subjectOf(source);
    if (subject) counts.set(subject, (counts.get(subject) ?? 0) + 1);
  }
  const [common = ""] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const code = common ? "" : sharedCode(passages);
  return (source) => subjectOf(source) || common || folderName(source) || code;
}

/** In an item with no titles, the code that the opening passages of most files name. */
function sharedCode(passages: readonly Passage[]): string {
  const openings = new Map<Source, string>();
  for (const passage of passages) if (!openings.has(passage.source)) openings.set(passage.source, textOf(passage));
  const texts = [...openings.values()].slice(0, 20);
  const names = texts.flatMap((text) => codeSpans(text).slice(0, 1)).filter((name) => name.length <= 40);
  const name = names.find((code) => texts.filter((text) => text.includes(code)).length > 1);
  return name ? `\`${name}\`` : "";
}

/** "2026-01-05-fix-login-loop/design.md" gives "Fix login loop". */
function folderName({ path }: Source): string {
  const words = (path.split("/").at(-2) ?? "").split(/[-_ ]/).filter((word) => /^[a-z]+$/i.test(word));
  return words.length > 2 ? capitalize(words.join(" ")) : "";
}

function subjectOf({ title }: Source): string {
  if (title.length > 160) return "";
  const subject = title
    .replace(/ [—–-] (?:requirements|design|research|tasks)\b.*/i, "")
    .replace(DOCUMENT_WORDS, "")
    .replace(/ \([^()]*\)$| [—–-] .*/, "")
    .trim();
  return subject.length > 60 ||
    /^[a-z]+$/.test(subject) ||
    /^(?:(?:technical|tasks|research|design|requirements|implementation|decisions|document|plan|work|log|&)\s*)*$/i.test(
      subject,
    )
    ? ""
    : subject;
}
