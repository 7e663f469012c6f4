import type { Diagnostic } from "@mem/core";
import { clearStaging } from "../files/folders.js";
import { loadSkill, type StoredSkill } from "../files/load-skills.js";
import { updateMeta } from "../files/meta.js";
import { readQueue } from "../files/queue.js";
import { FOLDERS, type Workspace } from "../workspace.js";
import { writeProcedure } from "./describe.js";
import { drainQueue, orDiagnose, recoverAndLoadSkills } from "./extract.js";
import { merge } from "./merge.js";
import { archive, demote, restore } from "./moves.js";
import { type SkillPlan, type SkillResult, type SkillStep, usesOf } from "./plan.js";
import { movedMeanwhile, promote } from "./promote.js";
import { type Publication, publish } from "./publish.js";

export async function applyPlan(workspace: Workspace, { steps }: SkillPlan): Promise<SkillResult> {
  const diagnostics: Diagnostic[] = [];
  const done: SkillResult["done"] = [];
  const { skills } = await recoverAndLoadSkills(workspace);
  for (const step of steps.filter(({ action }) => action !== "extract")) {
    const named = skills.filter(({ name }) => name === step.name);
    const found = named.find(({ stage }) => stage === step.stage) ?? named[0];
    const publications = await orDiagnose(found?.folder ?? FOLDERS.draft, diagnostics, async () => {
      const skill = found && (await loadSkill(workspace.storage, found.stage, found.name));
      if (!skill) throw movedMeanwhile(step.name);
      return applyStep(workspace, step, skill);
    });
    if (publications) done.push({ ...step, publications });
  }
  const extractions = steps.filter(({ action }) => action === "extract");
  if (extractions.length > 0) {
    await drainQueue(workspace, diagnostics);
    const waiting = new Set((await readQueue(workspace)).map(({ name }) => name));
    done.push(...extractions.filter(({ name }) => !waiting.has(name)).map((step) => ({ ...step, publications: [] })));
    if (waiting.size > 0) {
      const message = `the queue is full, and ${waiting.size} still wait for a place. Promote or archive some drafts.`;
      diagnostics.push({ file: FOLDERS.draft, code: "queue_full", message });
    }
  }
  await clearStaging(workspace.storage);
  return { done, diagnostics };
}

/** A step that is already done succeeds again, so that an interrupted plan can be applied twice. */
async function applyStep(workspace: Workspace, step: SkillStep, skill: StoredSkill): Promise<Publication[]> {
  const { action } = step;
  if (action === "pin" || action === "unpin") {
    if (await updateMeta(workspace.storage, skill, () => ({ pinned: action === "pin" }))) return [];
    throw movedMeanwhile(skill.name);
  }
  if (action === "describe") return describe(workspace, step, skill);
  switch (`${action} ${skill.stage}`) {
    case "merge draft":
      return merge(workspace, skill, step.into ?? "");
    case "promote draft":
      return promote(workspace, skill);
    case "promote promoted":
    case "publish promoted":
      return publish(workspace, skill);
    case "demote promoted":
    case "demote draft":
      return demote(workspace, skill);
    case "restore archived":
      await restore(workspace, skill);
      return [];
    case "archive draft":
      if (usesOf(skill) !== step.uses) throw movedMeanwhile(skill.name);
      await archive(workspace, skill);
      return [];
    case "archive archived":
    case "restore draft":
      return [];
    default:
      throw movedMeanwhile(skill.name);
  }
}

async function describe(
  workspace: Workspace,
  { before, after }: SkillStep,
  skill: StoredSkill,
): Promise<Publication[]> {
  const applies = after !== undefined && (skill.text === before || skill.text === after);
  if (!applies || !(await writeProcedure(workspace, skill, after))) throw movedMeanwhile(skill.name);
  const described = await loadSkill(workspace.storage, skill.stage, skill.name);
  // A promotion that began meanwhile may have copied the old text.
  if (!described || described.meta.promotedAt) throw movedMeanwhile(skill.name);
  return described.stage === "promoted" ? publish(workspace, described) : [];
}
