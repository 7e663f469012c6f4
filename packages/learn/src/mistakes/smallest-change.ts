import { code } from "../text.js";
import { type Command, headOf, isFlag, mentions, onlyLooks, without } from "./commands.js";
import type { Attempt, Fix } from "./find-fix.js";

const MOST_WORDS = 4;
const SAFEGUARD = /frozen|locked|immutable|dry-run|check|strict|verify|ff-only|warnings|lease|sign|^-W|^ci$/;

/** A second try that worked, where the difference is of no known kind: the words that went, and those that came. */
export function smallestChange({ command, error, worked, isNext }: Attempt): Fix | undefined {
  const [program = ""] = command.words;
  const isRelated = ({ words }: Command): boolean =>
    words[0] === program || (mentions(error.line, program) && words.includes(command.words.at(-1) ?? ""));
  const distance = ({ words }: Command): number =>
    without(words, command.words).length + without(command.words, words).length;
  const [retry] = worked
    .filter((each) => isRelated(each) && !onlyLooks(each))
    .sort((a, b) => distance(a) - distance(b));
  if (!retry || !isNext || error.isAboutCode || onlyLooks(command) || /\s/.test(retry.words.join(""))) return undefined;
  const [removed, added] = [without(command.words, retry.words), without(retry.words, command.words)];
  const kept = command.words.length - removed.length;
  if (removed.length + added.length === 0 || removed.length > MOST_WORDS || added.length > MOST_WORDS) return undefined;
  // Running something else, or less of it, also makes an error go away. So what went must be a flag, or be blamed.
  const isOption = (word: string): boolean =>
    isFlag(word) || isFlag(command.words[command.words.indexOf(word) - 1] ?? "");
  const isNamed = removed.some((word) => mentions(error.line, word));
  if (!isNamed && (kept < 2 || !removed.every(isOption))) return undefined;

  const head = headOf(command.words);
  const flag = removed.find(isFlag);
  const isOneTooMany = !flag && added.length === 0 && kept > 2 && /argument/i.test(error.line);
  const changesForm = isOneTooMany || [...removed, ...added].some((word) => word[0] === "-" || head.includes(word));
  const subject = code(without(head, removed).length > 0 ? without(head, removed) : program);
  return {
    key: `change ${head.slice(0, 2).join(" ")} ${flag ?? ""}`,
    title: isOneTooMany
      ? `Give ${subject} its arguments one call at a time`
      : `With ${subject}, ${describe(removed, added)}`,
    about: "project",
    isSure: false,
    // A wrong name or path is mostly a slip.
    mustRecur: !changesForm,
    adds: added,
    warns: {
      runs: [...head, ...(flag ? [flag] : removed.slice(0, 1))],
      unless: added.slice(0, 1),
      dependsOnState: true,
    },
    ...(removed.some((word) => SAFEGUARD.test(word)) && { risk: "skips a check" }),
  };
}

function describe(removed: readonly string[], added: readonly string[]): string {
  if (removed.length === 0) return `add ${code(added)}`;
  return added.length === 0 ? `leave out ${code(removed)}` : `write ${code(added)} instead of ${code(removed)}`;
}
