import { LABELLED_SHAPES, PRIVATE_KEY, SECRET_NAME, TOKEN_SHAPES, WORD_START, WORD_START_SHAPES } from "./patterns.js";

const MASK = "[REDACTED]";
const LONGEST_WORD = 256;
/** In quotes, or else a bare word, which may follow a quote that never closes. */
const VALUE = new RegExp(
  String.raw`("(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|\\"[^"\n]{1,4096}\\")|(?:\\?["'])?([^\s"'\x60]{1,${LONGEST_WORD}})`,
  "y",
);
// The ellipsis is escaped because one wide character doubles the memory that a bundle's whole text takes.
const REFERENCE =
  /^(?:[$<{%([*]|\.{3}|\u2026|x{3,}$|your[-_]|(?:process|os|import\.meta)\.env|(?:secrets|env|this|self|config)\.)/i;
const NOT_A_VALUE = /^(?:true|false|null|none|nil|undefined|string|str|number|boolean|required|optional|await|new)$/i;
const CODE_EXPRESSION = /^[A-Za-z_][\w.]*[([]|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$/;

let tokenShapes: RegExp | undefined;

/**
 * Replaces provider tokens, private keys, passwords in URLs and values assigned to secret-sounding names
 * with `[REDACTED]`. Prose about secrets, and references such as `$TOKEN`, stay as they are.
 */
export function maskSecrets(text: string): string {
  tokenShapes ??= new RegExp(`${anyOf(TOKEN_SHAPES)}|${WORD_START.source}(?:${anyOf(WORD_START_SHAPES)})`, "g");
  let masked = text.replace(PRIVATE_KEY, MASK).replace(tokenShapes, MASK);
  for (const shape of LABELLED_SHAPES) masked = masked.replace(shape, `$1${MASK}`);
  return maskAssignments(masked);
}

function anyOf(shapes: readonly RegExp[]): string {
  return shapes.map(({ source }) => source).join("|");
}

function maskAssignments(text: string): string {
  let masked = "";
  let copied = 0;
  for (const { 0: label, 1: ending = "", 2: separator = "", index } of text.matchAll(SECRET_NAME)) {
    if (index < copied) continue;
    const found = valueAt(text, index + label.length);
    if (!found || !isSecret({ ...found, name: wordBefore(text, index) + ending, ending, separator })) continue;
    masked += text.slice(copied, found.start) + MASK;
    copied = found.start + found.value.length;
    // Only the start of a long word was judged, and all of it goes.
    if (found.isCut) while (/[^\s"'`]/.test(text.charAt(copied))) copied++;
  }
  return masked + text.slice(copied);
}

function valueAt(
  text: string,
  position: number,
): { start: number; value: string; quoted: boolean; isCut: boolean } | undefined {
  VALUE.lastIndex = position;
  const [whole, quoted, bare = ""] = VALUE.exec(text) ?? [];
  if (whole === undefined) return undefined;
  if (quoted) {
    const quote = quoted.startsWith("\\") ? 2 : 1;
    return { start: position + quote, value: quoted.slice(quote, -quote), quoted: true, isCut: false };
  }
  const nextParameter = /[&;]\w{1,40}=/.exec(bare)?.index;
  const isCut = nextParameter === undefined && bare.length === LONGEST_WORD;
  const value = withoutPunctuation(bare.slice(0, nextParameter));
  return { start: position + whole.length - bare.length, value, quoted: false, isCut };
}

function wordBefore(text: string, end: number): string {
  let start = end;
  while (start > end - 60 && /[\w.-]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, end);
}

/** Drops the punctuation of the sentence around an unquoted value. */
function withoutPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && ".,;)}]\\".includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

function isSecret(assignment: {
  name: string;
  ending: string;
  separator: string;
  value: string;
  quoted: boolean;
}): boolean {
  const { name, ending, separator, value, quoted } = assignment;
  if (value.length < 4 || REFERENCE.test(value) || NOT_A_VALUE.test(value)) return false;
  if (/^(?:old)?pwd$/i.test(name) && /^[/~]/.test(value)) return false;
  const looksRandom = value.length >= 6 && /[a-z]/i.test(value) && /\d/.test(value) && !/\s/.test(value);
  // Most names that merely end in `_key` are about databases or caches.
  if (ending.toLowerCase() === "_key") return looksRandom && value.length >= 16 && !/[:/.]/.test(value);
  if (!/[:=]/.test(separator)) {
    if (name.startsWith("--")) return quoted || looksRandom;
    // In a sentence, the word after "token" is more often a name, a file or a version.
    const isPassword = /^pass\w+ (?:is|was)/i.test(ending + separator);
    return looksRandom && (isPassword || /^(?=.*[a-z])(?=.*[A-Z])(?=(?:\D*\d){3})[A-Za-z0-9+=]{16,}$/.test(value));
  }
  if (quoted) return true;
  if (CODE_EXPRESSION.test(value)) return false;
  // `token: rotate it monthly` is prose, while `token=abcd` and `DB_PASSWORD: abcd` are settings.
  return looksRandom || separator === "=" || value.length >= 20 || /^[A-Z0-9]+(?:_[A-Z0-9]+)+$/.test(name);
}
