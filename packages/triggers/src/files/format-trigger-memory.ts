import { MemError } from "@mem/core/internal";
import { createTriggerMemory, type TriggerMemory } from "../trigger-memory.js";
import { FIELDS, fieldOf, type ValueKind } from "./field-table.js";
import { readFrontMatter } from "./front-matter.js";
import { readValue, type Value } from "./values.js";

const ALWAYS_WRITTEN: readonly string[] = ["name", "description", "events", "inject"];

/** A trigger file that reads back equal, and that synapsys reads too. Fields at their defaults are left out. */
export function formatTriggerMemory(given: Partial<TriggerMemory> & { name: string }): string {
  const memory = createTriggerMemory(given);
  const defaults = createTriggerMemory({ name: "" });
  const own = FIELDS.flatMap(({ key, property, kind }) => {
    const value = memory[property];
    if (!ALWAYS_WRITTEN.includes(key) && String(value ?? "") === String(defaults[property] ?? "")) return [];
    return formatField(key, Array.isArray(value) ? value : String(value), kind);
  });
  const others = Object.entries(memory.fields).flatMap(([key, value]) =>
    fieldOf(key) ? [] : formatField(key, value, Array.isArray(value) ? "examples" : "text"),
  );
  const when = memory.when ? [formatWhen(memory.when)] : [];
  return `${["---", ...own, ...when, ...others, "---", "", memory.body].join("\n").trimEnd()}\n`;
}

export function formatWhen(when: unknown): string {
  // Two spaces and a # would start a comment, even inside the JSON.
  return `when: ${JSON.stringify(when).replaceAll("  #", "  \\u0023")}`;
}

/** The lines of one field, in the plainest spelling that reads back equal. */
export function formatField(key: string, value: Value, kind: ValueKind): string[] {
  const readsBack = (lines: string[], wanted: Value): boolean => {
    const { entries } = readFrontMatter(["---", ...lines, "---"].join("\n"), key);
    const [entry] = entries;
    if (entries.length !== 1 || entry?.key !== key || /[^\t -\u2027\u202a-\uffff]/.test(lines.join(""))) return false;
    return JSON.stringify(readValue(entry, kind)) === JSON.stringify(wanted);
  };
  const spell = (text: string, fits: (spelling: string) => boolean): string => {
    const spelling = spellingsOf(text, kind).find(fits);
    if (spelling !== undefined) return spelling;
    const message = `The ${key} value ${JSON.stringify(text)} cannot be written to a trigger file. Write its control characters as escapes.`;
    throw new MemError("invalid_input", message);
  };

  if (value.length === 0) return [`${key}:`];
  if (typeof value === "string") return [`${key}: ${spell(value, (text) => readsBack([`${key}: ${text}`], value))}`];
  // Older synapsys releases read only the one-line form, and split it at every comma.
  const inline = [`${key}: ${value.join(",")}`];
  const isSimple = kind !== "examples" && !value.some((item) => /,|^["'[]|["']$|\[[^\]]?[({]/.test(item));
  if (isSimple && readsBack(inline, value)) return inline;
  const items = value.filter((item) => item !== "");
  return [
    `${key}:`,
    ...items.map((item) => `  - ${spell(item, (text) => readsBack([`${key}:`, `- ${text}`], [item]))}`),
  ];
}

function spellingsOf(text: string, kind: ValueKind): string[] {
  const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(text).replace(/\\[\\bf]|[\u2028\u2029]/g, (found) =>
    found === "\\\\" ? found : unicodeEscape(JSON.parse(`"${found}"`)),
  );
  // synapsys strips a quote from either end, paired or not, and unescapes nothing.
  const plain = /^["']|["']$/.test(text) ? [] : [text];
  const quoted = [`'${text}'`, `"${text}"`];
  const escaped = [/[\n\r]/g, /[\n\r"]/g].map((chars) => `"${text.replace(chars, unicodeEscape)}"`);
  const forRegex = kind === "text" || kind === "examples" ? [] : escaped;
  return [...plain, ...quoted, ...forRegex, `'${text.replaceAll("'", "''")}'`, json];
}
