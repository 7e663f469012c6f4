export { needsUnicode, patternProblem, splitSpec } from "@mem/core/internal";

// A hook runs each of these once, and compiling a regex takes far longer than running it. So plain tests come first.

// Letters and marks of the scripts that put spaces between words. In the others, every position is a boundary.
const LETTERS =
  "\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02af\\u0300-\\u0556\\u0561-\\u0587\\u05d0-\\u05ea\\u0620-\\u0669" +
  "\\u0671-\\u06d3\\u0900-\\u0963\\u0966-\\u0dff\\u1e00-\\u1fff";
const ESCAPE_OR_CLASS = /\\.|\[(?:\\.|[^\\\]])*\]/gs;

const JSON_KEY = /[\w)]\\?"(?:\\s|\s)?[*+?]?\\?:|^"\w+"|\\\\"/;
const TOOL_KEYS = [
  "run_in_background",
  "dangerouslyDisableSandbox",
  "file_path",
  "notebook_path",
  "old_string",
  "new_string",
  "new_source",
  "replace_all",
  "subagent_type",
];

/** Whether a pattern was written for the JSON form of the tool's input. */
export function spellsJsonKey(pattern: string): boolean {
  return (pattern.includes('"') && JSON_KEY.test(pattern)) || TOOL_KEYS.some((key) => pattern.includes(key));
}

/** Whether a pattern depends on what is absent around its match, as `(?<!sudo )apt` and `test(?!.*tail)` do. */
export function needsContext(pattern: string): boolean {
  return pattern.includes("!") && !/^\^\w/.test(pattern) && /\(\?<!|\(\?![^()]{0,40}[*+]/.test(pattern);
}

/** The text of a pattern's negative lookarounds, each up to its first closing bracket. */
export function lookaroundsIn(pattern: string): string {
  return (pattern.match(/\(\?<?![^)]*/g) ?? []).join(" ");
}

/** Whether a pattern asks for something that stands between commands: a pipe, `;`, `&&`, a line end or a comment. */
export function spellsOperator(pattern: string): boolean {
  return /\\[|n]|[;&#\n]|\[[^\]]*\|/.test(pattern.replace(/\[\^(?:\\.|[^\\\]])*\]/g, ""));
}

/** One spelling for text that can be composed or decomposed. */
export function composed(text: string): string {
  return /[^\0-\u02ff]/.test(text) ? text.normalize("NFC") : text;
}

/** The pattern as it is searched. A leading `.*` changes no answer, but makes a search quadratic. */
export function searchForm(pattern: string): string {
  const form = composed(pattern);
  return form.startsWith(".*") ? form.replace(/^\.\*\??(?![?*+{])/, "") : form;
}

/**
 * Makes `\b`, `\w` and `\W` aware of letters beyond ASCII, which an ASCII text can do without.
 * `\b` comes to mean "not inside a word", so that it also holds beside punctuation, as in `\b<button` and `\b--force`.
 */
export function widenWords(pattern: string, asciiOnly: boolean): string {
  if (!["\\b", "\\w", "\\W"].some((token) => pattern.includes(token))) return pattern;
  const letters = asciiOnly ? "" : LETTERS;
  const word = `[\\w${letters}]`;
  return pattern.replace(ESCAPE_OR_CLASS, (token) => {
    if (token === "\\b") return `(?!(?<=${word})${word})`;
    if (token === "\\w") return word;
    if (token === "\\W") return `[^${word.slice(1)}`;
    if (!token.includes("\\w")) return token;
    return token.replace(/\\./gs, (inClass) => (inClass === "\\w" ? `\\w${letters}\\w` : inClass));
  });
}
