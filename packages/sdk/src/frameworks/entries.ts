// Reads the messages of the AI SDK (model, provider and UI messages) and the items of the OpenAI Agents SDK.
import { isRecord, shortHash } from "@mem/core/internal";
import { fromJson } from "../session/tool-calls.js";
import { withoutNotes } from "./notes.js";

type Json = Record<string, unknown>;

type Content =
  | { kind: "user" | "reply"; text: string }
  | { kind: "call"; id: string; name: string; input: unknown }
  /** `refused` means that the tool never ran. */
  | { kind: "result"; id: string; output: unknown; error: boolean; refused?: boolean };

/** One thing that was said or done. `key` stays the same as the conversation grows, and `place` is its message's index. */
export type Entry = Content & { key: string; place: number };

/** What the OpenAI Agents SDK tells the model when a tool throws, and when a person refuses it. */
const THROWN = "An error occurred while running the tool.";
const REFUSED = "Tool execution was not approved";

export function entriesOf(messages: readonly unknown[]): Entry[] {
  const counts = new Map<string, number>();
  return messages.flatMap((message, place) =>
    (isRecord(message) ? contentsOf(message) : []).map((content) => {
      const name = `${content.kind}-${"id" in content ? content.id : shortHash(content.text)}`;
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return { ...content, key: `${name}-${count}`, place };
    }),
  );
}

function contentsOf(message: Json): Content[] {
  if (typeof message.callId === "string") return itemContents(message, message.callId);
  const { role, content = message.parts } = message;
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : recordsOf(content);
  const text = textOf(parts);
  if (role === "user") return [{ kind: "user", text }];
  if (role !== "assistant" && role !== "tool") return [];
  return [...(text === "" ? [] : [{ kind: "reply", text } as const]), ...parts.flatMap(partContents)];
}

function partContents(part: Json): Content[] {
  const { type, toolCallId: id, toolName, input, output, state } = part;
  if (typeof id !== "string" || typeof type !== "string" || type.startsWith("tool-approval-")) return [];
  const call: Content = { kind: "call", id, name: String(toolName ?? type.replace(/^tool-/, "")), input };
  if (state !== undefined) {
    // A UI message has one part for a call and its result.
    if (state === "output-error") return [call, { kind: "result", id, output: part.errorText, error: true }];
    return state === "output-available" && !part.preliminary
      ? [call, { kind: "result", id, output, error: false }]
      : [call];
  }
  if (type === "tool-call") return [call];
  if (type !== "tool-result" || !isRecord(output)) return [];
  const value = output.type === "content" ? textOf(recordsOf(output.value)) : output.value;
  const error = String(output.type).startsWith("error-");
  return [{ kind: "result", id, output: value, error, refused: output.type === "execution-denied" }];
}

function itemContents(item: Json, id: string): Content[] {
  const { output } = item;
  switch (item.type) {
    case "function_call":
      return [{ kind: "call", id, name: String(item.name), input: item.arguments }];
    case "shell_call":
      return [{ kind: "call", id, name: "shell", input: item.action }];
    case "apply_patch_call":
      return [{ kind: "call", id, name: "apply_patch", input: { operation: item.operation } }];
    case "function_call_result": {
      const text = typeof output === "string" ? withoutNotes(output) : textOf(recordsOf([output].flat()));
      return [{ kind: "result", id, output: text, error: wasThrown(text), refused: text.startsWith(REFUSED) }];
    }
    case "shell_call_output": {
      const outcome = shellOutcome(output);
      return [{ kind: "result", id, ...outcome, refused: outcome.output.stderr.startsWith(REFUSED) }];
    }
    case "apply_patch_call_output":
      return [{ kind: "result", id, output, error: item.status === "failed" }];
    default:
      return [];
  }
}

export function wasThrown(output: unknown): boolean {
  return typeof output === "string" && output.startsWith(THROWN);
}

/** The OpenAI shell tool reports each of its commands by itself. */
export function shellOutcome(commands: unknown): {
  output: { stdout: string; stderr: string; exitCode: number };
  error: boolean;
} {
  const all = recordsOf(commands);
  const joined = (stream: string): string =>
    withoutNotes(
      all
        .map((each) => each[stream] || "")
        .filter(Boolean)
        .join("\n"),
    );
  const codes = all.map(({ outcome }) =>
    isRecord(outcome) && typeof outcome.exitCode === "number" ? outcome.exitCode : 1,
  );
  const exitCode = codes.find((code) => code !== 0) ?? 0;
  return { output: { stdout: joined("stdout"), stderr: joined("stderr"), exitCode }, error: exitCode !== 0 };
}

/** A result as a transcript has it: its text, and whether the flag or an exit code says that it failed. */
export function plainResult({ output, error }: { output: unknown; error: boolean }): {
  output: string;
  error: boolean;
} {
  const value = fromJson(typeof output === "string" ? withoutNotes(output) : output);
  if (!isRecord(value)) {
    const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    return { output: text, error: error || /^(?:Error: )?Exit code:? [1-9]/.test(text) };
  }
  const texts = Object.values(value).filter((each) => typeof each === "string" && each !== "");
  return { output: texts.join("\n"), error: error || Boolean(Number(value.exitCode ?? value.exit_code)) };
}

function textOf(parts: readonly Json[]): string {
  const texts = parts.filter(
    ({ type, text }) => /^(?:input_|output_)?text$/.test(String(type)) && typeof text === "string",
  );
  return withoutNotes(texts.map(({ text }) => text).join("\n"));
}

function recordsOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}
