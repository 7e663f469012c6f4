import { foldKey } from "../values.js";
import type { YamlEntry, YamlMap } from "./parse.js";

/** `undefined` throughout this file means "leave it to the library". */
type Value = { value: unknown; spelling?: string } | undefined;

const UNUSUAL_CHARACTER = /[^\n -~\u00a1-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const PAIR = /^([A-Za-z][\w-]{0,99}):(?: +|$)/;
const ITEM = /^ *- /;
const PLAIN_START = /^[\p{L}\p{N}]/u;
const NOT_PLAIN = /: | #|[: ]$/;
const NOT_PLAIN_IN_LIST = /[[\]{},:]/;
const KEYWORD = /^(?:null|true|false)$/i;

/**
 * Reads the YAML that we write ourselves, many times faster than the library: one-line values, and lists of them or of
 * flat mappings. It gives up on anything else, errors included. A property test holds it to the library's results.
 */
export function parseSimpleMap(text: string): YamlMap | undefined {
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  const lines = text.split("\n");
  const data: Record<string, unknown> = {};
  const entries = new Map<string, YamlEntry>();
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    if (line === "" || line.startsWith("#")) continue;
    const [key, rest] = splitPair(line) ?? [];
    if (key === undefined || entries.has(foldKey(key))) return undefined;
    const firstLine = at;
    while (!rest && /^[ -]/.test(lines[at + 1] ?? "")) at++;
    const found = rest ? inlineValue(rest) : blockList(lines.slice(firstLine + 1, at + 1));
    if (!found) return undefined;
    data[key] = found.value;
    entries.set(foldKey(key), { key, firstLine, lastLine: at, spelling: found.spelling, comment: "" });
  }
  return { data, entries };
}

function splitPair(line: string): [key: string, rest: string] | undefined {
  const [head, key] = PAIR.exec(line) ?? [];
  return head && key && !KEYWORD.test(key) ? [key, line.slice(head.length)] : undefined;
}

function inlineValue(text: string): Value {
  if (!text.startsWith("[") || !text.endsWith("]")) return scalar(text);
  const items = text === "[]" ? [] : text.slice(1, -1).split(", ");
  const values = items.map((item) => (item[0] !== '"' && NOT_PLAIN_IN_LIST.test(item) ? undefined : scalar(item)));
  return values.includes(undefined) ? undefined : { value: values.map((item) => item?.value) };
}

function blockList(lines: readonly string[]): Value {
  const dash = ITEM.exec(lines[0] ?? "")?.[0];
  if (!dash) return undefined;
  const indent = " ".repeat(dash.length);
  const items: unknown[] = [];
  let mapping: Record<string, unknown> | undefined;
  for (const line of lines) {
    const content = line.slice(dash.length);
    const pair = splitPair(content);
    const found = inlineValue(pair ? pair[1] : content);
    if (!found) return undefined;
    if (line.startsWith(dash)) {
      mapping = pair && {};
      items.push(mapping ?? found.value);
    } else if (!line.startsWith(indent) || !mapping || !pair) return undefined;
    if (mapping && pair) mapping[pair[0]] = found.value;
  }
  return { value: items };
}

function scalar(text: string): Value {
  if (text.startsWith('"')) return quoted(text);
  if (!PLAIN_START.test(text) || NOT_PLAIN.test(text)) return undefined;
  if (text === "true" || text === "false") return { value: text === "true", spelling: text };
  if (KEYWORD.test(text)) return undefined;
  const isNumber = /^\d/.test(text) && String(Number(text)) === text;
  return { value: isNumber ? Number(text) : text, spelling: text };
}

function quoted(text: string): Value {
  try {
    const value: string = JSON.parse(text);
    return text.endsWith('"') ? { value, spelling: value } : undefined;
  } catch {
    return undefined;
  }
}
