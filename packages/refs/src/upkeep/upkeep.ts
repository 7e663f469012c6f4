import { createConfig, createMemoryStore, type FileChange, MemError, type Memory, type MemoryType } from "@mem/core";
import { applyChanges, formatDay, isMemoryPath, isMemoryType, readText } from "@mem/core/internal";
import { loadTrackers, RawYaml } from "@mem/core/internal/formats";
import type { RefsOptions } from "../options.js";
import { foldSlug } from "../tracking/orphans.js";
import { createReferenceTracker } from "../tracking/reference-tracker.js";
import type { Relate } from "./find-pairs.js";
import { countIdleDays, type Watched } from "./idle-days.js";
import { isIdleFor } from "./judge-memory.js";
import { fieldOf } from "./memory-fields.js";
import type { UpkeepAction, UpkeepPlan } from "./plan.js";
import { planSleep } from "./plan-sleep.js";
import { composeRule, type RuleOptions } from "./rules.js";
import { logSleep } from "./sleep-log.js";

/** Options of `createUpkeep`. */
export interface UpkeepOptions extends RefsOptions {
  /** Finds conflicts and near-duplicates. Default: none are listed. */
  relate?: Relate;
  /** When use could be seen, and what fired. Default: only the dates in the trackers tell. */
  watched?: Watched;
}

/** Promotes, retires and restores the memories of one project. Only `apply` writes. */
export interface Upkeep {
  /** Works out a sleep. The memories and trackers named in `skip` are left as they are. */
  plan(options?: { skip?: readonly string[] }): Promise<UpkeepPlan>;
  /** Brings back an archived memory and restarts its idle days. `type` defaults to the one it had. */
  planRestore(slug: string, options?: { type?: MemoryType }): Promise<{ memory: Memory; changes: FileChange[] }>;
  /** Turns a memory into a host's permanent rule. An existing rule is never overwritten. */
  planRule(slug: string, options: RuleOptions): Promise<{ memory: Memory; path: string; changes: FileChange[] }>;
  /** Carries out any of these plans. Rejects with `stale_plan` if one of its files was edited since. */
  apply(plan: { changes: readonly FileChange[]; actions?: UpkeepAction[] }): Promise<void>;
}

/**
 * Opens a storage for upkeep. Throws `memories_disabled` when the config turns memories off.
 *
 * @example
 * ```ts
 * import { createFsStorage } from "@mem/fs-store";
 * import { createUpkeep } from "@mem/refs";
 *
 * const upkeep = createUpkeep({ storage: createFsStorage({ root: "." }) });
 * const plan = await upkeep.plan();
 * for (const { action, slug } of plan.actions) console.log(action, slug);
 * await upkeep.apply(plan);
 * ```
 */
export function createUpkeep({
  storage,
  config = createConfig(),
  now = () => new Date(),
  relate,
  watched = { days: [] },
  store: given,
}: UpkeepOptions): Upkeep {
  const settings = config.cruxMemories;
  const files = createMemoryStore({ storage, config, now });
  const store = given ?? files;
  const refs = createReferenceTracker({ storage, config, now, store: given });

  /** A plan can wait at a prompt while an agent goes on working. */
  async function checkStillIdle(slugs: readonly string[]): Promise<void> {
    if (slugs.length === 0) return;
    const { trackers } = await loadTrackers(storage, settings);
    const idleDaysOf = countIdleDays(config, trackers, watched, formatDay(now()));
    for (const memory of (await store.list()).memories.filter(({ slug }) => slugs.includes(slug))) {
      const tracker = trackers.find(({ slug }) => foldSlug(slug) === foldSlug(memory.slug));
      if (isIdleFor(idleDaysOf(memory, tracker), settings)) continue;
      const message = `"${memory.slug}" was cited or fired after this plan was made. Plan again.`;
      throw new MemError("stale_plan", message, { file: tracker?.path ?? memory.path });
    }
  }

  return {
    plan: ({ skip = [] } = {}) =>
      planSleep({ storage, store, config, settings, watched, today: formatDay(now()), relate }, skip),

    async planRestore(slug, options = {}) {
      const archived = await store.get(slug);
      if (archived.type !== "archived")
        throw new MemError("not_archived", `"${archived.slug}" is not archived. It is at ${archived.path}.`);
      const { type = formerType(archived) } = options;
      if (type === "archived") throw new MemError("invalid_argument", "Restore it to a type other than archived.");
      const patch = { type, fields: { restored_on: new RawYaml(formatDay(now())) } };
      const { results, changes } = await store.plan([{ action: "update", slug: archived.slug, patch }]);
      return { memory: results[0]?.memory as Memory, changes };
    },

    async planRule(slug, options) {
      const memory = await store.get(slug);
      const { path, text } = composeRule(memory, options);
      const threshold = settings.referenceTracking.promotionToRuleThreshold;
      if (!options.force) checkFlagged(memory, (await refs.get(memory))?.references ?? 0, threshold);
      const existing = await readText(storage, path);
      if (existing === text) return { memory, path, changes: [] };
      if (existing !== undefined)
        throw new MemError("rule_exists", `${path} exists and was left alone. Delete it to write it anew.`, {
          file: path,
        });
      return { memory, path, changes: [{ action: "write", path, before: null, after: text }] };
    },

    async apply({ changes, actions }) {
      const decaying = actions?.filter(({ action }) => action === "demote" || action === "archive") ?? [];
      await checkStillIdle(decaying.map(({ slug }) => slug));
      await applyChanges(storage, changes);
      if (actions?.length) await logSleep(storage, settings, formatDay(now()), actions);
      if (actions || changes.some(({ path }) => isMemoryPath(path))) await files.rebuildIndex();
    },
  };
}

/** The original tool notes the former type under either of the last two keys. */
function formerType(memory: Memory): MemoryType {
  const types = ["archived_from", "demoted_from", "promoted_from"].map((key) =>
    String(fieldOf(memory, key)).toLowerCase(),
  );
  return types.filter(isMemoryType).find((type) => type !== "archived") ?? "idea";
}

function checkFlagged({ slug, type }: Memory, references: number, threshold: number): void {
  if (type !== "archived" && references > threshold) return;
  const cause = type === "archived" ? "it is archived" : `it has ${references} references, not over ${threshold}`;
  throw new MemError(
    "rule_not_suggested",
    `"${slug}" is not flagged for a rule: ${cause}. Pass --force to write it anyway.`,
  );
}
