import { code } from "../text.js";
import { NO_PATH } from "./blame.js";
import { type Command, headOf, isFlag, isViewer, mentions, onlyLooks, without } from "./commands.js";
import type { Attempt, Fix } from "./fix.js";
import { riskOf } from "./risk.js";

const MOST_WORDS = 4;
const SAFEGUARD = /frozen|locked|immutable|dry-run|^-.*(?:check|strict|verify|lease|sign)|ff-only|warnings|^-W|^ci$/;
const HANDLES_FILES = /^(?:git|cp|mv|rm|ln|mkdir|touch|chmod)$/;
const NOT_UNDERSTOOD = /unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported/i;

/** A second try that worked, where the difference is of no known kind: the words that went, and those that came. */
export function smallestChange({ command, error, worked, isNext }: Attempt): Fix | undefined {
  const [program = ""] = command.words;
  // A program that only looks can still be given something that it does not understand.
  const isMisused =
    error.namesCause && !NO_PATH.test(error.line) && (!isViewer(command) || error.line.startsWith(`${program}:`));
  const isRelated = ({ words }: Command): boolean =>
    words[0] === program || (mentions(error.line, program) && words.includes(command.words.at(-1) ?? ""));
  const distance = ({ words }: Command): number =>
    without(words, command.words).length + without(command.words, words).length;
  const [retry] = worked
    .filter(
      (each) =>
        isRelated(each) &&
        (!onlyLooks(each) ||
          (isMisused && onlyLooks(command) && headOf(each.words, 2)[1] === headOf(command.words, 2)[1]) ||
          (isMisused && isViewer(command) && each.words[0] === program)),
    )
    .sort((a, b) => distance(a) - distance(b));
  if (!retry || !isNext || error.isAboutCode || (onlyLooks(command) && !isMisused)) return undefined;
  const [removed, added] = [without(command.words, retry.words), without(retry.words, command.words)];
  if (/\s/.test([...removed, ...added].join(""))) return undefined;
  const kept = command.words.length - removed.length;
  if (removed.length + added.length === 0 || removed.length > MOST_WORDS || added.length > MOST_WORDS) return undefined;
  // Running something else, or less of it, also makes an error go away. So what went must be a flag, or be blamed.
  const isOption = (word: string): boolean =>
    isFlag(word) || isFlag(command.words[command.words.indexOf(word) - 1] ?? "");
  const isNamed = removed.some((word) => word.split(",").some((part) => mentions(error.line, part)));
  const [was = "", is = ""] = [removed[0], added[0]];
  const isRespelled = removed.length === 1 && added.length === 1 && (was.endsWith(`/${is}`) || is.endsWith(`/${was}`));
  if (!isNamed && !isRespelled && (kept < 2 || !removed.every(isOption))) return undefined;

  const head = headOf(command.words);
  const flag = removed.find(isFlag);
  const isOneTooMany = !flag && added.length === 0 && kept > 2 && /argument/i.test(error.line);
  const changesForm =
    isOneTooMany ||
    NOT_UNDERSTOOD.test(error.line) ||
    removed.length === 0 ||
    ((isRespelled || (isNamed && removed.every(isOption))) && !NO_PATH.test(error.line)) ||
    [...removed, ...added].some((word) => word[0] === "-" || head.includes(word));
  const subject = code(removed.includes(program) ? program : without(head, removed));
  return {
    key: `change ${head.slice(0, 2).join(" ")} ${flag ?? (isOneTooMany ? "arguments" : "")}`,
    title: isOneTooMany
      ? `Give ${code(head.slice(0, 2))} its arguments one call at a time`
      : `With ${subject}, ${describe(removed, added)}`,
    about: "project",
    isSure: false,
    // A wrong name or path is usually a one-off typo, so it must recur before it becomes a lesson.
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

/** The agent gave up on a command whose error named a cause, and did the job on the same subject with another. */
export function otherWay({ command, error, failed, worked, isNext }: Attempt): Fix | undefined {
  if (!isNext || !error.namesCause || NO_PATH.test(error.line) || isViewer(command)) return undefined;
  const head = headOf(command.words);
  const subjects = command.words.slice(head.length).filter((word) => !isFlag(word) && word.length > 1);
  const isNew = ({ words }: Command): boolean =>
    !failed.some((old) => headOf(old.words).join() === headOf(words).join());
  const sharesSubject = ({ words }: Command): boolean =>
    subjects.some((subject) => words.slice(1).some((word) => mentions(word, subject.replace(/.*\/(?=.)/, ""))));
  const other = worked.find(
    (each) =>
      !onlyLooks(each) &&
      (each.words[0] === head[0] || !HANDLES_FILES.test(each.words[0] ?? "")) &&
      isNew(each) &&
      sharesSubject(each),
  );
  if (!other || worked.some(({ words }) => headOf(words).join() === head.join())) return undefined;
  const adds = headOf(other.words);
  return {
    key: `avoid ${head.join(" ")}`,
    title: `Where ${code(head)} fails, use ${code(adds)}`,
    about: "project",
    isSure: false,
    adds,
    warns: { runs: head, dependsOnState: true },
    risk: riskOf(other.words.filter((word) => word !== "-f" && !/\s/.test(word)).join(" ")),
  };
}

function describe(removed: readonly string[], added: readonly string[]): string {
  if (removed.length === 0) return `add ${code(added.map((word) => word || "''"))}`;
  return added.length === 0 ? `leave out ${code(removed)}` : `write ${code(added)} instead of ${code(removed)}`;
}
