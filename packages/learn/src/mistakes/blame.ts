import { type Command, isFlag, isViewer, mentions, onlyLooks } from "./commands.js";
import type { ErrorLine } from "./read-error.js";

/** The command of a line that an error is about. */
export interface Blame {
  command: Command;
  /** The flag, subcommand or program that the error says does not exist. */
  rejected?: string;
}

const UNSUPPORTED =
  /(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such) (?:\w+ )?(?:option|flag|argument|switch|command|subcommand)s?\W+(\w[\w-]*)/i;
const NO_PROGRAM = /command not found|: not found$|not recognized as|for command|executable/i;
export const NO_PATH = /no such file|did not match any|does not exist|cannot find (?:the )?path|ENOENT/i;

export function blame(commands: readonly Command[], { line: error, isFlagged }: ErrorLine): Blame | undefined {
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

  const workers = commands.filter((command) => !onlyLooks(command));
  const isNamed = ({ words }: Command): boolean => words.some((word) => word.length > 2 && mentions(error, word));
  // What `cat` or `grep` printed is a file's text, unless the program itself or the shell speaks.
  const byShell = /^(?:\S*sh|\(eval\)):/.test(error) ? commands.find(isNamed) : undefined;
  const command =
    speakers[0] ??
    byShell ??
    workers.find(isNamed) ??
    workers.find(({ words }) => /^\w+Error:/.test(error) && words.some((word) => /^-[ce]?$/.test(word))) ??
    workers[0] ??
    (isFlagged ? commands.find((each) => !isViewer(each)) : undefined);
  return command && { command };
}

/** Errors print `--color=auto` as `color`, and one letter of `-oP` as `P`. */
function spells(word: string, name: string): boolean {
  if (word.replace(/^-+|=.*/gs, "") === name) return true;
  return name.length === 1 && isFlag(word) && !word.startsWith("--") && word.includes(name);
}
