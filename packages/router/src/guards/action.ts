import { argumentForms, changedPaths, readCommandLine } from "@mem/core/internal/shell";

/** What a skill is about to do. */
export interface GuardAction {
  files?: readonly string[];
  command?: string;
  /** The folder in which the command runs, absolute or from the project's root. Default: the root. */
  cwd?: string;
  /** The command is PowerShell's. Default: a POSIX shell's. */
  isPowerShell?: boolean;
}

/**
 * The JSON that `verify_action.py` reads. Commands are parsed here, as they are for triggers, so that a script needs
 * no parser. Scripts that have one read `commands` and `files`, and so catch more than they would alone.
 */
export function describeAction(
  { files = [], command, cwd = ".", isPowerShell }: GuardAction,
  typed: readonly string[] = command === undefined ? [] : [command],
): string {
  const lines = typed.map((line) => readCommandLine(line, { isPowerShell }));
  const commands = lines.flatMap((line) => line.commands);
  const changes = commands.map(changedPaths);
  const located = (path: string): string => (cwd === "." || /^(?:[/~]|[a-z]:\/)/i.test(path) ? path : `${cwd}/${path}`);
  const removed = changes.flatMap((change) => change.removed).map(located);
  return JSON.stringify({
    command,
    commands: commands.map(({ words }) => words.map(quoted).join(" ")),
    calls: commands.map((call) => ({ programs: call.programs, args: argumentForms(call) })),
    files: [...files, ...changes.flatMap((change) => change.written).map(located), ...removed],
    removed,
    ...(lines.some(({ isWhole }) => !isWhole) && { unread: true }),
  });
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
