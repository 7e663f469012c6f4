import { code } from "../text.js";
import { type Blame, NO_PATH } from "./blame.js";
import { type Command, headOf, isFlag, isViewer, likeness, mentions, onlyLooks, without } from "./commands.js";
import type { ErrorLine } from "./read-error.js";
import { type Risk, riskOf } from "./risk.js";

/** A call that a lesson warns of: a command of `runs[0]` with the other words, and with none of `unless`. */
export interface Warning {
  runs: string[];
  unless?: string[];
  /** It fails only in some states, such as a fresh checkout, so working once shows little. */
  dependsOnState?: boolean;
}

/** The smallest difference between a call that failed and one that worked. */
export interface Fix {
  /** Fixes with one key mend one cause. */
  key: string;
  /** The advice. It is made of the agent's own commands, and never of their output. */
  title: string;
  about: "project" | "machine";
  /** The error bears it out, so one sighting is enough. */
  isSure: boolean;
  /** It is not even tried out before it has come up in a second conversation. */
  mustRecur?: boolean;
  /** What the advice tells an agent to type. */
  adds: string[];
  warns?: Warning;
  risk?: Risk;
  /** Its step is one of the project's own tasks, which becomes familiar by helping again. */
  isOwnTask?: boolean;
}

/** A failure and a later call that did not fail so. */
export interface Attempt extends Blame {
  error: ErrorLine;
  output: string;
  failedLine: string;
  failed: readonly Command[];
  workedLine: string;
  worked: readonly Command[];
  /** The commands that worked between the two, and did more than look. */
  between: readonly Command[];
  /** No other command was tried in between. */
  isNext: boolean;
  /** The later call did not fail in any other way either. */
  isClean: boolean;
}

const SET_UP =
  /^(?:install|ci|sync|restore|build|compile|generate|codegen|migrate|setup|bootstrap|prepare|activate|unset|up|fmt|format)\b/;
const OWN_TASK = /^(?:\.\/|(?:make|just|task|rake) |(?:npm|pnpm|yarn|bun|mise) run |git (?:add|push)\b)/;
/** Flags that make a check pass by running less of it or mending it, or that only change what is printed. */
const RUNS_LESS =
  /^-[a-z]|^--.*(?:filter|grep|only|run|name|test$|lib|bin|package|verbose|quiet|capture|report|fix|write|watch)/i;
const SYSTEM_TOOL = /^(?:cat|sed|grep|find|date|stat|ls|xargs|readlink|head|tail|sort|cp|du|ps|awk|tar|base64)$/;

/** The same command again, with its words as they were or nearly so. */
export function retryOf({ command, worked }: Pick<Attempt, "command" | "worked">): Command | undefined {
  const score = ({ words }: Command): number => likeness(command.words, words);
  const head = headOf(command.words, 2).join(" ");
  const args = command.words.slice(1).join(" ");
  const alike = worked.filter((other) => {
    const line = ` ${other.words.join(" ")} `;
    return (
      score(other) >= 0.5 ||
      line.includes(` ${head} `) ||
      (args.length > 3 && !onlyLooks(other) && line.endsWith(` ${args} `))
    );
  });
  return alike.sort((a, b) => score(b) - score(a))[0];
}

export function findFix(attempt: Attempt): Fix | undefined {
  const retry = retryOf(attempt);
  const finders = [otherFolder, otherRunner, otherVariables, otherQuoting, otherArguments, setUpFirst];
  for (const find of retry ? finders : []) {
    const fix = find(attempt, retry as Command);
    if (fix) return fix;
  }
  return droppedCd(attempt) ?? otherLayout(attempt, retry) ?? otherProgram(attempt);
}

/** `/bin/cat` and `cat` are one program. */
function avoid(runs: readonly string[]): string {
  return `avoid ${runs.join(" ").replace(/^\/\S*\//, "")}`;
}

function lostFolder(folder?: string): Fix {
  const way =
    folder && /^(?:[/~]|[A-Z]:)/.test(folder) ? `${code(`cd ${folder}`)} first` : "go back to the project's root first";
  const title = `The shell stays where the last \`cd\` left it: ${way}, or use absolute paths`;
  return { key: "lost folder", title, about: "project", isSure: true, adds: [] };
}

function otherFolder({ command, error, rejected, isNext, output }: Attempt, retry: Command): Fix | undefined {
  const { folder } = retry;
  if (!folder || folder === command.folder || folder.includes("$") || command.words[0] !== retry.words[0]) return;
  if ((rejected && isFlag(rejected)) || likeness(command.words, retry.words) < 0.7) return;
  // Tests that pass in another folder are other tests.
  if (error.isAboutCode) return;
  if (NO_PATH.test(error.line)) return lostFolder(folder);
  const head = headOf(command.words);
  return {
    key: `folder of ${head[0]}`,
    title: `Run ${code(head)} from its own folder: ${code(`cd ${folder}`)} first`,
    about: "project",
    isSure: error.namesCause || isNext,
    adds: [],
    warns: { runs: head, unless: ["cd"], dependsOnState: true },
    ...(output.includes(`cd ${folder}`) && { risk: "came from tool output" }),
  };
}

function droppedCd({ command, failed, worked, error }: Attempt): Fix | undefined {
  const next = failed[failed.indexOf(command) + 1];
  const goesOn = next && retryOf({ command: next, worked });
  return command.words[0] === "cd" && NO_PATH.test(error.line) && goesOn ? lostFolder() : undefined;
}

function otherRunner({ command, error, rejected, isNext }: Attempt, retry: Command): Fix | undefined {
  const [program = "", ...args] = command.words;
  const [other = "", ...otherArgs] = retry.words;
  if (program === other || (rejected && isFlag(rejected)) || onlyLooks(retry)) return;
  const about = rejected === program ? "machine" : "project";
  const common = { about, isSure: error.namesCause || (isNext && without(args, otherArgs).length === 0) } as const;
  const warned = rejected === program ? [program] : headOf(command.words, 2);
  const wrapper = retry.words.slice(0, Math.max(0, retry.words.indexOf(program)));
  if (wrapper.length > 0 && wrapper.length <= 6) {
    const title = `Run ${code(program)} as ${code([...wrapper, program])}`;
    return { ...common, key: `through ${wrapper.join(" ")}`, title, adds: wrapper, warns: { runs: warned } };
  }
  const dropped = command.words.slice(0, Math.max(0, command.words.indexOf(other)));
  if (dropped.length > 0 && dropped.length <= 4) {
    const runs = [...dropped, other];
    const title = `Run ${code(headOf(retry.words, 2))} directly, without ${code(dropped)} before it`;
    return { ...common, key: avoid(runs), title, adds: [], warns: { runs } };
  }
  if (
    onlyLooks(command) ||
    (args.length > 0 && likeness(args, otherArgs.slice(-args.length)) < 0.5 && likeness(args, otherArgs) < 0.5)
  )
    return;
  const shared = args.find((word) => otherArgs.includes(word));
  const startOf = (words: readonly string[]): string[] => words.slice(0, shared ? words.indexOf(shared, 1) : 1);
  const instead = startOf(retry.words);
  const title = `Use ${code(instead)}, not ${code(startOf(command.words))}`;
  return { ...common, key: `avoid ${program}`, title, adds: instead, warns: { runs: warned } };
}

function otherVariables({ command, error, rejected }: Attempt, retry: Command): Fix | undefined {
  const adds = without(retry.env, command.env);
  if (adds.length === 0 || adds.length > 3 || rejected || likeness(command.words, retry.words) < 0.7) return;
  const names = adds.map((variable) => variable.replace(/=.*/s, ""));
  const head = headOf(command.words, 2);
  return {
    key: `set ${names[0]}`,
    title: `Set ${code(adds)} when you run ${code(head)}`,
    about: names.some((name) => mentions(error.line, name)) ? "project" : "machine",
    isSure: error.namesCause || command.words.join() === retry.words.join(),
    adds,
    warns: { runs: head, unless: names.map((name) => `${name}=`), dependsOnState: true },
    // Every hook manager has a switch of its own.
    ...(/^git (?:commit|push|merge)/.test(head.join(" ")) &&
      names.some((name) => !name.startsWith("GIT_")) && { risk: "skips a check" }),
  };
}

function otherQuoting({ command, error }: Attempt, retry?: Command): Fix | undefined {
  const bare = command.typed.find(
    (word) =>
      mentions(error.line, word) &&
      !/["']/.test(word) &&
      (retry ? retry.words.includes(word) && !retry.typed.includes(word) : /^\S*(?:sh|\(eval\)):/.test(error.line)),
  );
  const sign = bare && /[?*[{!&]/.exec(bare)?.[0];
  if (!sign) return;
  const title = `Quote any argument that holds ${code(sign)}: this shell expands it`;
  return { key: "quote", title, about: "machine", isSure: true, adds: [] };
}

function otherArguments(attempt: Attempt, retry: Command): Fix | undefined {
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
    return { key: avoid(runs), title, about, isSure: true, adds: [...adds, ...variables], warns: { runs } };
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
    return { key: avoid(runs), title, about, isSure: true, adds, warns: { runs } };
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

/** A dependency that was added is in the project's files from now on. */
export function addsDependency({ words }: Command): boolean {
  return /^(?:(?:npm|pnpm|yarn|bun|uv|poetry|cargo|bundle|dotnet) add|(?:npm|pnpm|bun) i(?:nstall)?|go get|composer require) (?:-(?!g|-global)\S+ )*[\w@]/.test(
    words.join(" "),
  );
}

function setUpFirst({ command, failed, worked, between, error, output }: Attempt, retry: Command): Fix | undefined {
  if (isViewer(command) || (onlyLooks(command) && (!error.isFlagged || NO_PATH.test(error.line)))) return;
  if (without(command.words, retry.words).length > 0) return;
  const wasFirst = (step: Command): boolean =>
    failed.slice(0, failed.indexOf(command) + 1).some(({ words }) => words.join() === step.words.join());
  const steps = [...between, ...worked.slice(0, worked.indexOf(retry))].filter(
    (step) => !onlyLooks(step) && !wasFirst(step),
  );
  const isSetUp = ({ words }: Command): boolean =>
    !/^(?:cp|mv|ln|mkdir|touch|git)$/.test(words[0] ?? "") &&
    words.slice(0, 4).some((word) => SET_UP.test(word.replace(/.*[/:]/, "")));
  const step =
    steps.findLast(isSetUp) ??
    steps.find(({ words }) => riskOf(words.join(" "))) ??
    (steps.length === 1 ? steps[0] : undefined);
  if (!step || (error.isAboutCode && !isSetUp(step))) return;
  if (addsDependency(step)) return;
  const isDictated = output.includes(step.words.join(" ")) && /\w[-:]\w/.test(headOf(step.words).slice(1).join(" "));
  const head = headOf(command.words);
  const verb = step.words.find((word) => SET_UP.test(word));
  return {
    key: `first ${verb ? `${step.words[0]} ${verb}` : headOf(step.words).join(" ")}`,
    title: `${code(head)} has needed ${code(step.typed)} first`,
    about: "project",
    isSure: error.namesCause,
    adds: step.words,
    warns: { runs: head, unless: [step.words.join(" ")], dependsOnState: true },
    ...(!isSetUp(step) && { risk: "is unfamiliar", isOwnTask: OWN_TASK.test(step.words.join(" ")) }),
    ...(isDictated && { risk: "came from tool output" }),
  };
}

/** Some shells and shims break a command at its line ends. */
function otherLayout(attempt: Attempt, retry: Command | undefined): Fix | undefined {
  const { command, failed, failedLine, workedLine, worked, output } = attempt;
  const common = { about: "machine", adds: [] as string[] } as const;
  const later = failed.slice(failed.indexOf(command) + 1);
  const swallowedNext = later.some(
    ({ words }) => output.includes(`: ${words[0]}`) && failedLine.includes(`\n${words[0]}`),
  );
  if (retry && swallowedNext && !workedLine.includes("\n")) {
    const title = "Line ends in a command get lost here: join commands with `&&`, or send them separately";
    return { ...common, key: "one line", title, isSure: true };
  }
  const hasScript = ({ words }: Command): boolean =>
    words.some((word, at) => /^-[ce]$/.test(words[at - 1] ?? "") && word.includes("\n"));
  const again = worked.find(({ words }) => words[0] === command.words[0]);
  if (!hasScript(command) || !again || hasScript(again)) return;
  const title = `Give ${code(command.words[0] ?? "")} a script of several lines in a file, not as an argument`;
  return { ...common, key: `script ${command.words[0]}`, title, isSure: false };
}

/** The agent gave up on what does not exist, and got the same job done with another program. */
function otherProgram({ command, rejected, failed, worked, isNext }: Attempt): Fix | undefined {
  const [program = ""] = command.words;
  if (!rejected || !isNext || (rejected !== program && !SYSTEM_TOOL.test(program))) return;
  const known = failed.flatMap(({ words }) => words);
  const sharesSubject = worked.some(({ words }) =>
    words.slice(1).some((word) => word.length > 3 && known.includes(word)),
  );
  const stillRuns = worked.some(({ words }) => words[0] === program && words.includes(rejected));
  const fresh = worked.filter(({ words }) => !failed.some((old) => old.words[0] === words[0]));
  if (!sharesSubject || stillRuns || fresh.some(({ words }) => /^(?:ls|which|command|type)$/.test(words[0] ?? "")))
    return;
  const other = fresh.find((each) => !onlyLooks(each));
  const adds = other ? [other.words[0] ?? "", ...other.words.slice(1, 2).filter(isFlag)] : [];
  const runs = [...new Set([program, rejected])];
  const fault = rejected === program ? "is not available" : "is not supported";
  const title = `${code(runs)} ${fault} here: ${other ? `use ${code(adds)}` : "do without it"}`;
  return { key: avoid(runs), title, about: "machine", isSure: true, adds, warns: { runs } };
}

/** The agent went on without what does not exist. This stands until a later call shows a better way. */
export function doWithout(attempt: Attempt): Fix | undefined {
  const { command, rejected, worked } = attempt;
  if (!rejected) return otherQuoting(attempt);
  const [program = ""] = command.words;
  if (worked.some(({ words }) => words.includes(rejected))) return;
  const isProgram = rejected === program;
  const head = headOf(command.words);
  if (isProgram ? program.includes("/") : !isFlag(rejected) && !head.includes(rejected)) return;
  const before = head.includes(rejected) ? head.slice(0, head.indexOf(rejected)) : head;
  const runs = [...before, rejected.replace(/=.*/s, "")];
  const title = `${code(runs)} is not ${isProgram ? "available" : "supported"} here: do without it`;
  const about = isProgram || SYSTEM_TOOL.test(program) ? "machine" : "project";
  return { key: avoid(runs), title, about, isSure: true, adds: [], warns: { runs } };
}
