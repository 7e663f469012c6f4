import { MemError } from "../errors.js";
import { foldKey } from "../values.js";
import { needsUnicode, patternProblem, splitSpec } from "./trigger-syntax.js";
import { readWhen } from "./when.js";

type Fields = Readonly<Record<string, unknown>>;

const SPEC_KEY = /^(?:trigger|exclude)pretool$/;
const PATTERN_KEY = /^(?:trigger(?:prompt|negative|stopresponse|p(?:re|ost)toolcontent(?:not)?)|excludeprompt)$/;
const TOOL_NAME = /^(?:\*|[\w.-]+)$/;
const ENFORCEMENTS = ["advise", "suggest", "block"];
/** No agent can work without these, so a block on their every call is a slip. */
const EVERYDAY_TOOLS = ["*", "Bash", "Edit", "Write", "Read"];
const UNLIKE_SUBJECTS = ["ls", "git diff", "a/b.c"];

/**
 * Refuses trigger fields that cannot work, with `invalid_memory`. `fields` is the front matter as it would be saved.
 * What `stored` already holds is let through, so that an old fault never stands in the way of another edit.
 */
export function checkTriggerFields(fields: Fields, stored: Fields = {}): void {
  const changed = Object.entries(fields).filter(
    ([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(stored[key]),
  );
  for (const [key, value] of changed) {
    const name = foldKey(key);
    if (name === "when" && typeof value === "object") readWhen(value);
    else if (name === "enforce" && !ENFORCEMENTS.includes(foldKey(String(value)))) {
      throw refusal(`enforce takes advise, suggest or block, not ${JSON.stringify(value)}.`);
    } else if (SPEC_KEY.test(name) || PATTERN_KEY.test(name)) {
      for (const item of [value ?? []].flat()) checkPattern(key, item, SPEC_KEY.test(name));
    }
  }
  if (changed.some(([key]) => /^(?:when|enforce|triggerpretool)$/.test(foldKey(key)))) checkBlockIsNarrow(fields);
}

function checkPattern(key: string, item: unknown, isSpec: boolean): void {
  if (item instanceof RegExp) {
    throw refusal(
      `${key} takes text, not a RegExp object. Write ${JSON.stringify((isSpec ? "Bash:" : "") + item.source)}.`,
    );
  }
  if (typeof item === "object") throw refusal(`${key} takes text, not ${JSON.stringify(item)}.`);
  const text = String(item);
  const { tool, pattern } = isSpec ? splitSpec(text) : { tool: "*", pattern: text };
  // A lone lower-case word, such as `npm`, is a command that lost its `Bash:`.
  const lacksTool = !TOOL_NAME.test(tool.split(",")[0] ?? "") || (isSpec && /^[a-z][a-z\d-]*$/.test(text.trim()));
  if (lacksTool) throw refusal(`${key} has "${text}", which names no tool. Write Tool:pattern, as in "Bash:git push".`);
  const problem = patternProblem(pattern);
  if (problem) throw refusal(`${key} has the invalid regex "${pattern.slice(0, 200)}": ${problem}.`);
}

function checkBlockIsNarrow(fields: Fields): void {
  const listOf = (name: string): unknown[] =>
    Object.entries(fields).flatMap(([key, value]) => (foldKey(key) === name ? (value ?? []) : []));
  if (foldKey(String(listOf("enforce"))) !== "block") return;

  const conditions = listOf("when").filter((condition) => typeof condition === "object");
  const wideGlobs = conditions
    .flatMap(readWhen)
    .flatMap(({ edits, containing }) => (containing.length > 0 ? [] : edits.filter((glob) => /^[*/.]+$/.test(glob))));
  const isNarrowed = listOf("triggerpretoolcontent").length + listOf("excludepretool").length > 0;
  const wideSpecs = isNarrowed ? [] : listOf("triggerpretool").map(String).filter(matchesEveryCall);
  const [wide] = [...wideSpecs, ...wideGlobs];
  if (wide === undefined) return;
  throw refusal(`A block on "${wide}" would refuse every such call. Name the command or the path that it is about.`);
}

function matchesEveryCall(spec: string): boolean {
  const { tool, pattern } = splitSpec(spec);
  if (!EVERYDAY_TOOLS.includes(tool) || patternProblem(pattern)) return false;
  const regex = new RegExp(pattern, needsUnicode(pattern) ? "iu" : "i");
  return UNLIKE_SUBJECTS.every((subject) => regex.test(subject));
}

function refusal(message: string): MemError {
  return new MemError("invalid_memory", message);
}
