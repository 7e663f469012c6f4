import { type Diagnostic, MemError, type MemoryType } from "@mem/core";
import { createRecall, formatIndicator, type Recall, type RecallFilter, type RecallHit } from "@mem/refs";
import { allMemories, lookUpPersonal } from "../learn/personal.js";
import type { Memories, Workspace } from "../workspace.js";
import { findMemory, type MemoryEntry, toEntry } from "./entry.js";
import { checkOutdated } from "./outdated.js";

/** Options of `list`. */
export interface ListOptions {
  /** Naming `archived` includes those. */
  type?: MemoryType;
  /** In any letter case. */
  tag?: string;
  /** Only those in this agent's own scope. */
  agent?: string;
  /** Default: `false`. */
  includeArchived?: boolean;
  /** Told of each file that could not be read whole. */
  onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** What `recall` found, best first. */
export interface Recalled {
  results: (MemoryEntry & Omit<RecallHit, "memory"> & { /** The mark that cites it. */ indicator?: string })[];
  /** How many more were within the limit, but not the budget. */
  omitted: number;
  diagnostics: Diagnostic[];
}

/** One search for each workspace, so that its index and embeddings are kept from one call to the next. */
const searches = new WeakMap<Workspace, { settings: string; latest: Memories; search: Recall }>();

export async function list(workspace: Workspace, options: ListOptions = {}): Promise<MemoryEntry[]> {
  const { type, tag, agent, includeArchived = false, onDiagnostic } = options;
  const { memories, diagnostics } = await (await allMemories(workspace)).store.list();
  for (const diagnostic of diagnostics) onDiagnostic?.(diagnostic);
  return memories
    .filter((memory) => (type === undefined ? includeArchived || memory.type !== "archived" : memory.type === type))
    .filter(({ scope }) => agent === undefined || scope === `agents/${agent}`)
    .filter(({ tags }) => tag === undefined || tags.some((own) => own.toLowerCase() === tag.toLowerCase()))
    .map(toEntry);
}

export async function show(workspace: Workspace, name: string): Promise<MemoryEntry> {
  const memory = await findMemory((await allMemories(workspace)).store, name).catch(async (error) => {
    const proposal = MemError.is(error, "memory_not_found") && (await lookUpPersonal(workspace, name));
    return proposal ? proposal.folder.shown(proposal.memory) : Promise.reject(error);
  });
  return { ...toEntry(memory), ...(await checkOutdated(workspace.deps, memory)) };
}

export async function recall(workspace: Workspace, query: string, filter?: RecallFilter): Promise<Recalled> {
  const memories = await allMemories(workspace);
  const { results, ...rest } = await searchOf(workspace, memories)(query, filter);
  return {
    ...rest,
    results: await Promise.all(
      results.map(async ({ memory, ...hit }) => ({
        ...toEntry(memory),
        ...hit,
        ...(await checkOutdated(memories, memory)),
        indicator: formatIndicator(memory, memories),
      })),
    ),
  };
}

function searchOf(workspace: Workspace, latest: Memories): Recall {
  const settings = JSON.stringify(latest.config.cruxMemories);
  const known = searches.get(workspace);
  if (known?.settings === settings) return Object.assign(known, { latest }).search;
  const store = { ...latest.store, list: () => (searches.get(workspace)?.latest ?? latest).store.list() };
  const search = createRecall({ ...latest, store, embed: workspace.options.embed });
  searches.set(workspace, { settings, latest, search });
  return search;
}
