import { MemError } from "@mem/core";
import { decodeText, readText } from "@mem/core/internal";
import { digestOf, discardFolder, type Files, holdsFiles, installFolder, readFolder, utf8 } from "../files/folders.js";
import { loadSkill, type StoredSkill } from "../files/load-skills.js";
import { formatMergeable } from "../files/mergeable-json.js";
import { parseMeta, patchMeta, updateMeta } from "../files/meta.js";
import { formatTime } from "../json-fields.js";
import { ATTEMPTS, FOLDERS, META_FILE, PROMOTION_FILE, type Workspace } from "../workspace.js";
import { type Publication, publish } from "./publish.js";

/**
 * Mark, copy, verify, move, publish, and only then remove the draft. The mark stops counts from landing on a draft
 * that is being copied, and tells any later run that there is a promotion to finish. Every step can be repeated.
 */
export async function promote(workspace: Workspace, draft: StoredSkill): Promise<Publication[]> {
  const { storage, now } = workspace;
  const destination = `${FOLDERS.promoted}/${draft.name}`;
  // Read the folder first, so that one over the limits is refused before the draft is marked as being promoted.
  await readFolder(storage, draft.folder);
  const taken = await holdsFiles(storage, destination);
  const twin = taken ? await loadSkill(storage, "promoted", draft.name) : undefined;
  const marked = await updateMeta(storage, draft, (meta) => {
    const sameRun = meta.sourceRun !== undefined && meta.sourceRun === twin?.meta.sourceRun && meta.runs.length === 0;
    const isOurs = twin?.meta.created.getTime() === meta.created.getTime() && (meta.promotedAt || sameRun);
    if (taken && !isOurs) throw nameTaken(destination, draft);
    return meta.promotedAt ? undefined : { promoted_at: formatTime(now()) };
  });
  if (marked) await copyDraft(workspace, draft, destination);
  const promoted = await loadSkill(storage, "promoted", draft.name);
  if (!promoted) throw movedMeanwhile(draft.name);
  const publications = await publish(workspace, promoted);
  if (await isMarked(workspace, draft)) await discardFolder(storage, draft.folder);
  return publications;
}

export function movedMeanwhile(name: string): MemError {
  return new MemError("stale_plan", `${name} was moved or changed meanwhile, so it was left alone. Try again.`);
}

export function nameTaken(destination: string, { folder }: StoredSkill): MemError {
  const message = `${destination} already holds another skill. Rename or delete that folder, or ${folder}.`;
  return new MemError("destination_exists", message, { file: folder });
}

async function copyDraft({ storage }: Workspace, { folder }: StoredSkill, destination: string): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS && !(await holdsFiles(storage, destination)); attempt++) {
    const source = await readFolder(storage, folder);
    const files = promotedFiles(source, folder);
    if (!files) return;
    const unchanged = async (): Promise<boolean> => digestOf(await readFolder(storage, folder)) === digestOf(source);
    await installFolder(storage, destination, files, unchanged);
  }
}

function promotedFiles(source: Files, folder: string): Files | undefined {
  const [file, bytes] = [`${folder}/${META_FILE}`, source.get(META_FILE)];
  if (!bytes) return undefined;
  const { text } = decodeText(bytes, file);
  const { promotedAt, created, invocationCount } = parseMeta(text, file);
  if (!promotedAt) return undefined;
  const promotion = {
    promoted_at: formatTime(promotedAt),
    original_created: formatTime(created),
    final_invocation_count: invocationCount,
  };
  const meta = patchMeta(text, file, { status: "PROMOTED", promoted_at: undefined, recent_outcomes: undefined });
  return new Map(source).set(META_FILE, utf8(meta)).set(PROMOTION_FILE, utf8(formatMergeable(promotion)));
}

async function isMarked({ storage }: Workspace, { folder }: StoredSkill): Promise<boolean> {
  const file = `${folder}/${META_FILE}`;
  const text = await readText(storage, file);
  return text !== undefined && parseMeta(text, file).promotedAt !== undefined;
}
