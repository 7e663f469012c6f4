import { foldKey } from "../values.js";
import { parseYamlMap, type YamlOrigin } from "./parse.js";

/** YAML to write as it is, such as an unquoted date. */
export class RawYaml {
  constructor(readonly text: string) {}
}

const BARE_WORD = /^\p{L}[\p{L}\p{N}_./-]*$/u;
// YAML 1.1 readers, such as the original tools' PyYAML, take these for booleans or null.
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A double-quoted YAML string on one line, which every YAML reader takes for the same text. */
export function quoteYaml(text: string): string {
  return JSON.stringify(text).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The text unquoted where that is safe. */
export function yamlWord(text: string): string {
  return BARE_WORD.test(text) && !KEYWORD.test(text) ? text : quoteYaml(text);
}

/** One `key: value` line. Strings are quoted and collections are inline, as in the original memory files. */
export function yamlLine(key: string, value: unknown): string {
  return `${yamlWord(key)}: ${typeof value === "string" ? quoteYaml(value) : inline(value)}`;
}

/** Sets top-level keys and touches no other line. `undefined` removes a key; a new key goes last. */
export function editYamlMap(text: string, changes: Readonly<Record<string, unknown>>, origin: YamlOrigin): string {
  const { entries } = parseYamlMap(text, origin);
  const lines: (string | undefined)[] = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  const [first] = entries.values();
  const indent = /^ */.exec(lines[first?.firstLine ?? -1] ?? "")?.[0] ?? "";
  for (const [key, value] of Object.entries(changes)) {
    const entry = entries.get(foldKey(key));
    if (entry) lines.fill(undefined, entry.firstLine, entry.lastLine + 1);
    if (value === undefined) continue;
    if (entry) lines[entry.firstLine] = indent + yamlLine(entry.key, value) + entry.comment;
    else lines.push(indent + yamlLine(key, value));
  }
  const edited = lines.flatMap((line) => (line === undefined ? [] : `${line}\n`)).join("");
  // An edit can break an alias or a one-line mapping. Refuse it rather than write a file that no longer loads.
  parseYamlMap(edited, origin);
  return edited;
}

function inline(value: unknown): string {
  if (value instanceof RawYaml) return value.text;
  if (value instanceof Date) return value.toISOString();
  if (typeof value === "string") return yamlWord(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value ?? null);
  const pairs = Object.entries(value).flatMap(([key, item]) =>
    item === undefined ? [] : `${yamlWord(key)}: ${inline(item)}`,
  );
  return `{${pairs.join(", ")}}`;
}
