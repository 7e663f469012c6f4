import type { HookEvent } from "../hook-event.js";
import type { Moment } from "../loop/moment.js";
import { readTranscript } from "../transcripts/read-transcript.js";

const MOST_EVENTS = 2000;

/**
 * The events of a transcript's latest turn, without the bulk of successful calls.
 * Empty when there is no transcript to read, as when the host keeps none.
 */
export async function readLastTurn({ openTranscript }: Moment, path: string | undefined): Promise<HookEvent[]> {
  const source = path === undefined ? undefined : await openTranscript?.(path);
  let turn: HookEvent[] = [];
  for await (const event of readTranscript(source ?? "")) {
    if (event.hook_event_name === "UserPromptSubmit") turn = [event];
    else if (event.hook_event_name === "PreToolUse") continue;
    else turn.push(event.exit_code ? event : { ...event, tool_response: undefined });
    if (turn.length > MOST_EVENTS) turn.splice(1, MOST_EVENTS / 2);
  }
  return turn;
}
