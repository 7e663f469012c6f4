import { fileError, LIMITS, normalizeText } from "@mem/core/internal";

/** One key of the front matter, with its value still as it was typed. */
export interface Entry {
  key: string;
  /** 1-based, like `lastLine`. */
  line: number;
  lastLine: number;
  indent: number;
  /** What follows the colon. */
  inline: string;
  /** What follows the colon instead, if it looks like a comment. */
  remark?: string;
  /** `plain` may go on over further lines; `literal` and `folded` are the blocks under `|` and `>`. */
  form: "plain" | "items" | "literal" | "folded";
  /** The items, or the further lines. */
  lines: string[];
}

export interface FrontMatter {
  entries: Entry[];
  /** Lines that are no key, item or comment. */
  strayLines: number[];
  body: string;
}

const KEY = /^["']?([A-Za-z_][\w.-]*)["']?[ \t]*:/;
const BLOCK_START = /^[|>][+\-\d]{0,2}(?:\s+#|$)/;
const ITEM = /^-(?:\s|$)/;

/** Splits a trigger file into keys and body. It looks like YAML, but its unquoted regexes are not. */
export function readFrontMatter(text: string, path: string): FrontMatter {
  const lines = normalizeText(text).split("\n");
  const start = lines.findIndex((line) => line.trim() !== "");
  if (lines[start]?.trim() !== "---") {
    const message = 'there is no front matter. Start the file with a "---" line, its triggers, and another "---".';
    throw fileError("invalid_front_matter", path, message, 1);
  }
  const end = lines.findIndex((line, i) => i > start && line.trimEnd() === "---");
  if (end < 0) {
    throw fileError("invalid_front_matter", path, 'the front matter is not closed. Add a "---" line.', start + 1);
  }
  if (lines.slice(start, end).reduce((size, line) => size + line.length + 1, 0) > LIMITS.yamlCharacters) {
    const message = `the front matter is over the limit of ${LIMITS.yamlCharacters} characters. Split the memory.`;
    throw fileError("file_too_large", path, message, start + 1);
  }
  const body = lines.slice(end + 1);
  const firstText = body.findIndex((line) => line.trim() !== "");
  return { ...readEntries(lines, start + 1, end), body: body.slice(Math.max(0, firstText)).join("\n").trimEnd() };
}

function readEntries(lines: readonly string[], from: number, to: number): Omit<FrontMatter, "body"> {
  const entries: Entry[] = [];
  const strayLines: number[] = [];
  for (let i = from; i < to; i++) {
    const raw = lines[i] ?? "";
    const line = raw.trim();
    const indent = raw.length - raw.trimStart().length;
    const open = entries.at(-1);
    const extend = (entry: Entry, text: string): void => {
      entry.lines.push(text);
      entry.lastLine = i + 1;
    };
    if (line === "") continue;
    if (open && (open.form === "literal" || open.form === "folded") && indent > open.indent) {
      extend(open, line);
      continue;
    }
    if (line.startsWith("#")) continue;
    if (open && ITEM.test(line) && (open.form === "items" || (open.inline === "" && open.lines.length === 0))) {
      open.form = "items";
      extend(open, line.slice(1).trim());
      continue;
    }
    const key = KEY.exec(line);
    const goesOn = open?.form === "plain" && (indent > open.indent || line.startsWith("]"));
    if (goesOn && (!key || continuesValue(open, line.slice(key[0].length)))) extend(open, line);
    else if (key) entries.push(entryOf(key[1] ?? "", line.slice(key[0].length).trim(), i + 1, indent));
    else strayLines.push(i + 1);
  }
  return { entries, strayLines };
}

/** An indented `Bash:git` is a value, and an indented `type: feedback` is a nested key. */
function continuesValue({ inline, lines }: Entry, afterColon: string): boolean {
  const last = lines.at(-1) ?? inline;
  return /^\S/.test(afterColon) || last === "[" || last.endsWith(",");
}

function entryOf(key: string, typed: string, line: number, indent: number): Entry {
  const form = !BLOCK_START.test(typed) ? "plain" : typed.startsWith("|") ? "literal" : "folded";
  const remark = /^#(?:\s|$)/.test(typed) ? typed : undefined;
  const inline = form !== "plain" || remark ? "" : typed;
  return { key, line, lastLine: line, indent, inline, remark, form, lines: [] };
}
