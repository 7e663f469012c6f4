import type { Diagnostic } from "@mem/core";
import type { Experience } from "@mem/core/internal/experience";
import type { FollowedLog } from "../log/follow-log.js";
import type { Skill } from "../skills/discover-skills.js";
import { type Descriptions, indexDescriptions } from "./descriptions.js";
import { COLUMN, ROW } from "./feature-table.js";
import { SkillCounts } from "./holders.js";
import { addToLatest, type RoutedRun, toRouted } from "./latest-runs.js";
import { buildModel, type SkillModel } from "./skill-model.js";

/** What the learning strategy routes by. */
export interface Models {
  /** In the catalogue's order. */
  all: readonly SkillModel[];
  holders: SkillCounts;
  descriptions: Descriptions;
  /** The log's damaged lines. */
  diagnostics: Diagnostic[];
}

/** Gives the models as the log now has them, or `undefined` when that takes more work than one call may do. */
export type ModelSource = (day: number) => Promise<Models | undefined>;

/** Keeps the models in memory, and builds a skill's again when its runs or the day have changed. */
export function modelsOfLog(skills: readonly Skill[], log: FollowedLog): ModelSource {
  const [all, holders, descriptions] = [[] as SkillModel[], new SkillCounts(), indexDescriptions(skills)];
  const sources: { entries: readonly Experience[]; day: number }[] = [];
  const routed = new WeakMap<Experience, RoutedRun>();
  return async (day) => {
    await log.catchUp();
    for (const [i, { name }] of skills.entries()) {
      const entries = log.entriesOf(name);
      if (sources[i]?.entries === entries && sources[i].day === day) continue;
      const latest: RoutedRun[] = [];
      for (const entry of entries) {
        if (!routed.has(entry)) routed.set(entry, toRouted(entry));
        addToLatest(latest, routed.get(entry) as RoutedRun);
      }
      const model = buildModel(descriptions.of(i), latest, day);
      swapShares(holders, all[i], model);
      [all[i], sources[i]] = [model, { entries, day }];
    }
    return { all, holders, descriptions, diagnostics: log.diagnostics() };
  };
}

export function swapShares(holders: SkillCounts, before: SkillModel | undefined, after: SkillModel): void {
  const count = ({ keys, rows }: SkillModel, sign: number): void => {
    for (let place = 0; place < keys.length; place++)
      holders.add(keys[place] as number, sign * (rows[place * ROW + COLUMN.share] as number));
  };
  if (before) count(before, -1);
  count(after, 1);
}
