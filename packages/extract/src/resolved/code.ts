// Source text of any language, reduced to what survives reformatting.

const TOKEN = /[\p{L}\p{N}_$]+|[=!<>]=+|\S/gu;
const PROSE_FILE = /\.(?:md|mdx|markdown|rst|txt|adoc)$|(?:^|\/)(?:changelog|readme|license)[^/]*$/i;
const TEST_FILE = /(?:^|[/._-])(?:tests?|specs?|__tests__|fixtures?)[/._-]/i;
const STRING_OR_COMMENT =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![:\w])\/\/.*|\/\*.*?(?:\*\/|$)|<!--.*|(?<!\S)#(?:\s.*|$)/g;
const COMMENT_LINE = /^\s*(?:\*(?:\s|\/|$)|--\s|#(?!include|define|if|endif|\[|!))/;
const IMPORT_LINE = /^\s*(?:import\b|from \S+ import\b|use \S+;|using \S+;|#include\b)|= require\(/;
/** Longer lines are generated, not written. */
const LONGEST_LINE = 1000;

export function isProseFile(path: string): boolean {
  return PROSE_FILE.test(path) && !/(?:requirements[^/]*|CMakeLists)\.txt$/.test(path);
}

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

export function isImport(line: string): boolean {
  return IMPORT_LINE.test(line);
}

/** The same number of lines, with comments blanked. */
export function withoutComments(lines: readonly string[]): string[] {
  let closer: string | undefined;
  return lines.map((line) => {
    if (line.length > LONGEST_LINE) return line;
    const opener = closer ? undefined : /^\s*(\/\*|"""|''')/.exec(line);
    if (opener?.[1]) closer = opener[1] === "/*" ? "*/" : opener[1];
    if (closer) {
      const end = line.indexOf(closer, opener?.[0].length);
      const rest = end < 0 ? "" : line.slice(end + closer.length);
      if (end >= 0) closer = undefined;
      return rest;
    }
    return COMMENT_LINE.test(line)
      ? ""
      : line.replace(STRING_OR_COMMENT, (found) => (/^["']/.test(found) ? found : ""));
  });
}

/** Without spacing, semicolons, trailing commas or the choice of quotation mark. */
export function tokensOf(code: string): string[] {
  const tokens = code.replace(/['`]/g, '"').match(TOKEN) ?? [];
  return tokens.filter((token, at) => token !== ";" && !(token === "," && /^[)\]}]$/.test(tokens[at + 1] ?? "")));
}

/** Where a pattern starts in a run of tokens. */
export function findPattern(
  tokens: readonly string[],
  pattern: readonly string[],
  isWild?: (at: number, token: string) => boolean,
): number[] {
  const starts: number[] = [];
  const next = (from: number): number => (isWild ? from : tokens.indexOf(pattern[0] ?? "", from));
  for (let start = next(0); start >= 0 && start + pattern.length <= tokens.length; start = next(start + 1)) {
    const matches = (wanted: string, at: number): boolean | undefined =>
      wanted === tokens[start + at] || isWild?.(at, tokens[start + at] ?? "");
    if (pattern.every(matches)) starts.push(start);
  }
  return starts;
}

export function hasPattern(tokens: readonly string[], pattern: readonly string[]): boolean {
  return findPattern(tokens, pattern).length > 0;
}

/** A name, as opposed to a literal or punctuation. */
export function isName(token: string): boolean {
  return /^[\p{L}_$]/u.test(token) && !/^(?:true|false|null|none|nil|undefined|yes|no|on|off)$/i.test(token);
}

/** Whether a line declares this function, class or variable. */
export function defines(line: string, name: string): boolean {
  if (!line.includes(name)) return false;
  const tokens = tokensOf(line);
  const at = tokens.indexOf(name);
  if (at < 0) return false;
  if (/^(?:function|def|fn|func|fun|class|const|let|var|val|type|interface|struct)$/.test(tokens[at - 1] ?? ""))
    return true;
  const isMethod = tokens[at + 1] === "(" && tokens.at(-1) === "{" && !line.includes("=>");
  return (
    isMethod &&
    tokens.slice(0, at).every((token) => isName(token) && !/^(?:if|while|for|return|await|switch)$/.test(token))
  );
}

/** The lines of the block that starts at this one, going by indentation. */
export function blockAt(lines: readonly string[], start: number): string[] {
  const depth = (line = ""): number => line.length - line.trimStart().length;
  const endsBlock = (line = ""): boolean => /^\s*[^\s){]/.test(line) && depth(line) <= depth(lines[start]);
  let end = start + 1;
  while (end < lines.length && !endsBlock(lines[end])) end++;
  return lines.slice(start, end);
}
