import type { Config, Run } from "@mem/core";
import type { FastStorage } from "@mem/core/internal";

import type { HostAbilities } from "../hosts/adapter.js";
import type { KnownProject } from "../state/activity.js";
import type { Session } from "../state/session.js";
import type { TranscriptSource } from "../transcripts/lines.js";
import type { BlockPolicies } from "./block-policies.js";

export type { FastStorage };

/** The storages, settings and helpers that a handler was given, with every default filled in. */
export interface Dependencies extends BlockPolicies {
  storage: FastStorage;
  state: FastStorage;
  /** The folder of `state`, if it is on a disk. */
  stateRoot?: string;
  cache: FastStorage;
  /** Overrules the config. */
  learn?: LearnMode;
  /** `MEM_OFF`: memories fire and block, and nothing is learned, logged or counted as cited. */
  keepsNothing?: boolean;
  /** A hook for all projects, in one that has not run `mem init`: nothing is written into it. */
  leavesProjectAlone?: boolean;
  /** Makes its own edit to the conversation's session file along with the loop's, which spares a second write. */
  onSessionWrite?(file: object): void;
  /** Both paths are empty for a project that is not on a disk. */
  project: KnownProject;
  /** The folder in which the session began, where that is known. */
  startedIn?: string;
  /** The projects that a folder is in, the nearest first. Their blocks hold too. */
  projectsAround?(folder: string): KnownProject[];
  home: string | undefined;
  /** Where a host's usual path is in `home`, if a variable has moved it. */
  locate?: (path: string) => string;
  open: ((options: { root: string; followLinks?: boolean }) => FastStorage) | undefined;
  config: Config | undefined;
  now: () => Date;
  run: Run | undefined;
  openTranscript:
    | ((
        path: string,
        wanted: { lastBytes: number },
      ) => TranscriptSource | undefined | Promise<TranscriptSource | undefined>)
    | undefined;
}

export interface Configured extends Dependencies {
  config: Config;
}

/** What the loop and its handlers have for one payload. */
export interface EventContext extends Configured {
  abilities: HostAbilities;
  /** Whether the reply to this payload reaches the model. */
  speaks: boolean;
  /** The session's state as it was when first asked for. */
  session(): Promise<Session>;
  updateSession<Result = void>(edit: (session: Session) => Result): Promise<Result>;
  /** Like `updateSession`, but a subagent reaches its parent's state. */
  updateConversation<Result = void>(edit: (session: Session) => Result): Promise<Result>;
  /** Whether the agent has mem's MCP tools. */
  hasTools?(): Promise<boolean>;
  /** Runs one step. A fault in it is kept for `mem doctor`, and the other steps go on. */
  attempt<Result>(handler: () => Promise<Result>): Promise<Result | undefined>;
  /** Like `attempt`, for a step that could have refused the call. The user hears of a fault in it. */
  attemptBlock<Result>(handler: () => Promise<Result>): Promise<Result | undefined>;
}

export function openHome({ home, open }: Dependencies): FastStorage | undefined {
  return home === undefined ? undefined : open?.({ root: home });
}

/** `false` when the folder is surely empty. */
export async function mayHoldFiles(place: FastStorage, folder: string): Promise<boolean> {
  return place.exists?.(folder) ?? (await place.list(folder, { recursive: true })).length > 0;
}

/** `auto` saves what is safe and proposes the rest, `propose` saves nothing by itself, and `off` keeps nothing. */
export type LearnMode = "auto" | "propose" | "off";
