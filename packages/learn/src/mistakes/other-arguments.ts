import { code } from "../text.js";
import { type Command, headOf, isFlag, mentions, onlyLooks, without } from "./commands.js";
import { type Attempt, avoidanceKey, type Fix, SYSTEM_TOOL } from "./fix.js";

/** Flags that make a check pass by running less of it or mending it, or that only change what is printed. */
const RUNS_LESS =
  /^-[a-z]|^--.*(?:filter|grep|only|run|name|test$|lib|bin|package|verbose|quiet|capture|report|fix|write|watch)/i;

export function otherArguments(attempt: Attempt, retry: Command): Fix | undefined {
  const { command, error, output, rejected } = attempt;
  if (command.words[0] !== retry.words[0]) return;
  const removed = without(command.words, retry.words);
  const added = without(retry.words, command.words);
  const head = without(headOf(command.words), removed);
  const about = SYSTEM_TOOL.test(head[0] ?? "") ? "machine" : "project";
  if (rejected && removed.includes(rejected) && (isFlag(rejected) || headOf(command.words).includes(rejected))) {
    const start = isFlag(rejected) ? head : command.words.slice(0, command.words.indexOf(rejected));
    const runs = [...start, rejected.replace(/=.*/s, "")];
    const adds = added.filter((word) => isFlag(word) === isFlag(rejected)).slice(0, 2);
    const variables = without(retry.env, command.env).slice(0, 2);
    const advice = [...variables, ...(adds.length > 0 ? [...start, ...adds] : headOf(retry.words))];
    const way = adds.length + variables.length > 0 ? `use ${code(advice)}` : `run ${code(advice)} without it`;
    const title = `${code(runs)} is not supported here: ${way}`;
    return { key: avoidanceKey(runs), title, about, isSure: true, adds: [...adds, ...variables], warns: { runs } };
  }
  if (
    rejected &&
    isFlag(rejected) &&
    retry.words.includes(rejected) &&
    headOf(retry.words, 2).join() !== headOf(command.words, 2).join()
  ) {
    const runs = [...headOf(command.words), rejected];
    const adds = [...headOf(retry.words), rejected];
    const title = `${code(runs)} is not supported here: use ${code(adds)}`;
    return { key: avoidanceKey(runs), title, about, isSure: true, adds, warns: { runs } };
  }
  if (
    rejected ||
    (error.isAboutCode && (removed.length > 0 || added.some((word) => RUNS_LESS.test(word)))) ||
    onlyLooks(command) ||
    headOf(retry.words, 2).join() !== headOf(command.words, 2).join()
  )
    return;
  const isListed = (word: string): boolean => output.split("\n").some((line) => isUnder(word, line.trim()));
  if (added.length === 0 && removed.length > 0 && error.namesCause && removed.every(isListed)) {
    const path = output.split("\n").find((line) => isUnder(removed[0] ?? "", line.trim())) as string;
    const title = `Leave ${code(path)} out of ${code(head)}`;
    return { key: `omit ${path.trim()}`, title, about, isSure: true, adds: [], warns: { runs: [...head, ...removed] } };
  }
  const flags = added.filter(isFlag);
  const onlyAddsFlags =
    flags.length > 0 && added.length <= 2 * flags.length && added.length <= 4 && !/\s/.test(added.join(""));
  if (!onlyAddsFlags || !attempt.isClean || removed.some((word) => !flags.some((flag) => flag.startsWith(`${word}=`))))
    return;
  const names = flags.map((flag) => flag.replace(/=.*/s, ""));
  return {
    key: `add ${head[0]} ${names[0]}`,
    title: `Give ${code(head)} ${flags.length > 1 ? "the flags" : "the flag"} ${code(added)}`,
    about,
    isSure:
      !error.isAboutCode && ((error.namesCause && attempt.isNext) || names.some((name) => mentions(output, name))),
    // A test may pass the second time by chance.
    mustRecur: error.isAboutCode,
    adds: added,
    warns: { runs: head, unless: names, dependsOnState: true },
  };
}

function isUnder(path: string, folder: string): boolean {
  return folder !== "" && (path === folder || path.startsWith(`${folder}/`));
}
