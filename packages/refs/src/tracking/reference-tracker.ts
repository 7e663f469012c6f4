import { createConfig, type Diagnostic, MemError, type Memory, maskSecrets, type Storage } from "@mem/core";
import { foldKey, formatDay, oneLine, readText, TRACKER_SUFFIX, trackerPath, updateText } from "@mem/core/internal";
import {
  assertMemoriesEnabled,
  CONVERSATION_KEY,
  loadTrackers,
  parseTracker,
  REFERRER_KEYS,
  type Referrer,
  settleTracker,
  type Tracker,
  withMarks,
} from "@mem/core/internal/formats";
import type { RefsOptions, Settings } from "../options.js";
import { formatIndicator } from "./citations.js";
import { createMemoryFinder } from "./find-memory.js";
import { orphansAmong } from "./orphans.js";
import { addReference, rankReferrers } from "./referrers.js";
import { editTracker, formatTracker } from "./write-tracker.js";

const LONGEST_ID = 256;
const LONGEST_CONTEXT = 500;

/** Who used a memory. Give `work` or `conversation`; with both, the work item counts. */
export interface ReferenceSource {
  /** The id of a work item, stored under the project's `unitOfWork` key. */
  work?: string;
  /** The id of a conversation outside any work item. */
  conversation?: string;
  /** How the memory was used. Secrets are masked, and it is cut at 500 characters. */
  context?: string;
}

/** What `record` did. It is `disabled`, and nothing is written, when `referenceTracking.enabled` is false. */
export type RecordResult =
  | { status: "disabled" }
  | {
      status: "recorded";
      memory: Memory;
      tracker: Tracker;
      /** The mark for the agent's reply, unless `indicateInOutput` is false. */
      indicator?: string;
      /** Whether the count exceeds `promotionToRuleThreshold`. This is advice: no rule is written. */
      ruleSuggested: boolean;
    };

/** The reference trackers of one project. A memory is named by its slug or id, or given as an object with its path. */
export interface ReferenceTracker {
  /** Counts one use, atomically across processes. Rejects, and writes nothing, if the tracker is damaged. */
  record(memory: string | { path: string }, source: ReferenceSource): Promise<RecordResult>;
  /** `undefined` for a memory that was never cited. */
  get(memory: string | { path: string }): Promise<Tracker | undefined>;
  /** Every tracker, the most cited first, and a diagnostic for each damaged one. */
  list(): Promise<{ trackers: Tracker[]; diagnostics: Diagnostic[] }>;
  /** The trackers whose memory is gone. */
  findOrphans(): Promise<{ orphans: Tracker[]; diagnostics: Diagnostic[] }>;
  /** Deletes the trackers of those slugs that are still orphans, and returns them. */
  deleteOrphans(slugs: readonly string[]): Promise<Tracker[]>;
}

/**
 * Opens the trackers in a storage. Throws `memories_disabled` when the config turns memories off.
 *
 * @example
 * ```ts
 * import { createFsStorage } from "@mem/fs-store";
 * import { createReferenceTracker } from "@mem/refs";
 *
 * const refs = createReferenceTracker({ storage: createFsStorage({ root: "." }) });
 * await refs.record("run-migrations-first", { conversation: "monday" }); // the slug of a saved memory
 * ```
 */
export function createReferenceTracker({
  storage,
  config = createConfig(),
  now = () => new Date(),
  store,
}: RefsOptions): ReferenceTracker {
  assertMemoriesEnabled(config);
  const settings = config.cruxMemories;
  const { enabled, maxReferencesStored, promotionToRuleThreshold } = settings.referenceTracking;
  const findMemory = createMemoryFinder(storage, settings, store);

  const refs: ReferenceTracker = {
    async record(target, source) {
      if (!enabled) return { status: "disabled" };
      const reference = toReferrer(source, settings, formatDay(now()));
      const memory = await findMemory(target);
      const path = trackerPath(settings, memory.slug);
      const counted = (old?: Tracker): Tracker => ({
        slug: memory.slug,
        path,
        references: (old?.references ?? 0) + 1,
        lastReferenced: reference.last,
        strength: memory.strength,
        recentReferences: rankReferrers(addReference(old?.recentReferences ?? [], reference), maxReferencesStored),
      });
      let tracker = counted();
      const mark = (await isMergedByGit(storage)) ? [Math.random().toString(36).slice(2, 7)] : [];
      await updateText(storage, path, (current) => {
        const { text, marks } = settleTracker(current ?? "");
        const old = current === undefined ? undefined : parseTracker(text, path);
        tracker = counted(old);
        const next = old ? editTracker(text, old, tracker) : formatTracker(tracker);
        return withMarks({ text: next, marks: [...marks, ...mark] });
      });
      const ruleSuggested = tracker.references > promotionToRuleThreshold;
      return { status: "recorded", memory, tracker, indicator: formatIndicator(memory, { config }), ruleSuggested };
    },

    async get(target) {
      const path = trackerPath(settings, (await findMemory(target)).slug);
      const text = await readText(storage, path);
      return text === undefined ? undefined : parseTracker(text, path);
    },

    async list() {
      const { trackers, diagnostics } = await loadTrackers(storage, settings);
      return { trackers: trackers.sort((a, b) => b.references - a.references), diagnostics };
    },

    async findOrphans() {
      const { trackers, diagnostics } = await loadTrackers(storage, settings);
      return { orphans: await orphansAmong(trackers, storage, settings, await store?.list()), diagnostics };
    },

    async deleteOrphans(slugs) {
      const confirmed = new Set(slugs);
      const orphans = (await refs.findOrphans()).orphans.filter(({ slug }) => confirmed.has(slug));
      for (const { path } of orphans) await storage.update(path, () => undefined);
      return orphans;
    },
  };
  return refs;
}

/** Elsewhere a tracker needs no marks, and stays exactly as the original tool writes it. */
async function isMergedByGit(storage: Storage): Promise<boolean> {
  const attributes = await readText(storage, ".gitattributes").catch(() => undefined);
  return attributes?.includes(`${TRACKER_SUFFIX} merge=union`) ?? false;
}

function toReferrer(source: ReferenceSource | undefined, { unitOfWork }: Settings, today: string): Referrer {
  const { work, conversation, context } = source ?? {};
  const id = work ?? conversation;
  if (typeof id !== "string" || id.trim() === "" || id.length > LONGEST_ID) {
    const message = `A reference needs the id of a conversation or a work item, of 1 to ${LONGEST_ID} characters.`;
    throw new MemError("invalid_argument", message);
  }
  const kind = typeof work === "string" ? unitOfWork : CONVERSATION_KEY;
  if (["", ...REFERRER_KEYS].includes(foldKey(kind))) {
    const message = `cruxMemories.unitOfWork cannot be "${kind}" in a tracker. Use a word such as "spec".`;
    throw new MemError("invalid_config", message);
  }
  const note = oneLine(maskSecrets(context ?? ""))
    .slice(0, LONGEST_CONTEXT)
    .replace(/[\ud800-\udbff]$/, "");
  return { kind, id: maskSecrets(id.trim()), count: 1, last: today, ...(note && { context: note }) };
}
