import { tokenize } from "@mem/core/text";
import type { Lesson } from "@mem/extract";
import { deriveTriggers } from "@mem/triggers/crystallize";

/** Where a lesson was learnt, which says nothing of when it applies. */
const PROVENANCE = / From the work on ".*"\.$/;
const FEWEST_LESSONS_ON_A_TOPIC = 3;
const TOPIC_SHARE = 0.4;

/** The front matter that makes a lesson fire next time, when it is specific enough. It only ever advises. */
export function triggersFor(lesson: Lesson, siblings: readonly Lesson[] = []): Record<string, unknown> | undefined {
  // An idea is untried, so there is no mistake to head off.
  if (lesson.type === "idea") return undefined;
  // The reason in a title tells a story, whose words should weigh no more than the body's.
  const note = { description: lesson.title.replace(/,? because .*/, ""), body: bodyOf(lesson) || lesson.title };
  const apart = deriveTriggers({ ...note, ignoreWords: topicWords(lesson, siblings) });
  const derived = apart.status === "derived" ? apart : deriveTriggers(note);
  if (derived.status !== "derived") return undefined;
  // Without its event, a tool spec would never fire.
  const { trigger_pretool: _idle, ...promptOnly } = derived.fields;
  return derived.fields.events.includes("PreToolUse") ? { ...derived.fields } : promptOnly;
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
