const GLOB_TOKEN = /\*\*\/|\*\*|[*?{},]|[\\^$.+()[\]|]/g;

/** Whether a text holds a literal, in which `*` is any text within a line. It takes linear time. */
export function holds(text: string, literal: string): boolean {
  const [first = "", ...rest] = literal.split("*").filter((part) => part !== "");
  // Where each later part was found last, so that no stretch of the text is searched for it twice.
  const places = rest.map(() => -1);
  for (let start = text.indexOf(first); start >= 0; ) {
    let end = start + first.length;
    const fits = rest.every((part, i) => {
      if ((places[i] as number) < end) places[i] = text.indexOf(part, end) >>> 0;
      const place = places[i] as number;
      const lineEnd = text.indexOf("\n", end);
      if (place > (lineEnd < 0 ? text.length : lineEnd)) return false;
      end = place + part.length;
      return true;
    });
    if (fits) return true;
    const lineEnd = text.indexOf("\n", start);
    start = lineEnd < 0 ? -1 : text.indexOf(first, lineEnd + 1);
  }
  return false;
}

/**
 * The pattern of the paths, from the project's root, that a glob names. A folder stands for all that is in it.
 * Brackets are plain text, because route folders such as `[id]` are far more common than character classes.
 */
export function globPattern(glob: string, { anyFolder = false } = {}): string {
  const path = glob.trim().replace(/^\.?\/|\/$/g, "");
  const hasBraces = /^[^{}]*(?:\{[^{}]*\}[^{}]*)+$/.test(path);
  let isInBraces = false;
  const source = path.replace(GLOB_TOKEN, (token) => {
    if (hasBraces && (token === "{" || token === "}")) {
      isInBraces = token === "{";
      return isInBraces ? "(?:" : ")";
    }
    if (token === ",") return isInBraces ? "|" : token;
    return { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" }[token] ?? `\\${token}`;
  });
  const isName = !glob.includes("/");
  const namesFolder = isName ? /^[a-z_][a-z\d_-]*$/.test(path) : glob.endsWith("/") || !/[*?][^/]*$/.test(path);
  return `${isName || anyFolder ? "(?:^|/)" : "^"}${source}${namesFolder ? "(?:$|/)" : "$"}`;
}

/** One pattern for each word of a phrase, which finds it in the singular and in the plural. */
export function wordPatterns(phrase: string): string[] {
  const words = phrase.split(/\s+/).map((word) => word.replace(/^["'`(]+|["'`),.:;?!]+$/g, ""));
  return words
    .filter((word) => word !== "")
    .map((word) => {
      const forms = numbersOf(word.toLowerCase()).map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      return `\\b(?:${forms.join("|")})\\b`;
    });
}

function numbersOf(word: string): string[] {
  if (!/^[a-z][\w-]*[a-z]$/.test(word)) return [word];
  const plural = /(?:[sxz]|[cs]h)$/.test(word)
    ? `${word}es`
    : word.replace(/(?<=[^aeiou])y$|$/, (y) => (y ? "ies" : "s"));
  const singulars = [/(?<=[^s])s$/, /(?<=[sxzo]|[cs]h)es$/].map((ending) => word.replace(ending, ""));
  return [...new Set([word, plural, ...singulars, word.replace(/ies$/, "y")])].filter((form) => form.length > 1);
}
