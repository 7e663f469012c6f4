import { type Config, createInMemoryStorage, MemError, type Run, type Storage } from "@mem/core";
import { snapshot, usualReads } from "@mem/core/internal";
import type { HostDefinition } from "./hosts/contract.js";
import { checkHost, type Host } from "./hosts/host.js";
import { type BlockPolicies, checkPolicies } from "./loop/block-policies.js";
import type { Dependencies } from "./loop/event-context.js";
import { type HookResult, handlePayload } from "./loop/handle-payload.js";
import { LIBRARY_PROGRAM } from "./loop/library-program.js";
import type { TranscriptSource } from "./transcripts/lines.js";

/** Options of `createHookHandler`. */
export interface HookHandlerOptions extends BlockPolicies {
  /** Rooted at the project. */
  storage: Storage;
  /** Whose payloads come in and whose replies go out. Default: `"claude"`. */
  host?: Host | HostDefinition;
  /** The user's own place for ledgers, counts, faults and guard approvals. Default: memory. */
  state?: Storage;
  /** For the compiled memories. Anything in it can be deleted. Default: memory. */
  cache?: Storage;
  /** Default: the project's config file as it is at each event, or else `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
  /** Where the project is, as `findProject` says. Give it when projects share a `state`, or to reuse a `cache` after a restart. Default: none. */
  project?: { root: string; mainRoot: string };
  /** Opens a folder outside the project, as `createFsStorage` does. Default: only `storage` is read. */
  open?: (options: { root: string; followLinks?: boolean }) => Storage;
  /** The user's home folder, for their own trigger stores and skills. It needs `open`. Default: none. */
  home?: string;
  /** Starts programs in the project's root. Default: no guard runs. */
  run?: Run;
  /** Gives the transcript at a payload's path, or `undefined` if there is none. Its last bytes are enough. Default: none is read. */
  openTranscript?: (
    path: string,
    wanted: { lastBytes: number },
  ) => TranscriptSource | undefined | Promise<TranscriptSource | undefined>;
}

/** The loop that `mem-hook` runs, in your own process. */
export interface HookHandler {
  /** Handles one hook payload. It never rejects: what went wrong is in `faults`. */
  handle(payload: unknown): Promise<HookResult>;
}

/**
 * Opens a project for hooks. Each event sees the files as they are at that moment.
 *
 * @example
 * ```ts
 * import { createFsStorage } from "@mem/fs-store";
 * import { createHookHandler } from "@mem/hooks";
 *
 * const hooks = createHookHandler({ storage: createFsStorage({ root: "." }), host: "claude" });
 * const { reply } = await hooks.handle({
 *   hook_event_name: "PreToolUse",
 *   session_id: "monday",
 *   tool_name: "Bash",
 *   tool_input: { command: "git push --force" },
 * });
 * ```
 */
export function createHookHandler(options: HookHandlerOptions): HookHandler {
  if (typeof options?.storage?.read !== "function") {
    throw new MemError("invalid_argument", "createHookHandler needs the project's Storage, as in { storage }.");
  }
  const host = checkHost(options.host ?? "claude");
  const storage = snapshot(options.storage, usualReads());
  const { config, open, home, run, openTranscript } = options;
  const deps: Dependencies = {
    ...{ storage, config, open, home, run, openTranscript },
    ...checkPolicies(options),
    state: options.state ?? createInMemoryStorage(),
    cache: options.cache ?? createInMemoryStorage(),
    project: options.project ?? { root: "", mainRoot: "" },
    now: options.now ?? (() => new Date()),
  };

  return {
    handle(payload) {
      storage.refresh?.();
      return handlePayload(deps, LIBRARY_PROGRAM, host, payload);
    },
  };
}
