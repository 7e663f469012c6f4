import type { HookEvent } from "../hook-event.js";
import type { Json } from "../json-values.js";
import type { Turn } from "../transcripts/turn.js";
import type { HostAdapter } from "./adapter.js";

/** Everything that mem knows of a coding agent. It is accepted wherever a host's name is. */
export interface HostDefinition extends HostAdapter {
  layout: HostLayout;
  /** Where the host looks for skills, in a project or in the home folder. */
  skillFolders: readonly string[];
  /** Default: its transcripts are not read. */
  transcripts?: HostTranscripts;
  /** The payload that the host sends before it runs a shell command. `mem doctor` tests with it. */
  shellCall(command: string, cwd: string): Json;
}

/** Where a host keeps its settings, and how it spells them. Paths start at the project's root. */
export interface HostLayout extends HostFiles {
  /** What people call the host. */
  name: string;
  /** A file for hooks that stays out of git, if the host reads one. */
  localHooksFile?: string;
  /** The same files for all of a person's projects, from their home folder. Default: there are none. */
  user?: HostFiles & {
    /** The files and folders that the environment moves, each with its new absolute path. */
    moved?(env: Readonly<Record<string, string | undefined>>): Record<string, string | undefined>;
  };
  /** Files and folders which show that a project is used with this host. */
  signs: readonly string[];
  /** Those of the hook files that load only when the host is started in the project's root. Default: none. */
  rootOnly?: readonly string[];
  allowsComments: boolean;
  /** Default: `false`. */
  allowsTrailingCommas?: boolean;
  hooks: CommandHooks | ModuleHooks;
  /** Default: `mcpServers`, with `command` and `args`. A `.toml` file is written as Codex reads it. */
  mcp?: { key: string; entry(command: readonly string[]): Json };
  /** Added to `mem mcp`, for a host that does not start servers in the project. Default: none. */
  mcpArguments?: readonly string[];
  /** What the user must do after installing. */
  nextStep: string;
}

/** The files that an installation writes. */
interface HostFiles {
  hooksFile: string;
  mcpFile: string;
  skillsFolder: string;
}

/** Hooks that are command lines, listed by event under `hooks` in a JSON file. */
export interface CommandHooks {
  events: readonly string[];
  /** Whether hooks sit in groups with a matcher. If not, they are directly under their event, in a file of `version` 1. */
  grouped: boolean;
  /** How a hook finds the project: by a variable, or by searching upwards. Default: it starts in the root. */
  root?: { variable: string } | "above";
  /** The host refuses a call when the hook's program is missing. */
  failsClosed?: true;
  /** The fields of a hook that hold its command. The first is the main one. */
  commands(lines: CommandLines): Record<string, string | undefined>;
  entry(event: string, commands: Record<string, string | undefined>): Json;
}

/** One command, for the shells that a host may give it to. */
export interface CommandLines {
  posix: string;
  /** Absent from a file that only this machine reads, unless it runs Windows. */
  powershell?: string;
  /** Runs in both, wherever there is a `powershell`. */
  either: string;
}

/** Hooks that are a JavaScript module, which the host loads. */
export interface ModuleHooks {
  /** `commands` are the ways to start `mem-hook`, best first. `./` is the project's root, and `~/` the home folder. */
  module(options: { commands: readonly (readonly string[])[]; scope: HookScope }): string;
}

/** Where a hook is registered. */
export type HookScope = "project" | "local" | "user" | "plugin";

/** How to find and read a host's transcripts, which are JSON lines. */
export interface HostTranscripts {
  /** Whether this host wrote the row. */
  owns(row: Json): boolean;
  /** What a row says of its conversation. `undefined` asks for the next one. */
  describe(row: Json): TranscriptFacts | undefined;
  createReader(turn: Turn): RowReader;
  /** The folders that may hold a project's transcripts, with where they took place if they do not say so. */
  folders?(search: TranscriptSearch): Promise<{ path: string; cwd?: string }[]>;
}

/** What a transcript says about itself. */
export interface TranscriptFacts {
  sessionId?: string;
  cwd?: string;
  isSubagent?: boolean;
}

/** Reads the rows of one transcript, in order. */
export interface RowReader {
  read(row: Json): HookEvent[];
  /** The events that were held back in case a later row changed them. */
  finish?(): HookEvent[];
}

/** The machine, as a search for transcripts sees it. */
export interface TranscriptSearch {
  env: Readonly<Record<string, string | undefined>>;
  home: string;
  /** The project's root in each of its worktrees. */
  roots: readonly string[];
  /** The names in a folder. None if it is missing. */
  list(folder: string): Promise<string[]>;
  /** Empty if the file is missing. */
  read(file: string): Promise<string>;
}
