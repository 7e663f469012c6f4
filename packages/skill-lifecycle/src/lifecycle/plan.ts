import { type Diagnostic, MemError } from "@mem/core";
import { findSkill, type LoadedSkills, loadSkills, type StoredSkill } from "../files/load-skills.js";
import { QUEUE_FILE, readQueue } from "../files/queue.js";
import type { Procedure } from "../input/completion.js";
import { cleanProcedure } from "../procedure/skill-text.js";
import type { Stage, Workspace } from "../workspace.js";
import { describedText } from "./describe.js";
import { orDiagnose } from "./extract.js";
import { checkMerge } from "./merge.js";
import { demotionReason, idleDays, isIdle, isReady } from "./moves.js";
import { type Publication, publish } from "./publish.js";

/** A change that a person asks for. `describe` supplies or replaces the procedure. `merge` says that a draft is the same task as `into`. */
export type SkillRequest =
  | { action: "promote" | "demote" | "archive" | "restore" | "pin" | "unpin"; name: string }
  | { action: "describe"; name: string; procedure: Partial<Procedure> }
  | { action: "merge"; name: string; into: string };

/** One step of a plan. */
export interface SkillStep {
  action: SkillRequest["action"] | "extract" | "publish";
  name: string;
  /** Where the skill was when the plan was made. `extract` has none. */
  stage?: Stage;
  reason: string;
  /** For `archive`: the skill is kept if it was used after this plan was made. */
  uses?: number;
  /** For `describe`: the text of `SKILL.md`. */
  before?: string;
  after?: string;
  /** For `merge`: the skill that takes over its runs. */
  into?: string;
}

/** Plain data. Making one changes nothing. */
export interface SkillPlan {
  steps: SkillStep[];
  /** Demotions, which `apply` leaves to a person. */
  proposals: SkillStep[];
  diagnostics: Diagnostic[];
}

/** What `apply` did. */
export interface SkillResult {
  done: (SkillStep & { publications: Publication[] })[];
  /** One for each step that could not be done. */
  diagnostics: Diagnostic[];
}

const STARTS_FROM: Partial<Record<SkillRequest["action"], Stage>> = {
  promote: "draft",
  archive: "draft",
  merge: "draft",
  demote: "promoted",
  restore: "archived",
};
const LEADS_TO: typeof STARTS_FROM = { promote: "promoted", archive: "archived", demote: "draft", restore: "draft" };
const WAY_TO_DRAFT = { draft: "", promoted: " Demote it first.", archived: " Restore it first." };

export async function planUpkeep(workspace: Workspace): Promise<SkillPlan> {
  const { skills, unfinished, diagnostics } = await loadSkills(workspace.storage);
  const steps = unfinished.map((draft) => stepFor("promote", draft, "its promotion was interrupted"));
  const proposals: SkillStep[] = [];
  for (const skill of skills) {
    if (unfinished.some(({ name }) => name === skill.name)) continue;
    const failing = demotionReason(workspace, skill);
    if (failing) proposals.push(stepFor("demote", skill, failing));
    if (isReady(workspace, skill))
      steps.push(stepFor("promote", skill, `${skill.meta.invocationCount} successful uses`));
    else if (isIdle(workspace, skill))
      steps.push(stepFor("archive", skill, `idle for ${idleDays(workspace, skill)} days`));
    else if (skill.stage === "promoted") {
      const copies = (await orDiagnose(skill.folder, diagnostics, () => publish(workspace, skill, true))) ?? [];
      diagnostics.push(...copies.flatMap(toWarning));
      if (copies.some(({ status }) => status === "published")) {
        steps.push(stepFor("publish", skill, "a host's copy is missing or out of date"));
      }
    }
  }
  const queued = (await orDiagnose(QUEUE_FILE, diagnostics, () => readQueue(workspace))) ?? [];
  steps.push(...queued.map(({ name }): SkillStep => ({ action: "extract", name, reason: "it was left in the queue" })));
  return { steps, proposals, diagnostics };
}

export async function planRequest(workspace: Workspace, request: SkillRequest): Promise<SkillPlan> {
  const loaded = await loadSkills(workspace.storage);
  return { steps: requestedSteps(loaded, request), proposals: [], diagnostics: loaded.diagnostics };
}

function requestedSteps(loaded: LoadedSkills, request: SkillRequest): SkillStep[] {
  const { action } = request;
  if (!["describe", "pin", "unpin", ...Object.keys(STARTS_FROM)].includes(action)) {
    throw new MemError("invalid_argument", `"${action}" is not a change that can be planned for a skill.`);
  }
  const from = STARTS_FROM[action];
  const skill = findSkill(loaded, request.name, from);
  const step = stepFor(action, skill, "as asked");
  if (request.action === "describe") {
    const procedure = cleanProcedure(request.procedure);
    if (!procedure.steps) throw new MemError("invalid_argument", "A procedure needs at least one step.");
    return [{ ...step, before: skill.text, after: describedText(skill, procedure) }];
  }
  if (request.action === "merge" && skill.stage === "draft") {
    const target = findSkill(loaded, request.into);
    checkMerge(skill, target);
    return [{ ...step, into: target.name }];
  }
  // A demotion that was cut short may have left a file to remove.
  const redo = action === "demote" && skill.stage === "draft" && skill.meta.reopened !== undefined;
  if (from === undefined || skill.stage === from || redo) return [step];
  if (skill.stage === LEADS_TO[action]) return action === "promote" ? [{ ...step, action: "publish" }] : [];
  const state = skill.stage === "draft" ? "a draft" : skill.stage;
  const advice = from === "draft" ? WAY_TO_DRAFT[skill.stage] : "";
  throw new MemError("wrong_stage", `Cannot ${action} ${skill.name}: it is ${state}.${advice}`);
}

export function usesOf({ meta }: StoredSkill): number {
  return meta.invocationCount + meta.failureCount;
}

function stepFor(action: SkillStep["action"], skill: StoredSkill, reason: string): SkillStep {
  return { action, name: skill.name, stage: skill.stage, reason, ...(action === "archive" && { uses: usesOf(skill) }) };
}

function toWarning({ path, status, message = "" }: Publication): Diagnostic[] {
  const messages: Partial<Record<Publication["status"], string>> = {
    foreign: "another skill has this name, so ours is not published here. Rename one of them.",
    edited: "this copy was edited, so it is no longer updated. Delete it to have it published again.",
    failed: message,
  };
  const text = messages[status];
  return text === undefined ? [] : [{ file: path, code: `publication_${status}`, message: text }];
}
