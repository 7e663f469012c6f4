import { type Diagnostic, MemError } from "@mem/core";
import { toDiagnostic } from "@mem/core/internal";
import { emptyTrash, installFolder, utf8 } from "../files/folders.js";
import { type LoadedSkills, loadSkills } from "../files/load-skills.js";
import { formatMergeable } from "../files/mergeable-json.js";
import { dequeue, isSameEntry, readQueue } from "../files/queue.js";
import { shortSha256 } from "../hash.js";
import type { Extraction } from "../input/extraction.js";
import { formatTime } from "../json-fields.js";
import { renderSkill } from "../procedure/skill-text.js";
import { findMatch } from "../recognize/match.js";
import { FOLDERS, META_FILE, SKILL_FILE, type Workspace } from "../workspace.js";
import { archive, isIdle } from "./moves.js";
import { promote } from "./promote.js";
import { recordUse } from "./use.js";

/** Finishes what a killed process began, and loads the skills. */
export async function recoverAndLoadSkills(workspace: Workspace): Promise<LoadedSkills> {
  await emptyTrash(workspace.storage);
  const loaded = await loadSkills(workspace.storage);
  if (loaded.unfinished.length === 0) return loaded;
  const problems: Diagnostic[] = [];
  for (const draft of loaded.unfinished) await orDiagnose(draft.folder, problems, () => promote(workspace, draft));
  const finished = await loadSkills(workspace.storage);
  return { ...finished, diagnostics: [...finished.diagnostics, ...problems] };
}

/** One skill's fault must not stop the others, but a failing disk stops everything. */
export async function orDiagnose<T>(
  file: string,
  diagnostics: Diagnostic[],
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!MemError.is(error) || error.code.startsWith("storage_")) throw error;
    diagnostics.push(toDiagnostic(error.file ?? file, error));
    return undefined;
  }
}

/**
 * Turns queued runs into drafts, strictly in order. Any process may work on the first entry, and all reach the same
 * result, so parallel runs of a new task make one draft and count on it. Stops at an entry for which there is no room.
 */
export async function drainQueue(workspace: Workspace, diagnostics: Diagnostic[]): Promise<void> {
  for (let [head] = await readQueue(workspace); head; [head] = await readQueue(workspace)) {
    const extraction = head;
    const settled = await orDiagnose(FOLDERS.draft, diagnostics, () => settle(workspace, extraction));
    if (settled === false) return;
    await dequeue(workspace, extraction);
  }
}

function roomForDrafts({ settings }: Workspace, { skills }: LoadedSkills): number {
  return settings.maxQueueSize - skills.filter(({ stage }) => stage === "draft").length;
}

async function settle(workspace: Workspace, extraction: Extraction): Promise<boolean> {
  const loaded = await loadSkills(workspace.storage);
  const isQueued = async (): Promise<boolean> =>
    (await readQueue(workspace)).some((entry) => isSameEntry(entry, extraction));
  if (!(await isQueued())) return true;
  const match = findMatch(loaded.skills, extraction);
  if (match) {
    await recordUse(workspace, match, { ...extraction, success: true });
    return true;
  }
  if (roomForDrafts(workspace, loaded) <= 0) {
    const idle = loaded.skills.filter((skill) => isIdle(workspace, skill));
    for (const draft of idle) await archive(workspace, draft);
    if (roomForDrafts(workspace, loaded) + idle.length <= 0) return false;
  }
  await installFolder(workspace.storage, `${FOLDERS.draft}/${extraction.name}`, draftFiles(extraction), isQueued);
  // A very slow process may just have drafted again what the others have promoted since.
  await recoverAndLoadSkills(workspace);
  return true;
}

function draftFiles(extraction: Extraction): Map<string, Uint8Array> {
  const { name, tags, fingerprint } = extraction;
  const text = renderSkill(name, tags, extraction.procedure);
  const meta = {
    created: formatTime(extraction.time),
    tool_calls: extraction.toolCalls,
    complexity: extraction.complexity,
    invocation_count: 0,
    status: "DRAFT",
    skill_name: name,
    source_session_hash: extraction.sessionHash,
    tags,
    named: extraction.named,
    source_run: extraction.run,
    skill_hash: shortSha256(text),
    fingerprints: fingerprint === "" ? [] : [fingerprint],
  };
  return new Map([
    [SKILL_FILE, utf8(text)],
    [META_FILE, utf8(formatMergeable(meta))],
  ]);
}
