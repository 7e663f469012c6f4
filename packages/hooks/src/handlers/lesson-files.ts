import type { Memory, MemoryInput, MemoryOperation } from "@mem/core";
import { shortHash, slugify } from "@mem/core/internal";
import type { WatchedLesson } from "@mem/learn/internal";
import type { LearnedLesson } from "../state/session.js";
import { type LearnedField, learnedOf, PERSONAL_PREFIX, type PersonalFolderName } from "./personal-lessons.js";

export interface LessonFile {
  folder: PersonalFolderName;
  memory: Memory;
}

/** What brings the files in line with the lessons. */
export interface FilePlan {
  operations: Record<PersonalFolderName, MemoryOperation[]>;
  /** The keys of each file that there will be, by its slug. */
  filed: Record<string, string[]>;
  /** The lessons that are new, or whose evidence or status changed. */
  learned: LearnedLesson[];
}

const MOST_EVIDENCE = 100;

export function planFiles(lessons: readonly WatchedLesson[], files: readonly LessonFile[], now: Date): FilePlan {
  const plan: FilePlan = { operations: { lessons: [], inbox: [] }, filed: {}, learned: [] };
  const unclaimed = new Set(files);
  for (const lesson of lessons) {
    const matching = [...unclaimed].filter(({ memory }) =>
      learnedOf(memory).keys.some((key) => lesson.keys.includes(key)),
    );
    const file = matching.find(({ memory }) => isTouched(memory)) ?? matching[0];
    if (file) unclaimed.delete(file);
    if (file || lesson.status !== "retired") planFile(plan, lesson, file, now);
  }
  for (const { folder, memory } of unclaimed) {
    const { keys, kind } = learnedOf(memory);
    // Old history is dropped. Keep the file anyway if a person edited it or it came from their correction.
    if (isTouched(memory) || (kind === "correction" && folder === "lessons")) plan.filed[memory.slug] = keys;
    else plan.operations[folder].push({ action: "forget", slug: memory.slug });
  }
  return plan;
}

function planFile(plan: FilePlan, lesson: WatchedLesson, file: LessonFile | undefined, now: Date): void {
  const old = file?.memory;
  const isOthers = old !== undefined && isTouched(old);
  const isRetired = lesson.status === "retired";
  const staysPut = file && (isOthers || isRetired || (file.folder === "lessons" && !lesson.reason));
  const folder = staysPut ? file.folder : lesson.status === "proposed" ? "inbox" : "lessons";
  const slug = old?.slug ?? slugFor(lesson.title, lesson.keys);
  if (isRetired && folder === "inbox") return void plan.operations.inbox.push({ action: "forget", slug });

  const input = toInput(lesson, old, now);
  const learned = input.fields.learned;
  const { title, description, body, fields } = isOthers
    ? { ...old, fields: { evidence: input.fields.evidence, learned: { ...learned, ...ownParts(old) } } }
    : input;
  const type = isRetired ? "archived" : "learning";
  const operations = plan.operations[folder];
  if (file?.folder === folder) {
    // The briefing ranks by strength, so a lesson seen in more conversations comes earlier.
    const patch = { type, title, description, body, fields, strength: lesson.conversations } as const;
    const isSame = (key: string): boolean => sameJson(old?.fields[key], (fields as Memory["fields"])[key]);
    if (old?.type !== type || !Object.keys(fields).every(isSame)) operations.push({ action: "update", slug, patch });
  } else {
    operations.push({ action: "create", input: { ...input, slug } });
    if (lesson.conversations > 1)
      operations.push({ action: "update", slug, patch: { strength: lesson.conversations } });
    if (file) plan.operations[file.folder].push({ action: "forget", slug });
  }
  plan.filed[slug] = learned.keys;
  if (
    file?.folder !== folder ||
    old?.type !== type ||
    old.title !== title ||
    !sameJson(old.fields.evidence, fields.evidence)
  )
    plan.learned.push({ slug, title, status: isRetired ? "retired" : folder === "inbox" ? "proposed" : "active" });
}

function toInput(
  lesson: WatchedLesson,
  old: Memory | undefined,
  now: Date,
): Required<Pick<MemoryInput, "type" | "title" | "description" | "body" | "source">> & {
  fields: { when?: unknown; evidence: unknown; learned: LearnedField };
} {
  const { kind, about, conversations, reason, watch, title, description } = lesson;
  const when = lesson.when.length > 0 ? lesson.when : undefined;
  const before = old && learnedOf(old);
  const learned: LearnedField = {
    ...{ kind, about, conversations, reason, watch },
    keys: [...new Set([...(before?.keys ?? []), ...lesson.keys])],
    since: before?.since ?? now.toISOString(),
    wording: wordingOf({ title, description, body: description, fields: { when } }),
  };
  const evidence = lesson.evidence.slice(-MOST_EVIDENCE).map(({ conversation, id }) => ({ conversation, id }));
  const fields = { when, evidence, learned: JSON.parse(JSON.stringify(learned)) };
  return { type: "learning", title, description, body: description, source: "learned", fields };
}

export function slugFor(title: string, [key = ""]: readonly string[]): string {
  return `${PERSONAL_PREFIX}${slugify(title, 40) || "lesson"}-${key.slice(-3)}`;
}

/** Whether a person or an agent has had a hand in it. */
function isTouched(memory: Memory): boolean {
  const { kept, wording } = learnedOf(memory);
  return kept === true || wording !== wordingOf(memory);
}

function ownParts(memory: Memory): Partial<LearnedField> {
  const { kept, reason } = learnedOf(memory);
  return { wording: undefined, kept, reason };
}

function wordingOf({
  title,
  description,
  body,
  fields,
}: Pick<Memory, "title" | "description" | "body" | "fields">): string {
  return shortHash(JSON.stringify([title, description, body.trim(), fields.when, fields.enforce]));
}

function sameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
