import { ASSIGNMENT, LABELLED_SHAPES, PRIVATE_KEY, TOKEN_SHAPES } from "./patterns.js";

const MASK = "[REDACTED]";
const REFERENCE =
  /^(?:[$<{%([*]|\.{3}|…|x{3,}$|your[-_]|(?:process|os|import\.meta)\.env|(?:secrets|env|this|self|config)\.)/i;
const NOT_A_VALUE = /^(?:true|false|null|none|nil|undefined|string|str|number|boolean|required|optional|await|new)$/i;
const CODE_EXPRESSION = /^[A-Za-z_][\w.]*[([]|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$/;

let tokenShapes: RegExp | undefined;

/**
 * Replaces provider tokens, private keys, passwords in URLs and values assigned to secret-sounding names
 * with `[REDACTED]`. Prose about secrets, and references such as `$TOKEN`, stay as they are.
 */
export function maskSecrets(text: string): string {
  tokenShapes ??= new RegExp(`(?<![A-Za-z0-9-])(?:${TOKEN_SHAPES.map(({ source }) => source).join("|")})`, "g");
  let masked = text.replace(PRIVATE_KEY, MASK).replace(tokenShapes, MASK);
  for (const shape of LABELLED_SHAPES) masked = masked.replace(shape, `$1${MASK}`);
  return maskAssignments(masked);
}

function maskAssignments(text: string): string {
  let masked = "";
  let copied = 0;
  for (const match of text.matchAll(ASSIGNMENT)) {
    if (match.index < copied) continue;
    const [, ending = "", separator = "", quoted = "", bare = ""] = match;
    const quote = /^\\?["']/.exec(quoted)?.[0] ?? "";
    const value = quoted ? quoted.slice(quote.length, -quote.length) : bareValue(bare);
    const name = (/[\w.-]*$/.exec(text.slice(Math.max(0, match.index - 60), match.index))?.[0] ?? "") + ending;
    if (!isSecret({ name, ending, separator, value, quoted: quoted !== "" })) continue;
    const start = match.index + ending.length + separator.length + quote.length;
    masked += text.slice(copied, start) + MASK;
    copied = start + value.length;
  }
  return masked + text.slice(copied);
}

/** Drops the punctuation of the sentence or the query string around an unquoted value. */
function bareValue(word: string): string {
  let end = /[&;]\w{1,40}=/.exec(word)?.index ?? word.length;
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
  if (separator === " ") return name.startsWith("--") && (quoted || looksRandom);
  if (quoted) return true;
  if (CODE_EXPRESSION.test(value)) return false;
  // `token: rotate it monthly` is prose, while `token=abcd` and `DB_PASSWORD: abcd` are settings.
  return looksRandom || separator === "=" || value.length >= 20 || /^[A-Z0-9]+(?:_[A-Z0-9]+)+$/.test(name);
}
