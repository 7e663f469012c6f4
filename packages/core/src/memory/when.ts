import { MemError } from "../errors.js";
import { isRecord, parseBoolean } from "../values.js";

type Literals = string | readonly string[];

/** A moment, named in literals and never in regexes. Any key, and any entry of its list, is enough to fire. */
export interface Condition {
  /** A command of that program with those arguments, in any order, such as `git push -f`. */
  runs?: Literals;
  /** A write to such a path, from the project's root. A glob with no slash matches a file's name anywhere. */
  edits?: Literals;
  /** A prompt with all those words, whatever their case or number. */
  asks?: Literals;
  /** A finished call whose output has that text. */
  fails?: Literals;
  /** The briefing at the start of each conversation. */
  always?: boolean;
  /** Narrows `runs` and `edits`: one of these must be in the command line or the new text. `*` is any text within a line. */
  containing?: Literals;
  /** Narrows `runs` and `edits`: none of these may be there. */
  unless?: Literals;
}

/** When a memory fires: one condition, or a list of which any one is enough. */
export type When = Condition | readonly Condition[];

const LIST_KEYS = ["runs", "edits", "asks", "fails", "containing", "unless"] as const;
type ListKey = (typeof LIST_KEYS)[number];

/** A condition with every list spelled out. */
export type CheckedCondition = Record<ListKey, string[]> & { always: boolean };

const MOST_ENTRIES = 500;
const LONGEST_LITERAL = 500;
const EXAMPLE = '{"runs": ["npm install"]}';
const REGEX_SYNTAX = /^\^|\\[sdw](?![a-z])|\\b(?![a-z])|(?:^|\s)\\b|\w\\\.|\S\.[*+]|\s\.[*+]\S|\(\?[:!=]|\(\S+\|\S+\)/;

const PROBLEMS: Partial<Record<ListKey, readonly (readonly [sign: RegExp, advice: string])[]>> = {
  runs: [
    [REGEX_SYNTAX, 'looks like a regex. Write the command itself, as in "git push --force"'],
    [/&&|[|;\n]/, 'holds several commands. Name one, and put the rest in "containing"'],
    [/,\s/, "holds several commands. Give each as an entry of the list"],
    [/^\s*(?:-|\w+=|\*)/, 'does not start with a program. Name one, and put the rest in "containing"'],
    [/^\s*(?:Bash[:(]|\$\s)|`/, "is more than a command. Write the command alone"],
    [
      /\s<[\w-]+>|^(?!.*\b(?:rm|add|cp|mv|chmod|chown)\b).*[\s:]\*\s*$/,
      "holds a placeholder. Leave it out, since any further arguments match",
    ],
    [/\s[–—]+\w/, 'has a typographic dash. Write an option with "-" or "--"'],
  ],
  edits: [
    [/^\^|\\|\$$|\.\*\S*\\/, 'is not a glob. Write one with forward slashes, as in "src/**/*.ts"'],
    [/,\s|^[^{]*\.\w+,[^}]*$/, "holds several globs. Give each as an entry of the list"],
    [/^!/, "is a negated glob. List the paths that should fire instead"],
    [/^~|^[a-z]:\/|(?:^|\/)\.\.(?:\/|$)/i, "leads outside the project. Write the path from the project's root"],
  ],
  fails: [[/^\^.*(?:\.[*+]|\$$)/, "looks like a regex. Write the text itself, with * for any text within a line"]],
  asks: [
    [REGEX_SYNTAX, 'looks like a regex. Write the words themselves, as in "release notes"'],
    [/\|/, "holds alternatives. Give each as an entry of the list"],
  ],
};

/** Checks a `when` as it was written. Throws `invalid_memory`, naming what cannot work. */
export function readWhen(when: unknown): CheckedCondition[] {
  const conditions: unknown[] = Array.isArray(when) ? when : [when];
  if (conditions.length === 0) throw invalid(`when is empty. Name a moment, such as ${EXAMPLE}.`);
  if (conditions.length > MOST_ENTRIES)
    throw invalid(`when holds at most ${MOST_ENTRIES} conditions. Split the memory.`);
  return conditions.map(readCondition);
}

/** The stored conditions and those of `added` that are new, each as it was written. */
export function joinWhen(stored: unknown, added: When): When {
  const known = [stored ?? []].flat().filter(isRecord) as Condition[];
  if (known.length === 0) return added;
  const meaningOf = (condition: Condition): string => JSON.stringify(readCondition(condition));
  const meanings = new Set(known.map(meaningOf));
  const fresh = [added].flat().filter((condition) => !meanings.has(meaningOf(condition)));
  return fresh.length === 0 ? (stored as When) : [...known, ...fresh];
}

function readCondition(given: unknown): CheckedCondition {
  if (!isRecord(given) || given instanceof RegExp) {
    throw invalid(`when takes a condition such as ${EXAMPLE}, or a list of them, not ${describe(given)}.`);
  }
  const unknown = Object.keys(given).find((key) => key !== "always" && !LIST_KEYS.includes(key as ListKey));
  if (unknown !== undefined) throw invalid(`when has no key "${unknown}". Use ${LIST_KEYS.join(", ")} or always.`);
  const always = parseBoolean(given.always ?? false);
  if (always === undefined) throw invalid(`when.always takes true or false, not ${describe(given.always)}.`);
  const lists = Object.fromEntries(LIST_KEYS.map((key) => [key, readLiterals(key, given[key])]));
  const condition = { ...(lists as Record<ListKey, string[]>), always };

  const { runs, edits, asks, fails, containing, unless } = condition;
  if (containing.length + unless.length > 0 && runs.length + edits.length === 0) {
    throw invalid('"containing" and "unless" only narrow "runs" and "edits". Add one of those to the condition.');
  }
  if (!always && runs.length + edits.length + asks.length + fails.length === 0) {
    throw invalid(`A condition of when names no moment. Give runs, edits, asks, fails or always, as in ${EXAMPLE}.`);
  }
  if (unless.some((veto) => runs.length > 0 && edits.length === 0 && runs.every((run) => run.includes(veto)))) {
    throw invalid('when.unless holds a part of the command in "runs", so it could never fire. Remove that entry.');
  }
  return condition;
}

function readLiterals(key: ListKey, value: unknown): string[] {
  const literals: unknown[] = [value ?? []].flat();
  if (literals.length > MOST_ENTRIES) throw invalid(`when.${key} holds at most ${MOST_ENTRIES} entries.`);
  return literals.map((item) => {
    // YAML reads `fails: [429]` as a number.
    const literal = typeof item === "number" ? String(item) : item;
    if (typeof literal !== "string") throw invalid(`when.${key} takes plain text, not ${describe(literal)}.`);
    if (literal.length > LONGEST_LITERAL)
      throw invalid(`An entry of when.${key} is over ${LONGEST_LITERAL} characters.`);
    const named = key === "edits" ? literal : literal.replaceAll("*", "");
    // A rule can be about tabs or line ends.
    if ((key === "containing" || key === "unless" ? named : named.trim()) === "") {
      throw invalid(`when.${key} has the entry ${describe(literal)}, which names nothing. Remove it.`);
    }
    const unquoted = key === "runs" ? literal.replace(/"[^"]*"|'[^']*'/g, '""') : literal;
    const problem = PROBLEMS[key]?.find(([sign]) => sign.test(unquoted));
    if (problem) throw invalid(`when.${key} has ${describe(literal)}, which ${problem[1]}.`);
    return literal;
  });
}

function describe(value: unknown): string {
  return value instanceof RegExp ? `the RegExp ${value}` : String(JSON.stringify(value)).slice(0, 100);
}

function invalid(message: string): MemError {
  return new MemError("invalid_memory", message);
}
