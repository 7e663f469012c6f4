/** How a process ended. A non-zero exit is a result, not an exception. */
export interface RunResult {
  /** `null` when a signal or the time limit ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** Options of one `Run` call. */
export interface RunOptions {
  cwd?: string;
  /** The whole environment of the process. Default: the runner's own. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Written to standard input, which is then closed. */
  input?: string;
  /** Default: 60,000. */
  timeoutMs?: number;
  /** Ends the program early, as the time limit does. */
  signal?: AbortSignal;
}

/** Starts a program without a shell. Rejects with `command_not_found` when it is not installed. */
export type Run = (command: string, args: readonly string[], options?: RunOptions) => Promise<RunResult>;

/** Runs `git` with these arguments in the project's root. */
export type Git = (args: readonly string[]) => Promise<RunResult>;
