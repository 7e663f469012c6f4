import { type Diagnostic, MemError } from "@mem/core";
import { type LoadedSkills, loadSkills } from "../files/load-skills.js";
import { dequeue, enqueue, QUEUE_FILE } from "../files/queue.js";
import type { CompletionStatus } from "../input/completion.js";
import type { Extraction } from "../input/extraction.js";
import { findMatch, lookAlikes } from "../recognize/match.js";
import { type AutoSkill, toSkill } from "../skill.js";
import { FOLDERS, type Workspace } from "../workspace.js";
import { drainQueue, orDiagnose, recoverAndLoadSkills } from "./extract.js";
import type { Publication } from "./publish.js";
import { recordUse } from "./use.js";

/** What came of a completion. */
export interface CompletionReport {
  /** `extract` and `manual_extract` made a draft. `reinvoke` counted for a skill, and `promote` also promoted it. */
  action: "extract" | "manual_extract" | "reinvoke" | "promote" | "skip";
  /** Why it was skipped. */
  code?: "not_successful" | "below_threshold" | "already_counted" | "queue_full" | "covered";
  /** One sentence for a person. */
  reason: string;
  complexityScore: number;
  toolCalls: number;
  /** Empty without a session id. */
  sessionHash: string;
  /** The skill that it made or belongs to. */
  skill?: AutoSkill;
  /** With a new draft: the skills that it may be a rewording of, the likeliest first. `merge` joins it to one. */
  lookAlikes?: AutoSkill[];
  publications: Publication[];
  /** Why that skill should be demoted, when it keeps failing. */
  demotionProposal?: string;
  diagnostics: Diagnostic[];
}

type Verdict = Pick<CompletionReport, "action" | "reason"> & Partial<CompletionReport>;

/** The name of an installed skill that does the run's task, if there is one. */
type FindCover = () => Promise<string | undefined>;

export async function report(
  workspace: Workspace,
  extraction: Extraction,
  status: CompletionStatus,
  findCover?: FindCover,
): Promise<CompletionReport> {
  const { complexity: complexityScore, toolCalls, sessionHash } = extraction;
  const verdict = await decide(workspace, extraction, status, findCover);
  return { complexityScore, toolCalls, sessionHash, publications: [], diagnostics: [], ...verdict };
}

async function decide(
  workspace: Workspace,
  extraction: Extraction,
  status: CompletionStatus,
  findCover?: FindCover,
): Promise<Verdict> {
  const shortfall = shortfallOf(workspace, extraction);
  const success = status === "success";
  const unsuccessful = skip("not_successful", `The run's status is "${status}", and only successes count.`);
  if (shortfall) return success ? skip("below_threshold", shortfall) : unsuccessful;

  const loaded = await recoverAndLoadSkills(workspace);
  const { diagnostics } = loaded;
  const match = findMatch(loaded.skills, extraction);
  const mayBeTwin = success && !extraction.forced && !extraction.named && (!match || match.needsProcedure);
  const cover = mayBeTwin ? await findCover?.() : undefined;
  if (cover) return { ...skip("covered", `The installed skill ${cover} covers this task.`), diagnostics };
  if (!match) return { ...(success ? await extract(workspace, extraction, loaded) : unsuccessful), diagnostics };
  const { counted, promoted, ...use } = await recordUse(workspace, match, { ...extraction, success });
  // An interrupted extraction may already have made this draft and left its queue entry behind.
  await orDiagnose(QUEUE_FILE, diagnostics, () => drainQueue(workspace, diagnostics));
  const details = { ...use, diagnostics };
  if (!success) return { ...unsuccessful, ...details };
  if (!counted) return { ...skip("already_counted", `This run was already counted for ${match.name}.`), ...details };
  return { ...reinvoked(use.skill, promoted), ...details };
}

async function extract(workspace: Workspace, extraction: Extraction, { diagnostics }: LoadedSkills): Promise<Verdict> {
  const { maxQueueSize } = workspace.settings;
  const full = skip(
    "queue_full",
    `The queue is full: ${maxQueueSize} extractions are pending. Promote or archive some drafts, or raise skills.maxQueueSize.`,
  );
  await drainQueue(workspace, diagnostics);
  if (!(await enqueue(workspace, extraction))) return full;
  await drainQueue(workspace, diagnostics);
  const loaded = await loadSkills(workspace.storage);
  const stored = findMatch(loaded.skills, extraction);
  if (!stored) {
    await dequeue(workspace, extraction);
    const broken = diagnostics.find(({ file }) => file.startsWith(`${FOLDERS.draft}/${extraction.name}`));
    if (broken) throw new MemError(broken.code, `${broken.file}: ${broken.message}`, { file: broken.file });
    return full;
  }
  const skill = toSkill(stored);
  if (stored.meta.sourceRun !== extraction.run) return { ...reinvoked(skill, false), skill };
  const cause = extraction.forced ? "as asked" : `for a complexity of ${extraction.complexity}`;
  const others = extraction.named ? [] : loaded.skills.filter((other) => other !== stored);
  const alike = lookAlikes(others, extraction.fingerprint).map(toSkill);
  return {
    action: extraction.forced ? "manual_extract" : "extract",
    reason: `Drafted ${skill.name} ${cause}.`,
    skill,
    ...(alike.length > 0 && { lookAlikes: alike }),
  };
}

function shortfallOf({ settings }: Workspace, { forced, toolCalls, complexity }: Extraction): string | undefined {
  const { minToolCalls, complexityThreshold } = settings;
  if (forced) return undefined;
  if (toolCalls < minToolCalls) return `Too few tool calls: ${toolCalls}, and a draft needs ${minToolCalls}.`;
  if (complexity < complexityThreshold)
    return `Complexity ${complexity} is below the threshold of ${complexityThreshold}.`;
  return undefined;
}

function reinvoked({ name, invocationCount }: AutoSkill, promoted: boolean): Verdict {
  const reason = `Counted as successful use ${invocationCount} of ${name}${promoted ? ", which promoted it" : ""}.`;
  return { action: promoted ? "promote" : "reinvoke", reason };
}

function skip(code: CompletionReport["code"], reason: string): Verdict {
  return { action: "skip", code, reason };
}
