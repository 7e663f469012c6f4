import { isRecord } from "@mem/core/internal";
import { createMatcher } from "../match/create-matcher.js";
import type { HookPayload, Matched, Reason } from "../match/types.js";
import { splitSpec } from "../patterns/syntax.js";
import type { TriggerMemory } from "../trigger-memory.js";

/** How one of a memory's examples came out. */
export interface ExampleResult {
  name: string;
  path: string;
  example: string;
  expected: "fire" | "silent";
  passed: boolean;
  /** Why it was silent. */
  reason?: Reason;
  matched: Matched;
}

/** Claude Code's tools, each with the key of its subject and of the text that it writes. */
export const TOOLS: ReadonlyMap<string, readonly [subject: string, written?: string]> = new Map([
  ["Bash", ["command"]],
  ["Read", ["file_path"]],
  ["Edit", ["file_path", "new_string"]],
  ["MultiEdit", ["file_path", "edits"]],
  ["Write", ["file_path", "content"]],
  ["NotebookEdit", ["notebook_path", "new_source"]],
  ["Glob", ["pattern"]],
  ["Grep", ["pattern"]],
  ["WebFetch", ["url"]],
  ["WebSearch", ["query"]],
  ["Skill", ["skill"]],
  ["Agent", ["prompt"]],
  ["Task", ["prompt"]],
]);

/**
 * The payload that an example stands for. Plain text is a prompt, as is `Prompt: text`. The other forms are
 * `Tool: subject`, `Write: path <<< text`, `Tool: subject >>> output`, `Stop: message`, `SessionStart:` and a JSON payload.
 * A tool that is not Claude Code's own counts as one if it starts with `mcp__` or a spec of the memories names it.
 */
export function parseExample(example: string, memories: readonly TriggerMemory[] = []): HookPayload {
  const whole = jsonObject(example);
  if (typeof whole?.hook_event_name === "string") return whole;
  const [label = "", name = ""] = /^([\w.-]+):\s*/.exec(example) ?? [];
  const rest = example.slice(label.length);
  if (name === "SessionStart") return { hook_event_name: name, source: rest || "startup" };
  if (name === "Stop") return { hook_event_name: name, last_assistant_message: rest };
  const isNamed = ({ triggerPretool }: TriggerMemory): boolean =>
    triggerPretool.some((spec) => splitSpec(spec).tool === name);
  if (!TOOLS.has(name) && !name.startsWith("mcp__") && !memories.some(isNamed)) {
    return { hook_event_name: "UserPromptSubmit", prompt: name === "Prompt" ? rest : example };
  }
  const [call, output] = splitAt(rest, " >>>");
  const [subjectKey, writtenKey] = TOOLS.get(name) ?? ["input"];
  const [subject, written] = writtenKey ? splitAt(call, " <<<") : [call];
  const input = jsonObject(call) ?? { [subjectKey]: subject };
  if (writtenKey && written !== undefined)
    input[writtenKey] = writtenKey === "edits" ? [{ new_string: written }] : written;
  const payload = { hook_event_name: "PreToolUse", tool_name: name, tool_input: input };
  if (output === undefined) return payload;
  return { ...payload, hook_event_name: "PostToolUse", tool_response: jsonObject(output) ?? output };
}

/**
 * Runs each memory's `examples_fire` and `examples_silent` against it, as if it were neither disabled nor expired.
 *
 * @example
 * ```ts
 * import { testExamples } from "@mem/triggers/checks";
 * import type { TriggerMemory } from "@mem/triggers";
 *
 * declare const memories: TriggerMemory[];
 * for (const { name, example, passed } of testExamples(memories)) if (!passed) console.log(name, example);
 * ```
 */
export function testExamples(memories: readonly TriggerMemory[]): ExampleResult[] {
  return memories.flatMap((memory) => {
    const { name, path, examplesFire, examplesSilent } = memory;
    if (examplesFire.length + examplesSilent.length === 0) return [];
    const matcher = createMatcher([{ ...memory, disabled: false, expires: undefined, agent: undefined }]);
    const run = (expected: ExampleResult["expected"]) => (example: string) =>
      matcher.explain(parseExample(example, [memory])).map(({ fired, reason, matched }) => {
        const passed = fired === (expected === "fire") && reason !== "pattern-timeout";
        return { name, path, example, expected, passed, ...(reason && { reason }), matched };
      });
    return [...examplesFire.flatMap(run("fire")), ...examplesSilent.flatMap(run("silent"))];
  });
}

function splitAt(text: string, marker: string): [string, string?] {
  const at = text.indexOf(marker);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + marker.length).replace(/^ /, "")];
}

function jsonObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = text.startsWith("{") ? JSON.parse(text) : undefined;
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
