import { type Config, MemError, type Memory, maskSecrets } from "@mem/core";
import { CONFIG_PATH, isInside } from "@mem/core/internal";
import { gatherDrafts } from "./candidates/gather.js";
import { isFrom, isSummary } from "./candidates/history.js";
import type { NearFinder } from "./candidates/near-memories.js";
import { rankDrafts, selectDrafts, toCandidate } from "./candidates/select.js";
import { findBaseline } from "./changes/baseline.js";
import type { FileDiff } from "./changes/file-diff.js";
import { listChangedFiles, readDiff } from "./changes/read-changes.js";
import { readRemarks } from "./changes/read-remarks.js";
import type { ExtractOptions } from "./extract-options.js";
import type { Extraction } from "./extraction.js";
import type { ModelSession } from "./model/ask.js";
import { findResolvedBugs } from "./resolved/find-resolved-bugs.js";
import type { WorkFile } from "./work-file.js";
import { workDirsOf } from "./work-item/list-items.js";
import { maskFile } from "./work-item/mask-files.js";
import { tooManyChangesQuestion, unverifiedQuestion } from "./work-item/questions.js";
import type { WorkItem } from "./work-item/read-item.js";
import { verifyExecution, type WorkStart } from "./work-item/verify.js";

/** The checked options, and what the items of one call share. */
export interface Run extends ExtractOptions {
  config: Config;
  limit: number;
  maxChanges: number;
  session?: ModelSession;
  memories: readonly Memory[];
  findNear: NearFinder;
}

export async function extractItem(item: WorkItem, run: Run): Promise<Extraction> {
  const { config, memories, git } = run;
  const { dream, unitOfWork, typePriority } = config.cruxMemories;
  const { id: source, summaryFolder, diagnostics } = item;
  const { completion: verification, start } = verifyExecution(item, dream.stateFile);
  const artifacts = item.files.filter((file) => !isSummary(file));
  checkHasArtifacts(item, artifacts, dream.stateFile);
  const lists = { candidates: [], moreCandidates: [], duplicates: [], rejected: [], resolvedBugs: [] };
  const known = { source, unitOfWork, verification, summaryFolder, diagnostics };
  const held: Extraction = { status: "needs_user_input", ...known, comparedWith: 0, ...lists };
  if (!verification.complete && !run.files && mustAsk(run, "unverified"))
    return { ...held, question: unverifiedQuestion(source, dream.stateFile, verification.signal) };
  const { changes, diff = [], remarks } = await readChanges(item, start, run);
  if (changes && changes.count > changes.threshold && !run.finished && mustAsk(run, "too_many_changes"))
    return { ...held, changes, question: tooManyChangesQuestion(changes, unitOfWork) };

  const files = artifacts.map(maskFile);
  const sources = { files, remarks: remarks?.map(maskFile), submitted: run.candidates, nearestTo: run.findNear };
  const { drafts, rejected } = await gatherDrafts({ ...run, ...sources, source, diagnostics });
  const summaries = item.files.filter(isSummary);
  const { chosen, others, duplicates, reviewed } = selectDrafts(drafts, { ...run, source, summaries });
  const all = [...rankDrafts(chosen, typePriority), ...others].map((draft, i) => toCandidate(draft, i + 1, source));
  // A red flag that this very work taught would otherwise be deleted on the evidence of its own fix.
  const redflags = memories.filter((memory) => memory.type === "redflag" && !isFrom(memory, source));
  const resolved = await findResolvedBugs({ redflags, files, diff, git });

  return {
    ...held,
    ...(changes && { changes }),
    status: chosen.length > 0 ? "ok" : duplicates.length + reviewed > 0 ? "already_captured" : "nothing_found",
    comparedWith: memories.length,
    candidates: all.slice(0, chosen.length),
    moreCandidates: all.slice(chosen.length),
    duplicates,
    rejected,
    resolvedBugs: resolved.map(({ memory: { slug, path, title }, confidence, evidence }) => ({
      slug,
      memoryPath: path,
      title,
      confidence,
      evidence: maskSecrets(evidence),
      recommendation: "forget",
    })),
  };
}

function mustAsk({ proceed = false }: Run, id: string): boolean {
  return proceed !== true && !(proceed || []).includes(id);
}

/** What git knows of the work. When git fails, the item's own files still have their lessons. */
async function readChanges(
  item: WorkItem,
  start: WorkStart,
  run: Run,
): Promise<Pick<Extraction, "changes"> & { diff?: FileDiff[]; remarks?: WorkFile[] }> {
  const { git, storage, config, maxChanges: threshold } = run;
  let changes: Extraction["changes"];
  try {
    const baseline = git && (await findBaseline(git, item, start, item.diagnostics));
    if (!git || !baseline) return {};
    const changed = await listChangedFiles(git, baseline, isOtherWork(item, config));
    changes = { count: changed.tracked.length + changed.untracked.length, threshold };
    const isTrusted = changes.count <= threshold || !mustAsk(run, "too_many_changes");
    const diff = isTrusted ? await readDiff(git, storage, baseline, changed) : [];
    const isCrowded = changes.count > config.cruxMemories.dream.maxUnrelatedChanges;
    const work = { paths: item.paths, workDirs: workDirsOf(config), baseline, diff, isCrowded };
    return { changes, diff, remarks: item.paths.length > 0 ? await readRemarks(git, storage, work) : [] };
  } catch (error) {
    if (!MemError.is(error)) throw error;
    const message = `the diff and the commit messages were not read: ${error.message}`;
    item.diagnostics.push({ file: item.paths[0] ?? item.id, code: "git_failed", message });
    return { changes };
  }
}

function checkHasArtifacts({ id, diagnostics }: WorkItem, artifacts: WorkFile[], stateFile: string): void {
  if (artifacts.some(({ path, text }) => text.trim() !== "" && !path.endsWith(stateFile))) return;
  const causes = diagnostics.map(({ file, message }) => `\n${file}: ${message}`).join("");
  throw new MemError(
    "no_artifacts",
    `No analyzable artifacts were found in ${id}. It needs Markdown or text files that record the work.${causes}`,
  );
}

/** Whether a changed file is neither the item's own nor one that mem keeps. */
function isOtherWork({ paths, files }: WorkItem, { cruxMemories }: Config): (path: string) => boolean {
  const own = [
    ...paths,
    ...Object.values(cruxMemories.storage),
    cruxMemories.referenceTracking.trackingDir,
    CONFIG_PATH,
  ];
  const ownFiles = new Set([...own, ...files.map(({ path }) => path)]);
  return (path) => !ownFiles.has(path) && !own.some((folder) => isInside(folder, path));
}
