import { globPattern } from "../../when/literals.js";
import type { CallCondition } from "./call-condition.js";
import { escapeRegex, unique } from "./patterns.js";

/** The pattern fields of a trigger file, which tools that know no `when` read too. */
export interface Patterns {
  specs: string[];
  content: string[];
  contentNot: string[];
  /** Calls that they catch. */
  examples: string[];
}

const SAME_COMMAND = "[^;&|\\n]*";

/** A content list applies to every spec, so forbidden code is left out where it stands beside other conditions. */
export function toPatterns(conditions: readonly CallCondition[]): Patterns & { rest: CallCondition[] } {
  const code = conditions.filter(({ edits, containing }) => edits && containing);
  const kept = code.length === conditions.length ? code.slice(0, 1) : conditions.filter((each) => !code.includes(each));
  const { containing = [], unless = [] } = (code.length === conditions.length && code[0]) || {};
  return {
    specs: unique(kept.flatMap(specsOf)),
    content: unique(containing.map(textPattern)),
    contentNot: unless.map(textPattern),
    examples: unique(kept.map(exampleOf)),
    rest: conditions.filter((each) => !kept.includes(each)),
  };
}

function specsOf({ runs = [], edits = [], containing = [], unless = [] }: CallCondition): string[] {
  const anyOf = (literals: readonly string[]): string => `(${literals.map(textPattern).join("|")})`;
  const needed = containing.length > 0 ? `[\\s\\S]*${anyOf(containing)}` : "";
  // The pattern of `tsc` finds `npx tsc` too.
  const shortest = runs.filter((run) => !runs.some((other) => run.endsWith(` ${other}`)));
  const commands = shortest.map((run) => {
    const [program = "", ...args] = run.replace(/^\.\//, "").split(" ");
    // The matcher already skips git's own options.
    const gap = (at: number): string => (program === "git" && at === 0 ? "\\s+" : `\\s(${SAME_COMMAND}\\s)?`);
    const own = `${escapeRegex(program)}${args.map((arg, at) => gap(at) + escapeRegex(arg)).join("")}(?![\\w./-])`;
    const before = unless.filter((veto) => veto.endsWith("=") || /^\w+ (?:run|exec)$/.test(veto));
    const excused = before.length > 0 ? `(?<!${anyOf(before)}\\S* )` : "";
    const vetoed = unless.length > 0 ? `(?!${SAME_COMMAND}${anyOf(unless)})` : "";
    return `Bash:${excused}${run.startsWith("./") ? "\\b" : "(?<![\\w./-])"}${own}${vetoed}${needed}`;
  });
  const paths = edits.map((glob) => {
    const extension = /^\*\.(\w{3,})$/.exec(glob)?.[1];
    return extension
      ? `.*\\.${extension}`
      : globPattern(glob.replace(/^\*\*\//, ""), { anyFolder: true }).replace("(?:^|/)[^/]*", "");
  });
  return [...commands, ...paths.flatMap((path) => [`Edit:${path}`, `Write:${path}`])];
}

function textPattern(literal: string): string {
  if (/^<\w+[\s>]$/.test(literal)) return `${literal.slice(0, -1)}\\b`;
  const pattern = literal.split("*").map(escapeRegex).join(".*").replace(/[ \n]/g, "\\s");
  return /^\w/.test(literal) ? `\\b${pattern}` : pattern;
}

function exampleOf({ runs, edits = [], containing = [] }: CallCondition): string {
  const text = containing[0]?.replaceAll("*", "").replace(/\s$/, " x");
  if (runs) return `Bash: ${runs[0]}${text ? ` -m '${text}'` : ""}`;
  const path = (edits[0] ?? "")
    .replaceAll("**/", "")
    .replace(/\{([^,}]*)[^}]*\}/g, "$1")
    .replace(/\*+/g, "example");
  return text ? `Write: ${path} <<< ${text}` : `Edit: ${path}`;
}
