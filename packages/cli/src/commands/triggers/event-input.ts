import { MemError } from "@mem/core";
import { isRecord } from "@mem/core/internal";
import type { HookPayload, TriggerEvent, TriggerMemory } from "@mem/triggers";
import { parseExample } from "@mem/triggers/checks";
import { TRIGGER_EVENTS } from "@mem/triggers/internal";
import { type Command, Option } from "commander";
import { commaList } from "../../command.js";
import type { Context } from "../../context.js";
import { readJsonInput } from "../../read-input.js";
import { type StoreOption, storeOption } from "./load.js";

export interface EventOptions extends StoreOption {
  event?: TriggerEvent;
  prompt?: string;
  payload?: string;
  only?: string[];
}

const FORMS = `
An event is written like a memory's examples:
  "cut a release"                     a prompt
  "Bash: git push --force"            a tool call
  "Write: src/a.tsx <<< <button>"     a tool call and the text that it writes
  "Bash: npm test >>> 2 failed"       a finished tool call and its output
  "Stop: It should work now."         the agent's last message`;

/** The ways to name one event, which `test` and `explain` share. */
export function takesEvent(command: Command): Command {
  return command
    .argument("[event]", "a prompt, or a tool call as 'Tool: subject'")
    .option("--prompt <text>", "the event is this prompt, whatever it looks like")
    .option("--payload <file>", "the event is this hook payload; - is standard input")
    .addOption(new Option("--event <name>", "the kind of event, where it is not plain").choices(TRIGGER_EVENTS))
    .option("--only <names>", "only these memories", commaList)
    .addOption(storeOption())
    .addHelpText("after", FORMS);
}

/** `undefined` when no event was named. */
export async function readEventInput(
  context: Context,
  { event, prompt, payload: file }: EventOptions,
  example: string | undefined,
  memories: readonly TriggerMemory[],
): Promise<HookPayload | undefined> {
  const given = [example, prompt, file].filter((value) => value !== undefined);
  if (given.length > 1) throw new MemError("invalid_argument", "Give the event once: as text, --prompt or --payload.");
  if (given.length === 0 && event === undefined) return undefined;
  const read =
    file !== undefined
      ? await readJsonInput(context, file)
      : example === undefined
        ? { hook_event_name: "UserPromptSubmit", prompt }
        : parseExample(example, memories);
  const payload: HookPayload = {
    cwd: context.cwd,
    ...(isRecord(read) && read),
    ...(event && { hook_event_name: event }),
  };
  const kind = payload.hook_event_name as TriggerEvent;
  if (!TRIGGER_EVENTS.includes(kind)) {
    throw new MemError("invalid_input", `The payload needs a "hook_event_name": one of ${TRIGGER_EVENTS.join(", ")}.`);
  }
  if (kind.endsWith("ToolUse") && typeof payload.tool_name !== "string") {
    throw new MemError("invalid_input", `${kind} needs a tool call, such as "Bash: git push".`);
  }
  return kind === "Stop" ? { last_assistant_message: payload.prompt, ...payload } : payload;
}
