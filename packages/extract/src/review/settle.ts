import {
  MemError,
  type Memory,
  type MemoryInput,
  type MemoryOperation,
  type MemoryPatch,
  type Question,
} from "@mem/core";
import { isMemoryPath, isTriggerKey, slugOf } from "@mem/core/internal";
import { CANDIDATES_KEY, candidateIdsOf } from "../candidates/history.js";
import { RESOLUTIONS } from "../candidates/near-memories.js";
import type { NearMemory, Resolution } from "../extraction.js";
import { bothTitles } from "./both-titles.js";
import type { Settlement } from "./decisions.js";

/** A settlement, matched with its memory. */
export interface Ruling extends Omit<Settlement, "action" | "memory"> {
  action: Resolution;
  memory: Memory;
  isConflict: boolean;
}

/** Gives a memory as the operations so far leave it, and records the next operation. */
export interface Ledger {
  current(slug: string): Memory | undefined;
  /** Where those operations keep its earlier text, if they do. */
  originalPath(slug: string): string | undefined;
  add(operation: MemoryOperation): Promise<Memory | undefined>;
}

const COEXISTS_KEY = "coexists_with";
const CONTRADICTED = "A linked memory differs; check which applies.";

/** Pairs each settlement with its memory, and lists the conflicts that none of them settles. */
export function matchSettlements(
  settlements: readonly Settlement[],
  nearest: readonly NearMemory[],
  ledger: Ledger,
): { rulings: Ruling[]; unsettled: NearMemory[] } {
  const conflicts = nearest.filter(({ relation }) => relation === "conflict");
  const twin = nearest.filter(({ relation }) => relation === "duplicate" || relation === "near-duplicate").slice(0, 1);
  const rulings = new Map<string, Ruling>();
  for (const { action, memory: named, ...notes } of settlements.toSorted(
    (a, b) => Number(!!a.memory) - Number(!!b.memory),
  )) {
    const slugs = named
      ? [nearest.find(({ path }) => path === named)?.slug ?? slugOf(named)]
      : (conflicts.length > 0 ? conflicts : twin).map(({ slug }) => slug);
    if (slugs.length === 0)
      throw new MemError(
        "invalid_input",
        `"${action}" needs a stored memory, and none is close. Name one, or save it as new.`,
      );
    for (const slug of slugs) {
      const memory = ledger.current(slug);
      if (!memory)
        throw new MemError(
          "memory_not_found",
          `There is no memory "${slug}" to ${action}. \`mem list\` shows the slugs.`,
        );
      const isConflict = conflicts.some((conflict) => conflict.slug === slug);
      rulings.set(slug, { ...notes, action: action === "update" ? "replace" : action, memory, isConflict });
    }
  }
  return { rulings: [...rulings.values()], unsettled: conflicts.filter(({ slug }) => !rulings.has(slug)) };
}

export function conflictQuestion(id: string, title: string, conflicts: readonly Pick<NearMemory, "title">[]): Question {
  const others = conflicts.map((conflict) => `"${conflict.title}"`).join(" and ");
  return { id, message: `"${title}" conflicts with ${others}.`, options: structuredClone(RESOLUTIONS) };
}

/**
 * Records the operations that save a lesson under its rulings, and returns the memory that holds it.
 * The first memory that it replaces or merges with takes it in; any further ones are archived.
 */
export async function settle(
  lesson: MemoryInput,
  rulings: readonly Ruling[],
  ledger: Ledger,
  merged: MemoryPatch = {},
): Promise<Memory | undefined> {
  // A memory file is the team's and has room for every field, so it takes the lesson in before a trigger file does.
  const [host, ...absorbed] = rulings
    .filter(({ action }) => action === "replace" || action === "merge")
    .sort((a, b) => Number(isMemoryPath(b.memory.path)) - Number(isMemoryPath(a.memory.path)));
  const beside = rulings.filter(({ action }) => action === "keep-both");
  const noted = { ...lesson };
  for (const { memory, note, isConflict } of beside) Object.assign(noted, annotation(noted, memory, note, isConflict));
  const kept = rulings.filter(({ action }) => action === "merge").map(({ memory }) => memory);
  // Lists and the index show the title alone, so it must not go on giving only the advice that was contradicted.
  const retitled = host?.action === "merge" && host.isConflict ? { title: bothTitles(host.memory, lesson) } : {};

  const saved = await ledger.add(
    host
      ? {
          action: "update",
          slug: host.memory.slug,
          patch: takeIn(host.memory, noted, kept, { ...retitled, ...merged }),
          keepOriginal: true,
        }
      : { action: "create", input: noted },
  );
  for (const { memory } of absorbed)
    await ledger.add({ action: "update", slug: memory.slug, patch: { type: "archived" } });
  for (const { memory, existingNote, isConflict } of beside) {
    if (saved)
      await ledger.add({
        action: "update",
        slug: memory.slug,
        patch: annotation(memory, saved, existingNote, isConflict),
      });
  }
  return saved;
}

/** Keeping both takes two writes. After a crash between them, this adds the note that the older memory still lacks. */
export async function finishKeepingBoth(
  slug: string,
  settlements: readonly Settlement[],
  ledger: Ledger,
): Promise<void> {
  const holder = ledger.current(slug);
  if (!holder) return;
  for (const partner of partnersOf(holder).flatMap((named) => ledger.current(named) ?? [])) {
    const settlement = settlements.findLast(
      ({ action, memory }) => action === "keep-both" && (!memory || slugOf(memory) === partner.slug),
    );
    if (!settlement || partnersOf(partner).includes(slug)) continue;
    const patch = annotation(partner, holder, settlement.existingNote, holder.description.endsWith(CONTRADICTED));
    await ledger.add({ action: "update", slug: partner.slug, patch });
  }
}

function partnersOf({ fields }: Memory): string[] {
  return [fields[COEXISTS_KEY] ?? []].flat().map(String);
}

/** The memory that already holds a lesson under these rulings, so that giving the same answer twice adds nothing. */
export function alreadySettled(lesson: Memory, rulings: readonly Ruling[], ledger: Ledger): Memory | undefined {
  const holders = rulings.flatMap(({ action, memory }) => {
    if (action === "merge") return memory.body.includes(`## ${lesson.title}\n\n${lesson.body}`) ? memory : [];
    const partners = action === "keep-both" ? partnersOf(memory) : [];
    return partners.flatMap((slug) => ledger.current(slug) ?? []).filter(({ title }) => title === lesson.title);
  });
  return holders[0];
}

function takeIn(host: Memory, lesson: MemoryInput, kept: readonly Memory[], merged: MemoryPatch): MemoryPatch {
  const { type, title, description = title, tags = [], body = description, source = "adhoc" } = lesson;
  const ids = [...candidateIdsOf(host), ...[lesson.fields?.[CANDIDATES_KEY] ?? []].flat()];
  const history = ids.length > 0 ? { [CANDIDATES_KEY]: ids } : {};
  if (kept.length === 0) {
    // These say when the old advice fires or blocks, which is wrong for the advice that replaces it.
    const outdated = Object.keys(host.fields).filter((key) => isTriggerKey(key));
    const fields = { ...Object.fromEntries(outdated.map((key) => [key, undefined])), ...lesson.fields, ...history };
    return { type, title, description, tags: tags.length > 0 ? tags : undefined, body, source, fields };
  }
  const hasTriggers = Object.keys(host.fields).some((key) => isTriggerKey(key));
  const fields = Object.entries(lesson.fields ?? {}).filter(([key]) => !(hasTriggers && isTriggerKey(key)));
  const sections = kept.map((memory) => (memory === host ? memory.body : `## ${memory.title}\n\n${memory.body}`));
  return {
    description: `${kept.map((memory) => sentence(memory.description || memory.title)).join(" ")} Later (${source}): ${sentence(description)}`,
    tags: [...kept.flatMap((memory) => memory.tags), ...tags],
    body: [...sections, `## ${title}\n\n${body}`].join("\n\n"),
    fields: { ...Object.fromEntries(fields), ...history },
    ...merged,
  };
}

/** The note that tells one of two coexisting memories from the other. */
function annotation(
  own: MemoryInput,
  other: Memory,
  note: string | undefined,
  isConflict: boolean,
): Pick<MemoryInput, "description" | "body" | "fields"> {
  const { title, description = title, body = description, source = "adhoc" } = own;
  const when = note
    ? sentence(note)
    : `It was recorded ${source === "adhoc" ? "by hand" : `for ${source}`}; check which of the two fits the case at hand.`;
  const remark = note ? `Applies: ${when}` : isConflict && !description.endsWith(CONTRADICTED) && CONTRADICTED;
  return {
    description: remark ? `${sentence(description || title)} ${remark}` : description,
    body: `${body}\n\n## When this applies\n\n${when} See also [[${other.slug}]]: ${sentence(other.title)}`,
    fields: { ...own.fields, [COEXISTS_KEY]: [...new Set([own.fields?.[COEXISTS_KEY] ?? [], other.slug].flat())] },
  };
}

function sentence(text: string): string {
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}
