import { isRecord } from "@mem/core/internal";
import type { View } from "../patterns/search.js";
import { composed } from "../patterns/syntax.js";
import { TRIGGER_EVENTS, type TriggerEvent } from "../trigger-memory.js";
import { stringsIn, type Target, targetsOf } from "./tool-call.js";
import type { HookPayload, MatcherOptions } from "./types.js";

/** A payload as patterns see it. The costly forms are made on first use. */
export class EventText {
  /** The prompt, or the agent's last message. */
  readonly text: string = "";
  readonly targets: readonly Target[] = [];
  #json?: View;
  #output?: View[];

  constructor(
    readonly event: TriggerEvent,
    readonly payload: HookPayload,
    { root = "", resolvePath }: MatcherOptions,
  ) {
    if (event === "UserPromptSubmit") this.text = firstText(payload.prompt);
    else if (event === "Stop") {
      const { response, assistant_response, last_assistant_message, transcript } = payload;
      this.text = firstText(response, assistant_response, last_assistant_message, transcript);
    } else if (event !== "SessionStart") {
      const folders = { cwd: firstText(payload.cwd), root, resolvePath };
      this.targets = targetsOf(firstText(payload.tool_name), payload.tool_input, folders);
    }
  }

  /** The tool's input as JSON text. */
  get json(): View {
    this.#json ??= { text: jsonOf(this.payload.tool_input) };
    return this.#json;
  }

  /** The tool's output as it was printed, and as JSON text, which also holds its keys and numbers. */
  get output(): View[] {
    const { tool_response: response } = this.payload;
    this.#output ??= [
      { text: composed(stringsIn(response).join("\n")) },
      { text: typeof response === "string" ? "" : jsonOf(response) },
    ].filter(({ text }) => text !== "");
    return this.#output;
  }

  get exitCode(): number | undefined {
    const { tool_response: response, exit_code } = this.payload;
    const code = (isRecord(response) ? (response.exit_code ?? response.exitCode) : undefined) ?? exit_code;
    return (typeof code === "number" || typeof code === "string") && /^-?\d+$/.test(String(code).trim())
      ? Number(code)
      : undefined;
  }
}

/** `undefined` for anything but one of the five events. */
export function readEvent(payload: HookPayload, options: MatcherOptions = {}): EventText | undefined {
  const event = payload?.hook_event_name as TriggerEvent;
  return TRIGGER_EVENTS.includes(event) ? new EventText(event, payload, options) : undefined;
}

function firstText(...values: unknown[]): string {
  for (const value of values) if (typeof value === "string") return composed(value);
  return "";
}

function jsonOf(value: unknown): string {
  try {
    return value === undefined || value === null ? "" : composed(JSON.stringify(value));
  } catch {
    // It is circular, or nested beyond the stack.
    return "";
  }
}
