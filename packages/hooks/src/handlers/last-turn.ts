import type { HookEvent } from "../hook-event.js";
import type { HostDefinition } from "../hosts/contract.js";
import type { Dependencies } from "../loop/event-context.js";
import { readLines, type TranscriptSource } from "../transcripts/lines.js";
import { readTranscript } from "../transcripts/read-transcript.js";

const MOST_EVENTS = 2000;
/** A long session's transcript runs to hundreds of megabytes, so ever longer ends of it are read until one holds the prompt. */
const END_SIZES = [1 << 15, 1 << 18, 1 << 22];
const WAIT = { tries: 40, pauseMs: 25, lastBytes: 1 << 15 };

/**
 * The events of a transcript's latest turn, without the bulk of successful calls.
 * Empty when there is no transcript to read, as when the host keeps none.
 */
export async function readLastTurn(
  { openTranscript }: Dependencies,
  path: string | undefined,
  host?: HostDefinition,
): Promise<HookEvent[]> {
  let turn: HookEvent[] = [];
  for (const lastBytes of END_SIZES) {
    const source = path === undefined ? undefined : await openTranscript?.(path, { lastBytes });
    if (!source) break;
    turn = await lastTurnOf(source, host);
    if (turn[0]?.hook_event_name === "UserPromptSubmit") break;
  }
  return turn;
}

/** Waits a short while for a host to write `text` near the end of its transcript. */
export async function awaitInTranscript({ openTranscript }: Dependencies, path: string, text: string): Promise<void> {
  for (let i = 0; openTranscript && i < WAIT.tries; i++) {
    for await (const lines of readLines((await openTranscript(path, { lastBytes: WAIT.lastBytes })) ?? ""))
      if (lines.some((line) => line?.includes(text))) return;
    await new Promise((resolve) => setTimeout(resolve, WAIT.pauseMs));
  }
}

async function lastTurnOf(source: TranscriptSource, host: HostDefinition | undefined): Promise<HookEvent[]> {
  let turn: HookEvent[] = [];
  for await (const event of readTranscript(source, { host })) {
    if (event.hook_event_name === "UserPromptSubmit") turn = [event];
    else if (event.hook_event_name === "PreToolUse") continue;
    else turn.push(event.exit_code ? event : { ...event, tool_response: undefined });
    if (turn.length > MOST_EVENTS) turn.splice(1, MOST_EVENTS / 2);
  }
  return turn;
}
