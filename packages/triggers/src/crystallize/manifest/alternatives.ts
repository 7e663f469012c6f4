const PART = /\\.|\[(?:\\.|[^\\\]])*\]?|\((?:\?(?:[:=!]|<[=!]|<\w*>))?|./gs;
const WRAPPER = /^\\b\((?:\?:)?(.*)\)\\b$/s;
const INFLECTION = /(?:s\?|\\w\*)$/;

/** The branches of a pattern's own alternation: `a|b(c|d)` gives `a` and `b(c|d)`. */
function branchesOf(pattern: string): string[] | undefined {
  const branches = [""];
  let depth = 0;
  for (const [part] of pattern.matchAll(PART)) {
    if (part.startsWith("(")) depth++;
    if (part === ")" && --depth < 0) return undefined;
    if (part === "|" && depth === 0) branches.push("");
    else branches[branches.length - 1] += part;
  }
  return branches;
}

/** The keywords of a pattern of the form `\b(a|b)\b`, or `undefined` for any other. */
export function keywordsOf(pattern: string): string[] | undefined {
  const inner = WRAPPER.exec(pattern)?.[1];
  return inner === undefined ? undefined : branchesOf(inner);
}

/** The plain words and phrases in a pattern's groups, in lower case and without an optional ending. */
export function tokensOf(pattern = ""): string[] {
  const tokens = new Set<string>();
  let branch: string | undefined;
  let previous = "";
  // A group that is glued to a word, as in `deploy(s|ed)`, holds endings.
  const standsAlone: boolean[] = [];
  for (const [part] of pattern.matchAll(PART)) {
    if (part.startsWith("(")) {
      standsAlone.push(!/^\p{L}$/u.test(previous) && /^\((?:\?:|\?<\w+>)?$/.test(part));
      branch = "";
    } else if (part === "|" || part === ")") {
      const token = branch
        ?.replace(INFLECTION, "")
        .replace(/\[ -\]|\\s\+?/g, " ")
        .toLowerCase();
      if (token && standsAlone.at(-1) && /^[\p{L}\p{N}_ -]+$/u.test(token)) tokens.add(token);
      if (part === ")") standsAlone.pop();
      branch = part === "|" ? "" : undefined;
    } else if (branch !== undefined) branch += part;
    previous = part;
  }
  return [...tokens];
}

/** Whether the pattern has a `.*` that follows no `^` and comes before no `$`. */
export function hasUnboundedWildcard(pattern: string): boolean {
  const parts = pattern.match(PART) ?? [];
  return parts.some((part, i) => part === "." && parts[i + 1] === "*" && parts[i - 1] !== "^" && parts[i + 2] !== "$");
}
