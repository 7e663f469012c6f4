import { tokenize } from "@mem/core/text";
import type { Extraction, Lesson } from "@mem/extract";
import { deriveTriggers } from "@mem/triggers/crystallize";

/** Where a lesson was learnt, which says nothing of when it applies. */
const PROVENANCE = / From the work on ".*"\.$/;
const FEWEST_LESSONS_ON_A_TOPIC = 3;
const TOPIC_SHARE = 0.4;

/** The front matter that makes a lesson fire next time, when it is specific enough. It only ever advises. */
export function triggersFor(lesson: Lesson, extraction: Extraction): Record<string, unknown> | undefined {
  // An idea is untried, so there is no mistake to head off.
  if (lesson.type === "idea") return undefined;
  const note = { description: lesson.title, body: bodyOf(lesson) };
  const apart = deriveTriggers({ ...note, ignoreWords: topicWords(lesson, extraction.candidates) });
  const derived = apart.status === "derived" ? apart : deriveTriggers(note);
  return derived.status === "derived" ? { ...derived.fields } : undefined;
}

function bodyOf({ description = "" }: Lesson): string {
  return description.replace(PROVENANCE, "");
}

/** The lesson's words that many lessons of the same work share. One of them in a prompt would fire them all. */
function topicWords(lesson: Lesson, siblings: readonly Lesson[]): string[] {
  const textOf = (each: Lesson): string => `${each.title} ${bodyOf(each)}`;
  const vocabularies = siblings.map((sibling) => new Set(tokenize(textOf(sibling))));
  const fewest = Math.max(FEWEST_LESSONS_ON_A_TOPIC, siblings.length * TOPIC_SHARE);
  return [...new Set(textOf(lesson).match(/[\p{L}\p{N}]+/gu))].filter((word) => {
    const term = tokenize(word)[0] ?? "";
    return vocabularies.filter((terms) => terms.has(term)).length >= fewest;
  });
}
