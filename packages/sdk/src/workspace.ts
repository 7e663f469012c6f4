import { createInMemoryStorage, type Diagnostic, type FileChange, MemError, type Storage } from "@mem/core";
import { homeLocator, snapshot, toDiagnostic, usualReads } from "@mem/core/internal";
import { loadLibraryConfig } from "@mem/core/internal/formats";
import { createFsStorage } from "@mem/fs-store";
import { projectsAround } from "@mem/fs-store/internal";
import { type Configured, checkPolicies, type Dependencies, findStores, isMemOff } from "@mem/hooks/internal";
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
  deps: Dependencies;
  /** Absent for a project that is not on a disk. */
  machine: Machine | undefined;
  /** The dependencies for one step of a conversation, which sees the files as they are from now on. */
  nextStep(): Dependencies;
  /** The same project through another view of its files. */
  on(storage: Storage): Workspace;
  configured(): Promise<Configured>;
  triggerStores(): Promise<{ stores: TriggerStore[]; diagnostics: Diagnostic[] }>;
  /** Rejects with `memories_disabled` when the config turns them off. */
  memories(): Promise<Memories>;
}

/** With `dir`, `files` takes the place of the project's folder. */
export function openWorkspace(options: MemOptions, files?: Storage): Workspace {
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
  const machine = isOnDisk ? { ...openMachine(dir, env), ...(files && { storage: files }) } : undefined;
  const deps: Dependencies = {
    ...dependenciesFor(options, machine),
    ...checkPolicies(options),
    projectsAround: machine && projectsAround,
    ...(files && { open: (place) => (place.root === machine?.project.root ? files : createFsStorage(place)) }),
  };
  return workspaceOn(options, deps, machine);
}

/** The workspace for one short operation, in which a storage on a network answers the usual reads in one round trip. */
export function briefly(workspace: Workspace): Workspace {
  const { storage } = workspace.deps;
  return storage.readMany ? workspace.on(snapshot(storage, usualReads())) : workspace;
}

/** `checkChanges` may refuse a plan before any of it is applied. */
export function workspaceOn(
  options: MemOptions,
  deps: Dependencies,
  machine: Machine | undefined,
  checkChanges?: (changes: readonly FileChange[]) => Promise<void>,
): Workspace {
  // The loop keeps what it has compiled for as long as it is given the same objects.
  const view = snapshot(deps.storage, usualReads());
  const inSteps = { ...deps, storage: view };
  const workspace: Workspace = {
    options,
    deps,
    machine,
    nextStep() {
      view.refresh?.();
      return inSteps;
    },
    on: (storage) => workspaceOn(options, { ...deps, storage }, machine, checkChanges),
    configured: async () => ({ ...deps, config: options.config ?? (await loadLibraryConfig(deps.storage)) }),

    async triggerStores() {
      const diagnostics: Diagnostic[] = [];
      const stores = await findStores(deps, machine?.cwd, (error) =>
        diagnostics.push(toDiagnostic("a trigger store", error)),
      );
      return { stores, diagnostics };
    },

    async memories() {
      const { openMemories } = await import("@mem/hooks/internal/handlers");
      const configured = await workspace.configured();
      const store = openMemories(configured, (await workspace.triggerStores()).stores);
      const apply: JoinedStore["apply"] = async (plan) => {
        await checkChanges?.(plan.changes);
        await store.apply(plan);
      };
      return { ...configured, store: { ...store, apply } };
    },
  };
  return workspace;
}

function dependenciesFor(
  { storage, state, config, learn, env = process.env, now = () => new Date() }: MemOptions,
  machine: Machine | undefined,
): Dependencies {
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
    locate: homeLocator(env, folders?.home),
    open: machine && createFsStorage,
    run: machine?.run,
    config,
    now,
    openTranscript: undefined,
  };
}
