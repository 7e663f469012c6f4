import { type Command, headOf, isFlag, isViewer, mentions, onlyLooks } from "./commands.js";
import { type ErrorLine, SHELL_SAYS } from "./read-error.js";

/** The command of a line that an error is about. */
export interface Blame {
  command: Command;
  /** The flag, subcommand or program that the error says does not exist. */
  rejected?: string;
}

const UNSUPPORTED =
  /(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such) (?:\w+ )?(?:option|flag|argument|switch|command|subcommand)s?\W+(\w[\w-]*)/i;
const NO_PROGRAM = /command not found|: not found$|not recognized as|for command|executable/i;
const NO_TASK =
  /(?:missing|unknown|no such|no|find) (?:\w+ ){0,3}(?:script|task|target|recipe|command)\b|\b(?:script|task|target|recipe|command)\b.*not (?:found|exist)/i;
export const NO_PATH =
  /no such file|did not match any file|path not in|(?:\/|\w\.\w|file|directory|path).*does not exist|cannot find (?:the )?path|ENOENT/i;

/** `later` is a call that followed. Where the error names no command, the one that the agent tried again is to blame. */
export function blame(
  commands: readonly Command[],
  { line: error, isFlagged }: ErrorLine,
  later: readonly Command[] = [],
): Blame | undefined {
  const programOf = ({ words }: Command): string => words[0] ?? "";
  const speakers = commands.filter((command) => error.includes(`${programOf(command)}:`));
  const name = UNSUPPORTED.exec(error)?.[1];
  for (const command of name ? [...speakers, ...commands] : []) {
    const rejected = command.words.slice(1).find((word) => spells(word, name as string));
    if (rejected) return { command, rejected };
  }
  const subject = error.replace(/^\S*sh:(?! command not found$)|\b(?:command|not found|set|for)\b/g, "");
  const absent = NO_PROGRAM.test(error) && commands.find((command) => mentions(subject, programOf(command)));
  if (absent) return { command: absent, rejected: programOf(absent) };

  for (const command of NO_TASK.test(error) && !SHELL_SAYS.test(error) ? commands : []) {
    const task = headOf(command.words).findLast((word, at) => at > 0 && word !== "run" && isQuotedIn(error, word));
    if (task) return { command, rejected: task };
  }

  const workers = commands.filter((command) => !onlyLooks(command));
  const isNamed = ({ words }: Command): boolean => words.some((word) => word.length > 2 && mentions(error, word));
  // What `cat` or `grep` printed is a file's text, unless the program itself or the shell speaks.
  const byShell = SHELL_SAYS.test(error) ? commands.find(isNamed) : undefined;
  const triesOf = ({ words }: Command): Command[] =>
    later.filter((other) => headOf(other.words, 2).join() === headOf(words, 2).join());
  const retried = workers.filter((worker) => triesOf(worker).length > 0);
  const command =
    speakers[0] ??
    byShell ??
    workers.find(isNamed) ??
    workers.find(({ words }) => /^\w+Error:/.test(error) && words.some((word) => /^-[ce]?$/.test(word))) ??
    retried.find((worker) => triesOf(worker).every(({ words }) => words.join() !== worker.words.join())) ??
    retried[0] ??
    workers[0] ??
    (SHELL_SAYS.test(error) && isFlagged ? commands[0] : undefined) ??
    (isFlagged ? commands.find((each) => !isViewer(each)) : undefined);
  return command && { command };
}

function isQuotedIn(error: string, word: string): boolean {
  return error.split(/["'`]/).some((part, at) => at > 0 && part === word);
}

/**
 * Whether an error's word stands for this argument. Errors print `--color=auto` as `color`, and one letter of `-oP` as
 * `P`.
 */
function spells(word: string, name: string): boolean {
  if (word.replace(/^-+|=.*/gs, "") === name) return true;
  return name.length === 1 && isFlag(word) && !word.startsWith("--") && word.includes(name);
}
