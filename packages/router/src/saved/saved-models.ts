import type { Storage } from "@mem/core";
import { fileChecksum, MemError } from "@mem/core/internal";
import { logDiagnostics } from "@mem/core/internal/experience";
import type { OwnLogOptions } from "../log/own-log.js";
import { indexDescriptions } from "../route/descriptions.js";
import { SkillCounts } from "../route/holders.js";
import { type ModelSource, type Models, swapShares } from "../route/models.js";
import { buildModel, type SkillModel } from "../route/skill-model.js";
import type { Skill } from "../skills/discover-skills.js";
import { nameResolver } from "../skills/names.js";
import { type Manifest, openModelFiles } from "./model-files.js";
import { packModel, unpackModel } from "./packed-model.js";
import { emptyLogState, readNewRuns, readRuns } from "./read-new-runs.js";
import { readModels, type SavedModels, writeModels } from "./stored-models.js";

/** Where a router keeps its model between processes. */
export interface ModelCache {
  storage: Storage;
  /** A folder that only this project's router uses. Anything in it can be deleted. */
  folder: string;
  /** Do about a second's work at most, and leave the rest to later calls. */
  isHurried?: boolean;
}

/** What a hurried call may do: read this much of the log, and build models from this many runs. */
const HURRIED = { bytes: 48 * 1024 * 1024, runs: 25_000 };
const OTHER_WRITER_MS = 50;
const UNHURRIED = { bytes: Infinity, runs: Infinity };

/** Keeps the models in a cache. A new line of the log costs one skill's model, and a new day or description all of them. */
export function savedModels(
  skills: readonly Skill[],
  options: OwnLogOptions & { storage: Storage },
  cache: ModelCache,
): ModelSource {
  const modelFiles = openModelFiles(cache.storage, cache.folder);
  const nameOf = nameResolver(skills);
  const most = cache.isHurried ? HURRIED : UNHURRIED;
  const catalogue = fileChecksum(
    new TextEncoder().encode(JSON.stringify(skills.map((skill) => [skill.name, skill.description]))),
  );

  async function update(day: number, earlier: Manifest | undefined): Promise<Models | undefined> {
    const isNamedAlike = earlier?.names.every(([logged, skill]) => nameOf(logged) === skill);
    const start = earlier && isNamedAlike ? earlier : emptyLogState();
    const { next, changed } = await readNewRuns(options, modelFiles, start, most.bytes, nameOf);
    const basis = `${catalogue} ${day}`;
    const kept = earlier?.basis === basis ? earlier : undefined;
    const descriptions = indexDescriptions(
      skills,
      earlier?.basis.startsWith(`${catalogue} `) ? earlier.documents : undefined,
    );
    const { models, holders }: SavedModels = kept
      ? await readModels(modelFiles, kept.models)
      : { models: skills.map(() => undefined), holders: new SkillCounts() };
    const runs = new Map(next.runs);
    const all: SkillModel[] = [];
    let room = next.log.stamp === undefined ? 0 : most.runs;
    let isWhole = room > 0;
    for (const [i, { name }] of skills.entries()) {
      const [saved, part] = [models[i], runs.get(name)];
      if (saved?.from === (part?.[1] ?? 0)) continue;
      isWhole &&= room > 0;
      if (!isWhole) break;
      const latest = changed.get(name) ?? (part ? await readRuns(modelFiles, part) : []);
      const model = buildModel(descriptions.of(i), latest, day);
      swapShares(holders, saved && unpackModel(saved.packed), model);
      all[i] = model;
      models[i] = { packed: packModel(model), from: part?.[1] ?? 0, isRecent: true };
      changed.delete(name);
      room -= 1 + latest.length;
    }

    if (next !== earlier || all.length > 0 || !kept) {
      const places =
        kept && all.length === 0 ? kept.models : await writeModels(modelFiles, { models, holders }, kept?.models);
      await modelFiles.writeManifest({ ...next, basis, documents: descriptions.documents, models: places });
    }
    if (!isWhole) return undefined;
    for (const [i, saved] of models.entries()) if (saved) all[i] ??= unpackModel(saved.packed);
    return { all, holders, descriptions, diagnostics: logDiagnostics(next.progress) };
  }

  return async (day) => {
    // Another process may have replaced a part just now, so the manifest is read once more before all is built anew.
    for (let attempt = 0; ; attempt++) {
      try {
        return await update(day, attempt < 2 ? await modelFiles.readManifest() : undefined);
      } catch (error) {
        if (attempt === 2 || !MemError.is(error, "damaged_cache")) throw error;
        await new Promise((resolve) => setTimeout(resolve, attempt === 0 ? OTHER_WRITER_MS : 0));
      }
    }
  };
}
