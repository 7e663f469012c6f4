import { parseExample } from "../../checks/examples.js";
import { refreshPart } from "../cluster/merge.js";
import { deriveTriggers, SAMPLE_PROMPT } from "../derive/derive-triggers.js";
import { splitWords } from "../derive/words.js";
import { type ManifestMemory, sourcesOf } from "../manifest/manifest.js";
import type { Note } from "../sources/collect-notes.js";
import { answerFor, type Batch, type Choices } from "./proposal.js";

/** Turns a note into a memory, or adds the request for example phrases to the batch. */
export type DeriveNote = (note: Note, earlierExamples?: readonly string[]) => ManifestMemory | undefined;

const FEWEST_NOTES_FOR_A_HABIT = 5;
const HABIT_SHARE = 0.3;
const DERIVED_FIELDS = /^(?:events|trigger_prompt|trigger_pretool(?:_content(?:_not)?)?|examples_(?:fire|silent))$/;

export function createNoteDeriver(batch: Batch, choices: Choices, repo: string, notes: readonly Note[]): DeriveNote {
  const habits = habitualWords(notes);
  return (note, earlierExamples) => {
    const { name, description, source, hash } = note;
    const body = note.body || description;
    const subject = new Set(splitWords(description).map(({ text }) => text));
    const ignoreWords = [repo, ...habits.filter((word) => !subject.has(word))];
    const examples = answerFor(choices.examples, name) ?? earlierExamples;
    const derivation = deriveTriggers({ name, description, body, examples, ignoreWords });
    if (derivation.status === "needs_user_input") {
      batch.open.push({ question: { ...derivation.question, id: "examples" }, name });
      batch.leftOut.push({ name, reason: "nothing in it is specific enough to trigger on; it needs example phrases" });
      return undefined;
    }
    if (derivation.suggestBlock) batch.suggestBlock.push(name);
    return { name, description, ...derivation.fields, trigger_session: false, source, source_hash: hash, body };
  };
}

/** The memory brought up to date with its changed notes, or `undefined` when none of them changed. */
export function rederive(
  memory: ManifestMemory,
  noteAt: (source: string) => Note | undefined,
  derive: DeriveNote,
): ManifestMemory | undefined {
  const ownPrompts = (memory.examples_fire ?? []).filter(
    (example) => !example.startsWith(SAMPLE_PROMPT) && parseExample(example).prompt !== undefined,
  );
  let updated: ManifestMemory | undefined;
  for (const { source, hash } of sourcesOf(memory)) {
    const note = noteAt(source);
    const part = note && note.hash !== hash.toLowerCase() ? derive(note, ownPrompts) : undefined;
    if (!part) continue;
    const handSet = Object.entries(memory).filter(([key]) => !DERIVED_FIELDS.test(key));
    updated = memory.merged_sources
      ? refreshPart(updated ?? memory, part)
      : {
          ...Object.fromEntries(handSet),
          ...part,
          name: memory.name,
          trigger_session: memory.trigger_session ?? false,
        };
  }
  if (!updated) return undefined;
  // Someone approved exactly what this memory blocks, so only its text follows the note.
  const { description, body, source_hash, merged_sources } = updated;
  if (memory.enforce === "block") return { ...memory, description, body, source_hash, merged_sources };
  const handAdded = memory.events.filter((event) => event === "SessionStart" || event === "PostToolUse");
  return { ...updated, events: [...new Set([...updated.events, ...handAdded])] };
}

/** Words that many notes use, such as the names of the user and the product, say little about any one of them. */
function habitualWords(notes: readonly Note[]): string[] {
  const counts = new Map<string, number>();
  for (const { body } of notes) {
    for (const word of new Set(splitWords(body.slice(0, 5000)).map(({ text }) => text))) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  const least = Math.max(FEWEST_NOTES_FOR_A_HABIT, notes.length * HABIT_SHARE);
  return [...counts].filter(([, count]) => count >= least).map(([word]) => word);
}
