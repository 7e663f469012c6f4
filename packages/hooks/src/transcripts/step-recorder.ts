import { shortHash } from "@mem/core/internal";
import type { HookEvent } from "../hook-event.js";
import { typedText } from "./typed-text.js";

/** Something that a person typed, that the agent said, or a call that ran to its end. `at` is an ISO time. */
export type ConversationStep = { at?: string } & (
  | { role: "user"; id: string; text: string }
  | { role: "assistant"; text: string }
  | { role: "tool"; id: string; name: string; input: Record<string, unknown>; output: string; error: boolean }
);

/** Collects the steps that the row readers come across, each only once. */
export interface StepRecorder {
  /** The time on the row being read, as the host wrote it. */
  time: unknown;
  prompt(id: string | undefined, text: string): void;
  reply(id: string | undefined, text: string): void;
  result(calls: readonly HookEvent[], output: string, error: boolean): void;
  /** The steps since the last call. */
  take(): ConversationStep[];
}

const ISO_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

export function isoTime(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  return ISO_TIME.test(value) ? value : (new Date(value).toJSON() ?? undefined);
}

/** `placeId` names the row being read, for a step that has no id of its own. `seen` gains the ids recorded. */
export function createStepRecorder(placeId: () => string, seen: Set<string>): StepRecorder {
  let steps: ConversationStep[] = [];
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  const add = (step: ConversationStep): void => {
    const at = isoTime(recorder.time);
    if (at) step.at = at;
    steps.push(step);
  };
  const recorder: StepRecorder = {
    time: undefined,
    prompt(hostId, prompt) {
      const text = typedText(prompt);
      if (text === "") return;
      const id = hostId || placeId();
      // What is typed while a turn runs shares that turn's id.
      const withText = `${id}#${shortHash(text)}`;
      if (isNew(withText)) add({ role: "user", id: isNew(id) ? id : withText, text });
    },
    reply(id, text) {
      if (text.trim() !== "" && (!id || isNew(id))) add({ role: "assistant", text });
    },
    result(calls, output, error) {
      calls.forEach(({ tool_use_id, tool_name, tool_input }, index) => {
        // One Codex patch is a call for each of its files.
        const id = (tool_use_id || placeId()) + (index === 0 ? "" : `#${index + 1}`);
        if (tool_name && isNew(id)) add({ role: "tool", id, name: tool_name, input: tool_input ?? {}, output, error });
      });
    },
    take() {
      const taken = steps;
      steps = [];
      return taken;
    },
  };
  return recorder;
}
