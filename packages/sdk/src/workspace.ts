import { createInMemoryStorage, type Diagnostic, MemError, type Storage } from "@mem/core";
import { toDiagnostic } from "@mem/core/internal";
import { loadLibraryConfig } from "@mem/core/internal/formats";
import { createFsStorage } from "@mem/fs-store";
import { projectsAround } from "@mem/fs-store/internal";
import { type Configured, checkPolicies, findStores, isMemOff, type Surroundings } from "@mem/hooks/internal";
import type { TriggerStore } from "@mem/triggers";

import type { JoinedStore } from "@mem/triggers/internal/joined";
import { type Machine, openMachine } from "./machine.js";
import type { MemOptions } from "./options.js";

/** The project's config, with its memory files and trigger files as one store. */
export interface Memories extends Configured {
  store: JoinedStore;
}

/** What every workflow starts from. Each call reads the config and finds the stores again, so that edits count at once. */
export interface Workspace {
  options: MemOptions;
  around: Surroundings;
  /** Absent for a project that is not on a disk. */
  machine: Machine | undefined;
  configured(): Promise<Configured>;
  triggerStores(): Promise<{ stores: TriggerStore[]; diagnostics: Diagnostic[] }>;
  /** Rejects with `memories_disabled` when the config turns them off. */
  memories(): Promise<Memories>;
}

export function openWorkspace(options: MemOptions): Workspace {
  const { dir, storage, env = process.env } = options ?? {};
  const isOnDisk = typeof dir === "string" && dir !== "";
  if (isOnDisk === (typeof storage?.update === "function")) {
    throw new MemError(
      "invalid_argument",
      'createMem needs either a folder or a Storage, as in createMem({ dir: "." }).',
    );
  }
  if (options.learn !== undefined && !["auto", "propose", "off"].includes(options.learn))
    throw new MemError(
      "invalid_argument",
      `learn takes "auto", "propose" or "off", not ${JSON.stringify(options.learn)}.`,
    );
  const machine = isOnDisk ? openMachine(dir, env) : undefined;
  const around = {
    ...surroundings(options, machine),
    ...checkPolicies(options),
    projectsAround: machine && projectsAround,
  };

  const workspace: Workspace = {
    options,
    around,
    machine,
    configured: async () => ({ ...around, config: options.config ?? (await loadLibraryConfig(around.storage)) }),

    async triggerStores() {
      const diagnostics: Diagnostic[] = [];
      const stores = await findStores(around, machine?.cwd, (error) =>
        diagnostics.push(toDiagnostic("a trigger store", error)),
      );
      return { stores, diagnostics };
    },

    async memories() {
      const { openMemories } = await import("@mem/hooks/internal/parts");
      const configured = await workspace.configured();
      return { ...configured, store: openMemories(configured, (await workspace.triggerStores()).stores) };
    },
  };
  return workspace;
}

function surroundings(
  { storage, state, config, learn, env = process.env, now = () => new Date() }: MemOptions,
  machine: Machine | undefined,
): Surroundings {
  const folders = machine && (machine.env.HOME || machine.env.USERPROFILE) ? machine.userFolders() : undefined;
  const userPlace = (root: string | undefined): Storage =>
    root ? createFsStorage({ root, durable: false, followLinks: true }) : createInMemoryStorage();
  return {
    storage: machine?.storage ?? (storage as Storage),
    state: state ?? userPlace(folders?.state),
    stateRoot: state ? undefined : folders?.state,
    learn,
    keepsNothing: isMemOff(env),
    cache: userPlace(folders?.cache),
    project: machine?.project ?? { root: "", mainRoot: "" },
    home: folders?.home,
    open: machine && createFsStorage,
    run: machine?.run,
    config,
    now,
    openTranscript: undefined,
  };
}
