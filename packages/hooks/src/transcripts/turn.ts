import type { HookEvent } from "../hook-event.js";
import type { StepRecorder } from "./step-recorder.js";

/** Gathers a transcript's rows into the events of one turn. */
export interface Turn {
  /** Added to each event. */
  place: Pick<HookEvent, "session_id" | "cwd" | "agent_id">;
  /** Takes what events do not carry: ids, times, and text without the host's additions. */
  recorder?: StepRecorder;
  event(event: HookEvent): HookEvent;
  said(text: string): void;
  /** A later figure for the same id replaces the earlier one. */
  used(id: unknown, tokens: number): void;
  called(id: unknown, calls: HookEvent[]): HookEvent[];
  /** The calls that this id began. */
  answered(id: unknown): HookEvent[];
  /** A `Stop`, if the agent did anything since the last one. */
  end(): HookEvent[];
}

export function createTurn(recorder?: StepRecorder): Turn {
  let messages: string[] = [];
  let active = false;
  const usage = new Map<unknown, number>();
  const pending = new Map<unknown, HookEvent[]>();
  const turn: Turn = {
    place: {},
    recorder,
    event: (event) => ({ ...turn.place, ...event }),
    said(text) {
      active = true;
      if (text !== "") messages.push(text);
    },
    used: (id, tokens) => void usage.set(id ?? usage.size, tokens),
    called(id, calls) {
      active = true;
      pending.set(id, calls);
      return calls;
    },
    answered(id) {
      const calls = pending.get(id) ?? [];
      pending.delete(id);
      return calls;
    },
    end() {
      const stop = turn.event({
        hook_event_name: "Stop",
        last_assistant_message: messages.at(-1),
        assistant_messages: messages,
        tokens_used: usage.size > 0 ? [...usage.values()].reduce((sum, tokens) => sum + tokens) : undefined,
      });
      const events = active ? [stop] : [];
      [messages, active] = [[], false];
      usage.clear();
      pending.clear();
      return events;
    },
  };
  return turn;
}
