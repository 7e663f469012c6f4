import { isListKind, type ValueKind } from "./field-table.js";
import type { Entry } from "./front-matter.js";
import { closersOf, closingQuote, isBracketedList, splitList } from "./split-list.js";

export type Value = string | string[];
type Typed = Pick<Entry, "inline" | "remark" | "form" | "lines">;

/** What the author meant by a value, given the kind of its field. */
export function readValue({ inline, remark, form, lines }: Typed, kind: ValueKind): Value {
  if (form === "items") {
    const items = lines.map((item) => unquote(withoutComment(item, kind), kind)).filter((item) => item !== "");
    return isListKind(kind) ? items : joinItems(items, kind);
  }
  if (form === "plain" && kind === "patterns" && lines.length === 0) {
    // `# noqa` is a pattern where an item is due. Dropping it would leave the memory without its condition.
    const kept = withoutComment(inline, kind);
    if (remark || (kept.endsWith(",") && !kept.endsWith("\\,"))) return readInlineList(remark ?? inline, kind);
  }
  if (form === "plain") {
    const parts = [inline, ...lines].map((line) => withoutComment(line, kind)).filter((line) => line !== "");
    const text = parts.join(kind === "pattern" ? "" : " ");
    if (!isListKind(kind)) return unquote(text, kind);
    return text.startsWith("[") && text.endsWith("]")
      ? readInlineList(text, kind)
      : parts.flatMap((part) => readInlineList(part, kind));
  }
  if (isListKind(kind)) return lines.flatMap((line) => readInlineList(line, kind));
  return kind === "pattern" ? joinPatternLines(lines, form) : lines.join(form === "literal" ? "\n" : " ");
}

/** A list typed on one line, with or without brackets. */
export function readInlineList(text: string, kind: ValueKind): string[] {
  const bracketed = text.startsWith("[") && text.endsWith("]") && (kind !== "patterns" || isBracketedList(text));
  if (!bracketed && kind === "examples") return [unquote(text, kind)];
  const items = splitList(bracketed ? text.slice(1, -1) : text).map((item) => unquote(item, kind));
  // Quotes around the whole value do not make it one item.
  const [only = ""] = items;
  return !bracketed && items.length === 1 && only !== text ? splitList(only) : items.filter((item) => item !== "");
}

/** Several patterns in a field that takes one are alternatives. */
export function joinItems(items: readonly string[], kind: ValueKind): string {
  return items.join(kind === "pattern" ? "|" : ", ");
}

/** A line break inside a group or beside a `|` only wraps the pattern. Elsewhere each line is an alternative. */
function joinPatternLines(lines: readonly string[], form: "literal" | "folded"): string {
  const text = lines.join("\n");
  const closers = closersOf(text);
  let groupEnd = -1;
  let joined = "";
  for (let i = 0; i < text.length; i++) {
    groupEnd = Math.max(groupEnd, closers.get(i) ?? -1);
    if (text[i] !== "\n") joined += text[i];
    else if (/[|(]/.test(text.charAt(i - 1)) || /[|)]/.test(text.charAt(i + 1))) continue;
    else if (form === "folded") joined += " ";
    else if (i > groupEnd) joined += "|";
  }
  return joined;
}

/** Prose and patterns often hold a `#`, so there it takes more to start a comment. */
export function withoutComment(text: string, kind: ValueKind): string {
  if (!text.includes("#")) return text;
  const quoteEnd = /^["']/.test(text) ? closingQuote(text, 0, /\s+#|$/y) : -1;
  if (quoteEnd > 0) return text.slice(0, quoteEnd + 1);
  if (kind === "examples") return text;
  const start = kind === "word" || kind === "words" ? /\s#/y : kind === "text" ? /\s\s#\s/y : /\s#\s/y;
  const closers = closersOf(text);
  for (let i = 0; i < text.length; i = (closers.get(i) ?? i) + (text[i] === "\\" ? 2 : 1)) {
    start.lastIndex = i;
    if (start.test(text)) return text.slice(0, i).trimEnd();
  }
  return text;
}

function unquote(text: string, kind: ValueKind): string {
  const quote = text.charAt(0);
  if (text.length < 2 || (quote !== '"' && quote !== "'") || !text.endsWith(quote)) return text;
  const inner = text.slice(1, -1);
  if (quote === "'") return inner.replaceAll("''", "").includes("'") ? inner : inner.replaceAll("''", "'");
  return kind === "pattern" || kind === "patterns" || kind === "specs" ? unescapePattern(inner) : unescapeText(inner);
}

/** `"\\bx\\b"` was escaped for YAML, and `"\bx\b"` and `"C:\\Users"` were not. */
function unescapePattern(inner: string): string {
  const escapes = [...inner.matchAll(/\\(.)/gs)];
  const isDoubled = ({ 1: char, index }: RegExpExecArray): boolean =>
    char === '"' || (char === "\\" && /[bBdDsSwWnrtpux1-9\W]/.test(inner.charAt(index + 2)));
  const isQuadrupled = ({ 1: char, index }: RegExpExecArray): boolean => char === "\\" && inner[index - 1] === "\\";
  if (escapes.every((found) => isDoubled(found) || isQuadrupled(found))) return inner.replace(/\\(.)/gs, "$1");
  // These mean the same to a regex either way, which lets a line break or a quote be written for both tools.
  return inner.replace(/\\(?:u(000a|000d|0022)|.)/gs, (whole, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : whole,
  );
}

function unescapeText(inner: string): string {
  if (inner.replace(/\\(?:["\\nrt]|u[\da-f]{4})/g, "").includes("\\")) return inner;
  try {
    return JSON.parse(`"${inner}"`) as string;
  } catch {
    return inner;
  }
}
