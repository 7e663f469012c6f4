import { createMemoryStore } from "@mem/core";
import { createReferenceTracker, findCitations } from "@mem/refs";
import type { HookEvent } from "../hook-event.js";
import type { Moment } from "../loop/moment.js";
import { type Session, sessionPath } from "../state/session.js";
import { updateState } from "../state/state-files.js";

/** Records a reference for each memory that the agent cited in this turn, once for each conversation. */
export async function recordCitations(moment: Moment, event: HookEvent, turn: readonly HookEvent[]): Promise<void> {
  const { storage, config, now, state, project } = moment;
  const said = turn.flatMap(({ assistant_messages = [] }) => assistant_messages);
  const reply = [...said, event.last_assistant_message ?? ""].join("\n");
  const opening = config.cruxMemories.referenceTracking.indicatorFormat.split("{title}")[0] ?? "";
  // Most replies cite nothing, and need not wait for every memory to be read.
  if (!lettersOf(reply).includes(lettersOf(opening))) return;

  const { memories } = await createMemoryStore({ storage, config }).list();
  const cited = findCitations(reply, memories, { config });
  if (cited.length === 0) return;
  const conversation = sessionPath(project.mainRoot, { session_id: event.session_id });
  const fresh = await updateState<Session, typeof cited>(state, conversation, (session) => {
    const unseen = cited.filter(({ slug }) => !session.cited?.includes(slug));
    session.cited = [...(session.cited ?? []), ...unseen.map(({ slug }) => slug)];
    return unseen;
  });
  const tracker = createReferenceTracker({ storage, config, now });
  for (const memory of fresh) {
    await moment.attempt(() => tracker.record(memory, { conversation: event.session_id || "unknown" }));
  }
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s\\]/g, "");
}
