import type { Memory } from "@mem/core";
import { foldKey, isRecord } from "@mem/core/internal";
import type { TriggerEvent, TriggerMemory } from "../trigger-memory.js";
import { buildMemory, type ParsedTrigger } from "./build-memory.js";
import { fieldOf, isListKind, type ValueKind } from "./field-table.js";
import { joinItems, readInlineList, type Value } from "./values.js";

/**
 * The rule in the front matter of a `*.memory.md` file, named by its slug. An archived memory, or one without trigger
 * fields, gives none. Without `events`, its triggers imply them; `inject` defaults to `full`.
 */
export function toTriggerMemory(source: Memory): ParsedTrigger {
  const hasTriggers = Object.keys(source.fields).some((key) => /^(?:trigger|events$|when$)/.test(foldKey(key)));
  return source.type === "archived" || !hasTriggers ? { diagnostics: [] } : toRule(source);
}

/** The same for any memory. Without triggers, the rule never fires. */
export function toRule(source: Memory): Required<ParsedTrigger> {
  const { slug: name, path, title, description, scope, fields } = source;
  const body = fields.extracted_from === undefined ? source.body : withoutEvidence(source.body);
  const entries = Object.entries(fields).filter(([key]) => fieldOf(key)?.property !== "name");
  const agent = scope === "base" ? undefined : scope.slice("agents/".length);
  const { memory, diagnostics } = buildMemory(
    { name, path, title, description: description || title, body, agent, store: "memories", inject: "full" },
    entries.map(([key, value]) => ({ key, data: value, read: (kind) => fromYaml(value, kind) })),
  );
  if (!entries.some(([key]) => foldKey(key) === "events")) memory.events = impliedEvents(memory);
  return { memory, diagnostics };
}

/** An extracted lesson's quotes are for its reviewers. They repeat the lesson, and would fill the agent's context. */
function withoutEvidence(body: string): string {
  const sections = body.split(/^(?=## )/m);
  return sections
    .filter((section) => !section.startsWith("## Evidence\n"))
    .join("")
    .trimEnd();
}

function fromYaml(value: unknown, kind: ValueKind | undefined): Value {
  if (Array.isArray(value)) {
    const items = value.map((item) => textOf(item, kind)).filter((item) => item !== "");
    return kind === undefined || isListKind(kind) ? items : joinItems(items, kind);
  }
  const text = textOf(value, kind).trim();
  if (kind === undefined || !isListKind(kind)) return text;
  return text.split("\n").flatMap((line) => (line.trim() === "" ? [] : readInlineList(line.trim(), kind)));
}

function textOf(value: unknown, kind: ValueKind | undefined): string {
  // YAML reads `- Bash: git push` as a map.
  if (isRecord(value)) {
    const pairs = Object.entries(value).map(([key, item]) => `${key}: ${item ?? ""}`);
    return pairs.join(",");
  }
  // And it reads the "\b" of a double-quoted pattern as a backspace.
  const text = String(value ?? "");
  return kind === "examples" ? text : text.replaceAll("\b", "\\b");
}

/** The events that a memory's triggers are for. */
export function impliedEvents(memory: TriggerMemory): TriggerEvent[] {
  const afterTool = memory.triggerPosttoolContent.length > 0 || memory.triggerPosttoolExit !== undefined;
  const implied: [TriggerEvent, unknown][] = [
    ["SessionStart", memory.triggerSession],
    ["UserPromptSubmit", memory.triggerPrompt],
    ["PreToolUse", memory.triggerPretool.length > 0 && !afterTool],
    ["PostToolUse", afterTool],
    ["Stop", memory.triggerStopResponse],
  ];
  return implied.flatMap(([event, wanted]) => (wanted ? [event] : []));
}
