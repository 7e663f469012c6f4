/** How a run ended. Only `success` counts towards promotion. */
export type CompletionStatus = "success" | "failed" | "timeout";

/** One call of a run. */
export interface ToolCall {
  /** As the host names it, such as `Bash` or `write_file`. */
  name: string;
  /** The host's arguments, or just the command or path. */
  input?: unknown;
  /** Default: whether there is an `error`. */
  failed?: boolean;
  error?: string;
}

/** What a skill tells an agent to do. */
export interface Procedure {
  /** What it does and when to use it. Hosts choose skills by this. */
  description: string;
  steps: string[];
  pitfalls?: string[];
}

/** A finished run of an agent or subagent. */
export interface Completion {
  status: CompletionStatus;
  /** A count, or the calls themselves in order. */
  toolCalls: number | readonly ToolCall[];
  /** The task in a sentence. It is stored as hashed terms and a few words of the name. */
  summary?: string;
  /** Stored as a hash. */
  sessionId?: string;
  /** Reports with one id count once. Default: derived from the session id, summary and call count. */
  runId?: string;
  /** Default: whether the listed calls span files, the web and the shell. */
  multiDomain?: boolean;
  /** Default: whether a listed call failed and its tool later succeeded. */
  errorRecovery?: boolean;
  /** Ignore both thresholds. Default: `false`. */
  force?: boolean;
  /** The skill to make or count for, instead of the one that the summary resembles. */
  name?: string;
  /** Stored as they are, once masked. */
  tags?: readonly string[];
  /** Stored as it is, once masked. Without a description, the name and tags stand in. */
  procedure?: Partial<Procedure>;
}
