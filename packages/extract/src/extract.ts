import {
  type Config,
  createConfig,
  createMemoryStore,
  type Git,
  MemError,
  type Memory,
  type MemoryStore,
  maskSecrets,
  type Storage,
} from "@mem/core";
import { CONFIG_PATH, isInside } from "@mem/core/internal";
import { assertMemoriesEnabled } from "@mem/core/internal/formats";
import { gatherDrafts } from "./candidates/gather.js";
import { isFrom, isSummary } from "./candidates/history.js";
import { validate } from "./candidates/schemas.js";
import { rankDrafts, selectDrafts, toCandidate } from "./candidates/select.js";
import { type SubmittedCandidate, submittedSchema } from "./candidates/submitted.js";
import { findBaseline } from "./changes/baseline.js";
import type { FileDiff } from "./changes/file-diff.js";
import { listChangedFiles, readDiff } from "./changes/read-changes.js";
import type { Extraction } from "./extraction.js";
import { openModelSession } from "./model/ask.js";
import { judgePairs } from "./model/judge.js";
import type { Model, ModelLimits } from "./model/model.js";
import { findResolvedBugs } from "./resolved/find-resolved-bugs.js";
import type { WorkFile } from "./work-file.js";
import { maskFile } from "./work-item/mask-files.js";
import { openWorkItem } from "./work-item/open-item.js";
import { tooManyChangesQuestion, unverifiedQuestion } from "./work-item/questions.js";
import type { WorkItem } from "./work-item/read-item.js";
import { verifyExecution } from "./work-item/verify.js";

/** Options of `extract`. Give `files`, or `storage` with `path`. */
export interface ExtractOptions {
  /** The work item as text. You vouch that it is finished, so no question is asked about that. */
  files?: readonly WorkFile[];
  /** The work item in `storage`: its folder, its files or its id. */
  path?: string | readonly string[];
  /** Rooted at the project. Its memories are compared with the candidates. */
  storage?: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** The memories to compare with. Default: the `*.memory.md` files in `storage`. */
  store?: Pick<MemoryStore, "list">;
  /** Turns on the change count and lets the diff serve as evidence. */
  git?: Git;
  /** The work item's id. Default: the name of its folder. */
  source?: string;
  /** Go on past every question, or past those with these ids. Default: `false`. */
  proceed?: boolean | readonly string[];
  /** Default: `maxUnrelatedChanges` in the config. */
  maxChanges?: number;
  /** Default: `maxCandidateFacts` in the config. */
  limit?: number;
  /** Your agent's own candidates, best first, used instead of the built-in finder's. */
  candidates?: readonly SubmittedCandidate[];
  /** Proposes candidates, polishes titles and judges doubtful pairs. Default: none. */
  model?: Model;
  modelLimits?: ModelLimits;
}

const SUBMISSION_FAULT = { code: "invalid_input", name: "candidates", advice: "Correct that and submit them again." };

/** Finds the most valuable lessons in finished work, each citing its lines. It writes nothing; `planReview` does that. */
export async function extract(options: ExtractOptions): Promise<Extraction> {
  const { storage, git, config = createConfig(), proceed = false } = options;
  const { dream, unitOfWork, typePriority } = config.cruxMemories;
  const { limit = dream.maxCandidateFacts, maxChanges = dream.maxUnrelatedChanges } = options;
  assertMemoriesEnabled(config);
  if (!(limit >= 1 && maxChanges >= 0))
    throw new MemError("invalid_argument", "limit must be at least 1, and maxChanges at least 0.");
  const submitted =
    options.candidates === undefined ? undefined : validate(submittedSchema, options.candidates, SUBMISSION_FAULT);
  const session = options.model && openModelSession(options.model, options.modelLimits);
  const mustAsk = (id: string): boolean => proceed !== true && !(proceed || []).includes(id);

  const item = await openWorkItem(options, config);
  const { id: source, summaryFolder, diagnostics } = item;
  const { completion: verification, start } = verifyExecution(item, dream.stateFile);
  const artifacts = item.files.filter((file) => !isSummary(file));
  checkHasArtifacts(item, artifacts, dream.stateFile);
  const lists = { candidates: [], moreCandidates: [], duplicates: [], rejected: [], resolvedBugs: [] };
  const report: Extraction = {
    status: "needs_user_input",
    source,
    unitOfWork,
    verification,
    comparedWith: 0,
    ...lists,
    summaryFolder,
    diagnostics,
  };
  if (!verification.complete && !options.files && mustAsk("unverified")) {
    return { ...report, question: unverifiedQuestion(source, dream.stateFile, verification.signal) };
  }

  let diff: FileDiff[] = [];
  const baseline = git && (await findBaseline(git, item, start, diagnostics));
  if (git && baseline) {
    const changed = await listChangedFiles(git, baseline, isOtherWork(item, config));
    report.changes = { count: changed.tracked.length + changed.untracked.length, threshold: maxChanges };
    if (report.changes.count > maxChanges && mustAsk("too_many_changes")) {
      return { ...report, question: tooManyChangesQuestion(report.changes, unitOfWork) };
    }
    diff = await readDiff(git, storage, baseline, changed);
  }

  const files = artifacts.map(maskFile);
  const stored = await (options.store ?? (storage && createMemoryStore({ storage, config })))?.list();
  const memories = stored?.memories ?? [];
  const summaries = item.files.filter(isSummary);
  const { drafts, rejected } = await gatherDrafts({ files, diff, source, config, submitted, session, diagnostics });
  const { chosen, others, duplicates, reviewed } = selectDrafts(drafts, { source, memories, summaries, limit });
  const ranked = rankDrafts(session ? await judgePairs(session, chosen) : chosen, typePriority);
  const all = [...ranked, ...others].map((draft, i) => toCandidate(draft, i + 1, source));

  // A red flag that this very work taught would otherwise be deleted on the evidence of its own fix.
  const redflags = memories.filter((memory) => memory.type === "redflag" && !isFrom(memory, source));
  const resolved = await findResolvedBugs({ redflags, files, diff, git });

  return {
    ...report,
    status: ranked.length > 0 ? "ok" : duplicates.length + reviewed > 0 ? "already_captured" : "nothing_found",
    comparedWith: memories.length,
    candidates: all.slice(0, ranked.length),
    moreCandidates: all.slice(ranked.length),
    duplicates,
    rejected,
    resolvedBugs: resolved.map(({ memory, confidence, evidence }) => ({
      ...describe(memory),
      confidence,
      evidence: maskSecrets(evidence),
      recommendation: "forget",
    })),
    diagnostics: [...diagnostics, ...(stored?.diagnostics ?? [])],
  };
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

function describe({ slug, path, title }: Memory): { slug: string; memoryPath: string; title: string } {
  return { slug, memoryPath: path, title };
}
