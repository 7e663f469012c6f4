import type { Diagnostic, FileChange } from "@mem/core";
import { MemError } from "@mem/core";
import { isEchoOfUse } from "@mem/hooks/internal";
import {
  createReferenceTracker,
  createUpkeep,
  formatIndicator,
  type RecordResult,
  type ReferenceSource,
  type RuleOptions,
  type Tracker,
} from "@mem/refs";
import { isPersonalName } from "../learn/personal.js";
import type { Workspace } from "../workspace.js";
import { findMemory, type MemoryName, toName } from "./entry.js";

/** Counts which memories get used. Citations in a session's replies are counted without it. */
export interface References {
  /** Counts one use. For a personal lesson nothing is written, and the status is `disabled`. */
  record(
    memory: string,
    source: ReferenceSource,
    options?: {
      /**
       * Set this when the agent reports its own use through a tool. Its citation of that use then adds no second
       * reference, and this id stands in where `source` names no conversation or work item.
       */
      agentSession?: string;
    },
  ): Promise<RecordResult>;
  /** Every tracker, the most cited first. */
  list(): Promise<{ trackers: (Tracker & { orphaned: boolean; ruleSuggested: boolean })[]; diagnostics: Diagnostic[] }>;
  /** Writes a much-cited memory as a host's permanent rule. `path` is that rule's file. */
  writeRule(
    memory: string,
    options: RuleOptions & { dryRun?: boolean },
  ): Promise<MemoryName & { changes: FileChange[] }>;
}

export function openReferences(workspace: Workspace): References {
  return {
    async record(name, source, { agentSession } = {}) {
      // A tracker is a file in the repository, where nothing personal goes.
      if (await isPersonalName(workspace, name)) return { status: "disabled" };
      const memories = await workspace.memories();
      const { config, state, project, now, store } = memories;
      const { enabled, promotionToRuleThreshold } = config.cruxMemories.referenceTracking;
      const refs = createReferenceTracker(memories);
      if (agentSession === undefined || !enabled) {
        // The tracker finds a slug without reading every memory.
        return refs.record(name, source).catch(async (error) => {
          if (!MemError.is(error, "memory_not_found")) throw error;
          return refs.record(await findMemory(store, name), source);
        });
      }
      const memory = await findMemory(store, name);
      const use = { slug: memory.slug, by: "tool", conversation: source.conversation } as const;
      const isEcho = await isEchoOfUse(state, project.mainRoot, use, now()).catch(() => false);
      const tracker = isEcho ? await refs.get(memory) : undefined;
      if (!tracker) return refs.record(memory, { ...source, conversation: source.conversation ?? agentSession });
      const ruleSuggested = tracker.references > promotionToRuleThreshold;
      return { status: "recorded", memory, tracker, indicator: formatIndicator(memory, { config }), ruleSuggested };
    },

    async list() {
      const memories = await workspace.memories();
      const refs = createReferenceTracker(memories);
      const { trackers, diagnostics } = await refs.list();
      const orphans = new Set((await refs.findOrphans()).orphans.map(({ slug }) => slug));
      const threshold = memories.config.cruxMemories.referenceTracking.promotionToRuleThreshold;
      const entries = trackers.map((tracker) => {
        const orphaned = orphans.has(tracker.slug);
        return { ...tracker, orphaned, ruleSuggested: !orphaned && tracker.references > threshold };
      });
      return { trackers: entries, diagnostics };
    },

    async writeRule(name, options) {
      const memories = await workspace.memories();
      const upkeep = createUpkeep(memories);
      const { memory, path, changes } = await upkeep.planRule((await findMemory(memories.store, name)).slug, options);
      if (!options.dryRun) await upkeep.apply({ changes });
      return { ...toName(memory), path, changes };
    },
  };
}
