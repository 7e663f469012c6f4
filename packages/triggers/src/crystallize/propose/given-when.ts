import type { DeriveNote } from "./derive-notes.js";
import { answerFor, type Batch, type Choices } from "./proposal.js";

/** Uses the `when` that the caller has for a note, and derives triggers for the other notes. */
export function preferGivenWhen(batch: Batch, choices: Choices, deriverFor: (batch: Batch) => DeriveNote): DeriveNote {
  const derive = deriverFor(batch);
  // A second deriver, used only for `suggestBlock`. Its own lists keep its questions out of the batch.
  const suggestBlock = deriverFor({ ...batch, open: [], leftOut: [] });
  return (note, earlierExamples) => {
    const { name, description, source, hash } = note;
    const body = note.body || description;
    const given = answerFor(choices.examples, name) ? undefined : choices.whenFor?.({ name, description, body });
    if (!given) return derive(note, earlierExamples);
    const { when, fires, silent } = given;
    if ([when].flat().some(({ runs, edits }) => runs ?? edits)) suggestBlock(note);
    const examples = { examples_fire: [...fires], examples_silent: [...silent] };
    return { name, description, events: [], when, inject: "full", ...examples, source, source_hash: hash, body };
  };
}
