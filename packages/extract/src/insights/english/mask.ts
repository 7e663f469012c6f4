const CODE = /`` .{1,200}? ``|`[^`]*`/g;
const ASIDE = /\([^()]*\)|"[^"]*"|“[^“”]*”/g;

function fill(span: string): string {
  return `${span[0]}${"X".repeat(span.length - 2)}${span.at(-1)}`;
}

/** The text with its code blanked out and every position kept, so that patterns see only prose. */
export function maskCode(text: string): string {
  return text.replace(CODE, fill);
}

/** As `maskCode`, and also for quotations and parentheses: no sentence or clause ends inside them. */
export function maskAsides(text: string): string {
  return maskCode(text).replace(ASIDE, fill);
}

/** Replaces matches that lie in prose, leaving code alone. */
export function replaceInProse(text: string, pattern: RegExp, replacement: string): string {
  let result = "";
  let at = 0;
  for (const match of maskCode(text).matchAll(pattern)) {
    result += text.slice(at, match.index) + replacement;
    at = match.index + match[0].length;
  }
  return result + text.slice(at);
}

export function codeSpans(text: string): string[] {
  return (text.match(CODE) ?? []).map((span) => span.slice(1, -1));
}
