import { maskCommands } from "./commands.js";
import {
  LABEL_CUES,
  LABELLED_SHAPES,
  NAME_CUES,
  PRIVATE_KEY,
  SECRET_NAME,
  SHORTEST_TOKEN,
  TOKEN_SHAPES,
  WORD_START,
  WORD_START_SHAPES,
} from "./patterns.js";
import { isSecret, MASK } from "./values.js";

const LONGEST_WORD = 256;
/** In quotes, or else a bare word, which may follow a quote that never closes. */
const VALUE = new RegExp(
  String.raw`("(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|\\"[^"\n]{1,4096}\\")|(?:\\?["'])?([^\s"'\x60]{1,${LONGEST_WORD}})`,
  "y",
);

let tokenShapes: RegExp | undefined;

/**
 * Replaces provider tokens, private keys, passwords in URLs, commands and SQL, and values assigned to secret-sounding names
 * with `[REDACTED]`. Prose about secrets, and references such as `$TOKEN`, stay as they are.
 *
 * @example
 * ```ts
 * import { maskSecrets } from "@mem/core";
 *
 * console.log(maskSecrets("psql postgres://ann:hunter2@db/shop")); // the password is masked
 * ```
 */
export function maskSecrets(text: string): string {
  // Compiling the patterns takes far longer than a hook's search, so each group waits for a text that could fit it.
  const lower = text.toLowerCase();
  const hasAny = (cues: readonly string[]): boolean => cues.some((cue) => lower.includes(cue));
  let masked = text.includes("-----BEGIN") ? text.replace(PRIVATE_KEY, MASK) : text;
  if (SHORTEST_TOKEN.test(masked)) {
    tokenShapes ??= new RegExp(`${anyOf(TOKEN_SHAPES)}|${WORD_START.source}(?:${anyOf(WORD_START_SHAPES)})`, "g");
    masked = masked.replace(tokenShapes, MASK);
  }
  for (const shape of hasAny(LABEL_CUES) ? LABELLED_SHAPES : []) masked = masked.replace(shape, `$1${MASK}`);
  masked = maskCommands(masked);
  return hasAny(NAME_CUES) ? maskAssignments(masked) : masked;
}

function anyOf(shapes: readonly RegExp[]): string {
  return shapes.map(({ source }) => source).join("|");
}

function maskAssignments(text: string): string {
  let masked = "";
  let copied = 0;
  for (const { 0: label, 1: keyword = "", 2: suffix = "", 3: separator = "", index } of text.matchAll(SECRET_NAME)) {
    if (index < copied) continue;
    const found = valueAt(text, index + label.length);
    const name = wordBefore(text, index) + keyword + suffix;
    // `tokenizer` and `passwordless` are other words.
    if (!found || /^[a-z]/.test(suffix) || !isSecret({ ...found, name, keyword, suffix, separator })) continue;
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
