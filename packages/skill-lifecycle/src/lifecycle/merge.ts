import { MemError } from "@mem/core";
import { discardFolder, readFolder } from "../files/folders.js";
import { findSkill, loadSkills, type StoredSkill } from "../files/load-skills.js";
import { updateMeta } from "../files/meta.js";
import { isUndoneBy } from "../recognize/match.js";
import { META_FILE, SKILL_FILE, type Workspace } from "../workspace.js";
import { isAsWritten } from "./describe.js";
import { archive } from "./moves.js";
import { movedMeanwhile } from "./promote.js";
import type { Publication } from "./publish.js";
import { recordUse } from "./use.js";

const REMEMBERED_CONFIRMATIONS = 16;

/** Refuses a merge that makes no sense, since the request often comes from an agent. */
export function checkMerge(draft: StoredSkill, target: StoredSkill): void {
  const refuse = (why: string): never => {
    throw new MemError("invalid_argument", `Cannot merge ${draft.name} into ${target.name}: ${why}`);
  };
  if (draft.name === target.name) refuse("they are one skill. Name the other one.");
  if (draft.meta.fingerprints.some((wording) => isUndoneBy(target, wording)))
    refuse("one undoes what the other does. Keep both, or archive one.");
  if (!draft.needsProcedure && target.needsProcedure)
    refuse("only the first has steps. Merge them the other way round.");
}

/** Each run counts once and the draft goes last, so a merge that was cut short can be made again. */
export async function merge(workspace: Workspace, draft: StoredSkill, into: string): Promise<Publication[]> {
  const { storage } = workspace;
  const target = async (): Promise<StoredSkill> => findSkill(await loadSkills(storage), into);
  const { sourceRun, runs, failedRuns, fingerprints, confirmed } = draft.meta;
  const publications: Publication[] = [];
  for (const run of [sourceRun ?? `draft:${draft.name}`, ...runs]) {
    const use = await recordUse(workspace, await target(), { run, success: !failedRuns.includes(run) });
    publications.push(...use.publications);
  }
  const kept = await target();
  const noted = await updateMeta(storage, kept, (meta) => {
    const wordings = new Set([...meta.confirmed, ...fingerprints, ...confirmed]);
    return { confirmed_fingerprints: [...wordings].slice(-REMEMBERED_CONFIRMATIONS) };
  });
  if (!noted) throw movedMeanwhile(kept.name);

  const files = [...(await readFolder(storage, draft.folder)).keys()];
  const isBare =
    draft.needsProcedure && isAsWritten(draft) && files.every((file) => [META_FILE, SKILL_FILE].includes(file));
  await (isBare ? discardFolder(storage, draft.folder) : archive(workspace, draft));
  return publications;
}
