import { SkillCounts } from "../route/holders.js";
import type { ModelFiles, ModelPlaces } from "./model-files.js";
import { aligned } from "./packed-model.js";

interface SavedModel {
  packed: Uint8Array;
  /** The token of the runs that it was built from. */
  from: number;
  isRecent: boolean;
}

export interface SavedModels {
  models: (SavedModel | undefined)[];
  holders: SkillCounts;
}

const MOST_RECENT = 16;

export async function readModels(modelFiles: ModelFiles, saved: ModelPlaces): Promise<SavedModels> {
  const [settled, recent] = [
    aligned(await modelFiles.read(saved.settled)),
    aligned(await modelFiles.read(saved.recent)),
  ];
  return {
    holders: new SkillCounts(new Int32Array(recent.buffer, recent.byteOffset, saved.holdersBytes >> 2)),
    models: saved.places.map((place) => {
      if (!place) return undefined;
      const [isRecent, start, end, from] = place;
      return { packed: (isRecent ? recent : settled).subarray(start, end), from, isRecent };
    }),
  };
}

export async function writeModels(
  modelFiles: ModelFiles,
  { models, holders }: SavedModels,
  earlier: ModelPlaces | undefined,
): Promise<ModelPlaces> {
  const kept = models.filter((model) => model?.isRecent).length > MOST_RECENT ? undefined : earlier;
  const holdersBytes = holders.table.byteLength;
  const written: Uint8Array[] = [];
  let end = kept ? holdersBytes : 0;
  const places = models.map((model, i): ModelPlaces["places"][number] => {
    if (!model) return null;
    if (kept && !model.isRecent) return kept.places[i] ?? null;
    written.push(model.packed);
    end += model.packed.length;
    return [kept !== undefined, end - model.packed.length, end, model.from];
  });
  const settled = kept?.settled ?? (await modelFiles.write("settled", written));
  return {
    settled,
    recent: await modelFiles.write("recent", [holders.table, ...(kept ? written : [])]),
    holdersBytes,
    places,
  };
}
