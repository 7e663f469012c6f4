import { loadSkill, loadSkills, type StoredSkill } from "../files/load-skills.js";
import { REMEMBERED_RUNS } from "../files/mergeable-json.js";
import { type Meta, type MetaPatch, updateMeta } from "../files/meta.js";
import type { Procedure } from "../input/completion.js";
import { formatTime } from "../json-fields.js";
import { hasCounted } from "../recognize/match.js";
import { type AutoSkill, toSkill } from "../skill.js";
import { ATTEMPTS, type Workspace } from "../workspace.js";
import { describedText, isAsWritten, writeProcedure } from "./describe.js";
import { demotionReason, isReady, restore } from "./moves.js";
import { movedMeanwhile, promote } from "./promote.js";
import { type Publication, publish } from "./publish.js";

const REMEMBERED_WORDINGS = 8;
const REMEMBERED_OUTCOMES = 100;

/** What one use did to a skill. */
export interface Invocation {
  /** As it is now. */
  skill: AutoSkill;
  /** `false` when this run had been reported before, unless this report turns its success into a failure. */
  counted: boolean;
  /** This use was the one that promoted it. */
  promoted: boolean;
  publications: Publication[];
  /** Why it should be demoted, when it keeps failing. Nothing is done about it unasked. */
  demotionProposal?: string;
}

export interface Use {
  run: string;
  success: boolean;
  fingerprint?: string;
  procedure?: Partial<Procedure>;
}

/** Counts one use, wherever other processes move the skill meanwhile, and promotes it when that is due. */
export async function recordUse(workspace: Workspace, found: StoredSkill, use: Use): Promise<Invocation> {
  let skill: StoredSkill | undefined = found;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (skill?.stage === "archived" && use.success && !hasCounted(skill, use.run)) await restore(workspace, skill);
    else if (skill?.stage === "draft" && skill.meta.promotedAt) await promote(workspace, skill);
    else if (skill) {
      const invocation = await countOn(workspace, skill, use);
      if (invocation) return invocation;
    }
    skill = await locate(workspace, found);
  }
  throw movedMeanwhile(found.name);
}

async function locate({ storage }: Workspace, { name, meta }: StoredSkill): Promise<StoredSkill | undefined> {
  const { skills } = await loadSkills(storage);
  return skills.find((skill) => skill.name === name && skill.meta.created.getTime() === meta.created.getTime());
}

async function countOn(workspace: Workspace, skill: StoredSkill, use: Use): Promise<Invocation | undefined> {
  const supplies = use.success && use.procedure?.steps && skill.needsProcedure && isAsWritten(skill);
  if (supplies) await writeProcedure(workspace, skill, describedText(skill, use.procedure ?? {}));
  let counted = false;
  const isFrozen = (meta: Meta): boolean => skill.stage === "draft" && meta.promotedAt !== undefined;
  const meta = await updateMeta(workspace.storage, skill, (current) => {
    const overturns = !use.success && current.runs.includes(use.run) && !current.failedRuns.includes(use.run);
    counted = !isFrozen(current) && (overturns || !hasCounted({ meta: current }, use.run));
    if (!counted) return undefined;
    return overturns ? afterOverturn(current, use.run) : afterUse(workspace, { ...skill, meta: current }, use);
  });
  if (!meta || isFrozen(meta)) return undefined;

  const used = { ...skill, meta };
  const due = isReady(workspace, used);
  const publications = due ? await promote(workspace, used) : [];
  const latest =
    (due || supplies ? await loadSkill(workspace.storage, due ? "promoted" : skill.stage, skill.name) : used) ?? used;
  if (supplies && skill.stage === "promoted") publications.push(...(await publish(workspace, latest)));
  const demotionProposal = demotionReason(workspace, latest);
  return {
    skill: toSkill(latest),
    counted,
    promoted: due,
    publications,
    ...(demotionProposal && { demotionProposal }),
  };
}

function afterUse({ now }: Workspace, { stage, meta }: StoredSkill, { run, success, fingerprint }: Use): MetaPatch {
  const wordings = new Set([...meta.fingerprints, ...(success && fingerprint ? [fingerprint] : [])]);
  return {
    ...(success ? { invocation_count: meta.invocationCount + 1 } : { failure_count: meta.failureCount + 1 }),
    last_used: formatTime(now()),
    // The first wordings stay, so that a chain of small differences cannot carry a skill to another task.
    fingerprints: [...wordings].slice(0, REMEMBERED_WORDINGS),
    runs: [...meta.runs, run].slice(-REMEMBERED_RUNS),
    ...(!success && { failed_runs: [...meta.failedRuns, run].slice(-REMEMBERED_RUNS) }),
    ...(stage === "promoted" && {
      recent_outcomes: (meta.recentOutcomes + (success ? "s" : "f")).slice(-REMEMBERED_OUTCOMES),
    }),
  };
}

/** A run can look like a success until the user objects. It then counts as a failure instead, and still once. */
function afterOverturn(meta: Meta, run: string): MetaPatch {
  const { runs, failedRuns, recentOutcomes: outcomes } = meta;
  // `runs` and `outcomes` line up at their ends. A run from before the promotion has no outcome, so `at` is negative.
  const at = outcomes.length - (runs.length - runs.indexOf(run));
  return {
    invocation_count: Math.max(0, meta.invocationCount - 1),
    failure_count: meta.failureCount + 1,
    failed_runs: [...failedRuns, run].slice(-REMEMBERED_RUNS),
    ...(at >= 0 && { recent_outcomes: `${outcomes.slice(0, at)}f${outcomes.slice(at + 1)}` }),
  };
}
