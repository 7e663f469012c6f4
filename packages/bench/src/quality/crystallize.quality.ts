import { resolve } from "node:path";
import { createInMemoryStorage } from "@mem/core";
import { createMatcher, type HookPayload, loadTriggers, type TriggerMemory } from "@mem/triggers";
import { createCrystallizer } from "@mem/triggers/crystallize";
import { readRows } from "../data-files.js";

interface Note {
  name: string;
  description: string;
  body: string;
  /** Events that should fire it, the most typical first. */
  events: HookPayload[];
}

/** Crystallizes all the notes into one store. An unrelated event counts as a false alarm if any memory fires on it. */
export async function score(folder: string): Promise<Record<string, number>> {
  const notes = readRows<Note>(folder, "notes.jsonl");
  const unrelated = readRows<HookPayload>(folder, "unrelated.jsonl");
  const memories = await crystallize(notes);
  const matcher = createMatcher(memories);
  const hits = notes.map(({ name, events }) =>
    events.map((event) => matcher.match(event).some(({ memory }) => memory.source?.endsWith(`/${name}.md`))),
  );
  return {
    notes: notes.length,
    derived: memories.length,
    fired_on_first_event: hits.filter(([first]) => first).length,
    matching_events: hits.flat().length,
    fired_on_matching_events: hits.flat().filter(Boolean).length,
    unrelated_events: unrelated.length,
    false_alarm_rate: unrelated.filter((event) => matcher.match(event).length > 0).length / unrelated.length,
  };
}

async function crystallize(notes: readonly Note[]): Promise<TriggerMemory[]> {
  const [claude, storage, elsewhere] = [createInMemoryStorage(), createInMemoryStorage(), createInMemoryStorage()];
  for (const { name, description, body } of notes) {
    const text = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n${body}`;
    await claude.update(`projects/-app/memory/${name}.md`, () => new TextEncoder().encode(text));
  }
  await storage.append(".workflow/synapsys/.synapsys.json", "{}");
  const load = (): ReturnType<typeof loadTriggers> =>
    loadTriggers({ cwd: "/app", open: ({ root }) => (root === resolve("/app") ? storage : elsewhere) });
  const { stores } = await load();
  const crystallizer = createCrystallizer({
    storage,
    mainRoot: "/app",
    autoMemory: { storage: claude, dir: "" },
    stores,
  });
  const proposal = await crystallizer.propose({ useDefaults: true });
  if (proposal.status === "ready") await crystallizer.apply(await crystallizer.planWrite(proposal.manifest));
  return (await load()).memories;
}
