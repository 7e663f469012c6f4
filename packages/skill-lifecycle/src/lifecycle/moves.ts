import { DAY_MS } from "@mem/core/internal";
import { holdsFiles, moveFolder } from "../files/folders.js";
import type { StoredSkill } from "../files/load-skills.js";
import { type MetaPatch, updateMeta } from "../files/meta.js";
import { formatTime } from "../json-fields.js";
import { FOLDERS, PROMOTION_FILE, type Workspace } from "../workspace.js";
import { movedMeanwhile, nameTaken } from "./promote.js";
import { type Publication, unpublish } from "./publish.js";

export function idleDays({ now }: Workspace, { meta }: StoredSkill): number {
  const active = Math.max(...[meta.created, meta.lastUsed, meta.reopened].map((time) => time?.getTime() ?? 0));
  return Math.floor((now().getTime() - active) / DAY_MS);
}

export function isIdle(workspace: Workspace, skill: StoredSkill): boolean {
  if (skill.stage !== "draft" || skill.meta.pinned || isReady(workspace, skill)) return false;
  return idleDays(workspace, skill) >= workspace.settings.archiveAgeDays;
}

export function isReady({ settings }: Workspace, { stage, meta }: StoredSkill): boolean {
  return stage === "draft" && (meta.promotedAt !== undefined || meta.invocationCount >= settings.promoteThreshold);
}

/** Why a promoted skill should be taken back, if it should. */
export function demotionReason({ settings }: Workspace, { stage, meta }: StoredSkill): string | undefined {
  const recent = meta.recentOutcomes.slice(1 - 2 * settings.demoteThreshold);
  const failures = recent.replaceAll("s", "").length;
  if (stage !== "promoted" || meta.pinned || failures < settings.demoteThreshold) return undefined;
  return `${failures} of its last ${recent.length} uses failed`;
}

export async function archive({ storage }: Workspace, draft: StoredSkill): Promise<void> {
  const wanted = `${FOLDERS.archived}/${draft.name}`;
  let folder = wanted;
  for (let copy = 2; await holdsFiles(storage, folder); copy++) folder = `${wanted}-${copy}`;
  // The move comes last: until then, the next run still finds a draft to archive.
  await updateMeta(storage, draft, () => ({ status: "ARCHIVED" }));
  await moveFolder(storage, draft.folder, folder);
}

export async function restore(workspace: Workspace, archived: StoredSkill): Promise<void> {
  await checkDraftName(workspace, archived);
  await reopen(workspace, archived, {});
}

/** Back to a draft that must prove itself again. Nothing of it is deleted but our own published copies. */
export async function demote(workspace: Workspace, skill: StoredSkill): Promise<Publication[]> {
  const publications: Publication[] = [];
  if (skill.stage === "promoted") {
    await checkDraftName(workspace, skill);
    publications.push(...(await unpublish(workspace, skill)));
    if (!(await reopen(workspace, skill, { invocation_count: 0 }))) throw movedMeanwhile(skill.name);
  }
  await workspace.storage.update(`${FOLDERS.draft}/${skill.name}/${PROMOTION_FILE}`, () => undefined);
  return publications;
}

async function checkDraftName({ storage }: Workspace, skill: StoredSkill): Promise<void> {
  const destination = `${FOLDERS.draft}/${skill.name}`;
  if ((await holdsFiles(storage, destination)) && (await holdsFiles(storage, skill.folder)))
    throw nameTaken(destination, skill);
}

async function reopen({ storage, now }: Workspace, skill: StoredSkill, patch: MetaPatch): Promise<boolean> {
  const reopened = { ...patch, status: "DRAFT", reopened_at: formatTime(now()), promoted_at: undefined };
  await updateMeta(storage, skill, () => reopened);
  return moveFolder(storage, skill.folder, `${FOLDERS.draft}/${skill.name}`);
}
