import { createInMemoryStorage, createMemoryStore, type Diagnostic, type When } from "@mem/core";
import type { Candidate, Extraction, Lesson } from "@mem/extract";
import { createTriggerMemory } from "@mem/triggers";
import { testExamples } from "@mem/triggers/internal";
import { triggersFor } from "../memories/derive-triggers.js";
import { describeArrival, toEntry } from "../memories/entry.js";
import { EVERYDAY } from "../model/ask-about-notes.js";

/** The trigger fields that a candidate is saved with, unless a decision gives others. */
export function proposedTriggers(lesson: Lesson & { when?: When }): Record<string, unknown> | undefined {
  return lesson.when ? { when: lesson.when } : triggersFor(lesson);
}

/** Says of each listed candidate how it would reach an agent. A `when` that fires on everyday work is dropped. */
export async function withTriggerPreview(extraction: Extraction): Promise<Extraction> {
  const diagnostics = [...extraction.diagnostics];
  const scratch = createMemoryStore({ storage: createInMemoryStorage() });
  const candidates: Candidate[] = [];
  for (const candidate of extraction.candidates.map((each) => withoutNoise(each, diagnostics))) {
    const { type, title, description, scope, needsWords } = candidate;
    const input = { type, title, description, scope, fields: proposedTriggers(candidate) };
    const memory = needsWords ? undefined : (await scratch.plan([{ action: "create", input }])).results[0]?.memory;
    candidates.push(memory ? { ...candidate, arrives: describeArrival(toEntry(memory)) } : candidate);
  }
  const moreCandidates = extraction.moreCandidates.map((each) => withoutNoise(each, diagnostics));
  return { ...extraction, candidates, moreCandidates, diagnostics };
}

function withoutNoise(candidate: Candidate, diagnostics: Diagnostic[]): Candidate {
  const { when, ...rest } = candidate;
  if (!when) return candidate;
  const rule = createTriggerMemory({ name: "candidate", when, examplesSilent: EVERYDAY });
  const wrong = testExamples([rule]).find(({ passed }) => !passed);
  if (!wrong) return candidate;
  const message = `the when for "${rest.title}" was not used: it fires on ${JSON.stringify(wrong.example)}.`;
  diagnostics.push({ file: rest.evidence[0]?.file ?? rest.source, code: "model_entry_refused", message });
  return rest;
}
