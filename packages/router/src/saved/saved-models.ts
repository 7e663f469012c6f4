import type { Storage } from "@mem/core";
import { checksum, MemError } from "@mem/core/internal";
import { logDiagnostics } from "@mem/core/internal/experience";
import type { OwnLogOptions } from "../log/own-log.js";
import { indexDescriptions } from "../route/descriptions.js";
import { Holders } from "../route/holders.js";
import { type ModelSource, type Models, swapShares } from "../route/models.js";
import { buildModel, type SkillModel } from "../route/skill-model.js";
import type { Skill } from "../skills/discover-skills.js";
import { nameResolver } from "../skills/names.js";
import { type Manifest, openModelFiles } from "./model-files.js";
import { aligned, packModel, unpackModel } from "./packed-model.js";
import { emptyLogState, readNewRuns, readRuns } from "./read-new-runs.js";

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
  const catalogue = checksum(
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
    const holders = new Holders(kept?.holders && asWords(await modelFiles.read(kept.holders)));
    const models = skills.map((_, i) => kept?.models[i] ?? null);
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
      swapShares(holders, saved ? unpackModel(await modelFiles.read(saved.part)) : undefined, model);
      all[i] = model;
      models[i] = { part: await modelFiles.write(`model-${i}`, packModel(model)), from: part?.[1] ?? 0 };
      changed.delete(name);
      room -= 1 + latest.length;
    }

    if (next !== earlier || all.length > 0 || !kept) {
      const table = holders.version > 0 ? await modelFiles.write("holders", [holders.table]) : kept?.holders;
      await modelFiles.writeManifest({ ...next, basis, documents: descriptions.documents, models, holders: table });
    }
    if (!isWhole) return undefined;
    for (const [i, saved] of models.entries()) if (saved) all[i] ??= unpackModel(await modelFiles.read(saved.part));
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

function asWords(bytes: Uint8Array): Int32Array {
  const { buffer, byteOffset, length } = aligned(bytes);
  return new Int32Array(buffer, byteOffset, length >> 2);
}
