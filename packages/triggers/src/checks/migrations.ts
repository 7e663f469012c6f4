import { FIELDS, type Field } from "../files/field-table.js";
import { impliedEvents } from "../files/to-trigger-memory.js";
import type { Value } from "../files/values.js";
import { patternProblem, splitSpec } from "../patterns/syntax.js";
import type { TriggerMemory } from "../trigger-memory.js";
import { TOOLS } from "./examples.js";

/** A fault in one field that has only one sensible mend. */
export interface Migration {
  rule: string;
  message: string;
  field: Field;
  /** The field's value with this mend and the earlier ones. */
  value: Value;
  /** Whether `--fix` makes it. It never makes a memory block a call that it did not block before. */
  safe: boolean;
}

interface PatternFix {
  rule: string;
  problem: string;
  /** Whether the memory may fire more often after it. */
  widens: boolean;
  apply(item: string, field: Field): string[];
}

const MENDS: readonly PatternFix[] = [
  {
    rule: "tool-name",
    problem: "names no tool: the part before the colon is one exact name",
    widens: true,
    apply(spec, { kind }) {
      const { tool, pattern } = splitSpec(spec);
      const names = tool
        .replace(/^\((.*)\)$/, "$1")
        .split("|")
        .map(knownTool);
      const isMended = kind === "specs" && names.every((name) => name !== undefined) && names[0] !== tool;
      return isMended ? names.map((name) => `${name}:${pattern}`) : [spec];
    },
  },
  {
    rule: "inline-flag",
    problem: "starts with (?i), which is not valid here. Letter case is always ignored",
    widens: true,
    apply: (item, field) => [onPattern(item, field, (pattern) => pattern.replace(/^\(\?i\)/, ""))],
  },
  {
    rule: "redundant-dotstar",
    problem: "has a .* at one end, which changes nothing, because a pattern is searched anywhere",
    widens: false,
    apply(item, field) {
      const trim = (pattern: string): string => pattern.replace(/^\.\*(?![?*+{|])|(?<![\\|])\.\*$/g, "");
      return [field.kind === "pattern" ? onPattern(item, field, trim) : item];
    },
  },
];

export function migrationsOf(memory: TriggerMemory): Migration[] {
  const migrations: Migration[] = [];
  const isSafe = (widens: boolean): boolean => memory.store !== "memories" && !(widens && memory.enforce === "block");
  for (const field of FIELDS) {
    const { key, kind, property } = field;
    const implied = property === "events" && memory.events.length === 0 ? impliedEvents(memory) : [];
    if (implied.length > 0) {
      const message = `It lists no events, so it never fires. Write "events: ${implied.join(",")}".`;
      migrations.push({ rule: "no-events", message, field, value: implied, safe: isSafe(true) });
    }
    if (kind !== "pattern" && kind !== "patterns" && kind !== "specs") continue;
    let items = [(memory[property] as Value | undefined) ?? []].flat();
    for (const { rule, problem, widens, apply } of MENDS) {
      const faulty = items.find((item) => apply(item, field).join() !== item);
      if (faulty === undefined) continue;
      const mended = items.flatMap((item) => apply(item, field));
      const message = `${key} "${faulty}" ${problem}. Write "${apply(faulty, field).join(",")}".`;
      migrations.push({
        rule,
        message,
        field,
        value: kind === "pattern" ? mended.join() : mended,
        safe: isSafe(widens),
      });
      if (isSafe(widens)) items = mended;
    }
  }
  return migrations;
}

function knownTool(typed: string): string | undefined {
  return [...TOOLS.keys()].find((name) => name.toLowerCase() === typed.trim().toLowerCase());
}

/** Applies a change to an item's pattern, but only if the result is still a valid pattern. */
function onPattern(item: string, { kind }: Field, change: (pattern: string) => string): string {
  const { tool, pattern } = kind === "specs" ? splitSpec(item) : { tool: undefined, pattern: item };
  const changed = change(pattern);
  if (changed === pattern || changed === "" || patternProblem(changed)) return item;
  return tool === undefined ? changed : `${tool}:${changed}`;
}
