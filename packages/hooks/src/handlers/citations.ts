import { createReferenceTracker, findCitations } from "@mem/refs";
import type { HookEvent } from "../hook-event.js";
import type { EventContext } from "../loop/event-context.js";
import type { FoundStore } from "../loop/find-stores.js";
import type { CitedMemory } from "../loop/told.js";
import { plainLine } from "../plain-line.js";
import { type Session, sessionPath } from "../state/session.js";
import { updateState } from "../state/state-files.js";
import { isEchoOfUse } from "../state/uses.js";
import { noteWatching } from "../state/watched.js";
import { openMemories } from "./open-memories.js";
import { isPersonal, withPersonal } from "./personal-lessons.js";

/** Gives the memories that the agent cited in this turn, and records a reference for each, once for each conversation. */
export async function recordCitations(
  context: EventContext,
  stores: readonly FoundStore[],
  event: HookEvent,
  turn: readonly HookEvent[],
): Promise<{ cited: CitedMemory[]; notice?: string }> {
  const { storage, config, now, state, project } = context;
  await context.attempt(() => noteWatching(context));
  const said = [...turn, event].flatMap(({ assistant_messages = [] }) => assistant_messages);
  const reply = [...said, event.last_assistant_message ?? ""].join("\n");
  const opening = config.cruxMemories.referenceTracking.indicatorFormat.split("{title}")[0] ?? "";
  // Most replies cite nothing, and need not wait for every memory to be read.
  if (!lettersOf(reply).includes(lettersOf(opening))) return { cited: [] };
  const store = openMemories(context, stores);
  const cited = findCitations(reply, (await withPersonal(store, context).list()).memories, { config });
  if (cited.length === 0) return { cited: [] };

  const conversation = event.session_id || "unknown";
  const uncounted: typeof cited = [];
  // A tracker is a file in the repository, where nothing personal goes.
  for (const memory of cited.filter((each) => !isPersonal(each))) {
    const use = { slug: memory.slug, by: "citation", conversation } as const;
    if (!(await isEchoOfUse(state, project.mainRoot, use, now()))) uncounted.push(memory);
  }
  const path = sessionPath(project.mainRoot, { session_id: event.session_id });
  const fresh = await updateState<Session, typeof cited>(state, path, (session) => {
    const unseen = uncounted.filter(({ slug }) => !session.cited?.includes(slug));
    session.cited = [...new Set([...(session.cited ?? []), ...cited.map(({ slug }) => slug)])];
    return unseen;
  });
  const tracker = createReferenceTracker({ storage, config, now, store });
  const notices: string[] = [];
  const threshold = config.cruxMemories.referenceTracking.promotionToRuleThreshold;
  for (const memory of fresh) {
    const result = await context.attempt(() => tracker.record(memory, { conversation }));
    if (result?.status === "recorded" && result.tracker.references === threshold + 1)
      notices.push(suggestRule(memory, threshold + 1));
  }
  return { cited: cited.map(({ slug, title }) => ({ slug, title })), notice: notices.join("\n") || undefined };
}

function suggestRule({ slug, title }: CitedMemory, uses: number): string {
  return `mem: "${plainLine(title, 200)}" has now been used ${uses} times. To make it a permanent rule, run \`mem refs rule ${plainLine(slug, 120)} --host claude\`, or \`--host cursor\`.`;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s\\]/g, "");
}
