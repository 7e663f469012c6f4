import { type Config, createConfig, createInMemoryStorage, type Diagnostic, MemError, type Storage } from "@mem/core";
import { readText, toDiagnostic, updateText } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import { findSkill, loadSkills } from "./files/load-skills.js";
import type { Completion, CompletionStatus } from "./input/completion.js";
import type { Directive } from "./input/directive.js";
import { checkStatus, formatExtraction, maskedTask, readExtraction, runKey, toExtraction } from "./input/extraction.js";
import { formatJson, inFile } from "./json-fields.js";
import { applyPlan } from "./lifecycle/apply.js";
import { recoverAndLoadSkills } from "./lifecycle/extract.js";
import { planRequest, planUpkeep, type SkillPlan, type SkillRequest, type SkillResult } from "./lifecycle/plan.js";
import { type CompletionReport, report } from "./lifecycle/report.js";
import { type Invocation, recordUse } from "./lifecycle/use.js";
import { fingerprintOf } from "./recognize/fingerprint.js";
import { isUndoneBy } from "./recognize/match.js";
import { chosenName } from "./recognize/names.js";
import { type AutoSkill, toSkill } from "./skill.js";
import type { Workspace } from "./workspace.js";

const LAST_RUN_FILE = "last-skill-run.v1.json";

/** Options of `createSkillLifecycle`. */
export interface SkillLifecycleOptions {
  /** The workspace, which holds `skills/`. */
  storage: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
  /** A place outside the project that keeps the last successful run for `extractLast`. Default: memory. */
  state?: Storage;
  /** The workspace's absolute path, which is cut from distilled steps. Default: none. */
  root?: string;
  /** Names the installed skill that does a task, if any. Such a task gets no draft. Default: none is asked. */
  coveredBy?: (task: string) => Promise<string | undefined>;
}

/** Drafts, evaluates, promotes and retires the skills of one workspace. Safe to use from several processes at once. */
export interface SkillLifecycle {
  /** Drafts a skill from a finished run, or counts the run for the skill of the same kind of task. */
  report(completion: Completion): Promise<CompletionReport>;
  /** Follows a `#skill:` directive: extracts the last successful run, whatever its score. Rejects with `no_last_run`. */
  extractLast(directive?: Directive): Promise<CompletionReport>;
  /**
   * Records a use of a skill. `status` defaults to `success`. Uses and reports with one `runId` count once,
   * and a later failure takes that run's success back.
   */
  invoke(name: string, options?: { status?: CompletionStatus; runId?: string }): Promise<Invocation>;
  /** Promoted skills, then drafts, then archived ones. */
  list(): Promise<{ skills: AutoSkill[]; diagnostics: Diagnostic[] }>;
  /** Promoted skills and drafts, as a router takes them. With a `task`, not those that do its opposite. */
  candidates(options?: { task?: string }): Promise<AutoSkill[]>;
  /** Plans one change, or else whatever is due: promotions, archiving, publishing and proposed demotions. */
  plan(request?: SkillRequest): Promise<SkillPlan>;
  /** Carries out a plan's steps. One that no longer fits the files is left out, with a diagnostic. */
  apply(plan: SkillPlan): Promise<SkillResult>;
}

/**
 * Opens a workspace. Nothing is read or written until a method is called.
 *
 * @example
 * ```ts
 * import { createInMemoryStorage } from "@mem/core";
 * import { createSkillLifecycle } from "@mem/skill-lifecycle";
 *
 * const skills = createSkillLifecycle({ storage: createInMemoryStorage() });
 * const { action } = await skills.report({
 *   status: "success",
 *   toolCalls: 7,
 *   summary: "Draft the release notes for 2.1",
 *   procedure: { description: "Draft release notes.", steps: ["List the merged changes.", "Group them by label."] },
 * });
 * console.log(action);
 * ```
 */
export function createSkillLifecycle(options: SkillLifecycleOptions): SkillLifecycle {
  const { storage, config = createConfig(), now = () => new Date(), state = createInMemoryStorage(), root } = options;
  const workspace: Workspace = { storage, settings: config.skills, now };

  async function list(): ReturnType<SkillLifecycle["list"]> {
    const { skills, diagnostics } = await loadSkills(storage);
    return { skills: skills.map(toSkill), diagnostics };
  }

  return {
    list,
    async candidates({ task } = {}) {
      const fingerprint = fingerprintOf(maskedTask(task));
      const { skills } = await loadSkills(storage);
      return skills
        .filter((skill) => skill.stage !== "archived" && !(task && isUndoneBy(skill, fingerprint)))
        .map(toSkill);
    },
    plan: (request) => (request ? planRequest(workspace, request) : planUpkeep(workspace)),
    apply: (plan) => applyPlan(workspace, plan),

    async report(completion) {
      const extraction = toExtraction(workspace, completion, root);
      const task = maskedTask(completion.summary);
      const findCover = async (): Promise<string | undefined> => (task ? options.coveredBy?.(task) : undefined);
      const result = await report(workspace, extraction, completion.status, findCover);
      if (completion.status !== "success") return result;
      try {
        await updateText(state, LAST_RUN_FILE, () => formatJson(formatExtraction(extraction)));
      } catch (error) {
        // The run is counted by now, and a read-only home folder must not say otherwise.
        result.diagnostics.push(toDiagnostic(LAST_RUN_FILE, error));
      }
      return result;
    },

    async extractLast({ name } = {}) {
      const text = await readText(state, LAST_RUN_FILE);
      if (text === undefined) {
        throw new MemError("no_last_run", "No successful run has been reported yet, so there is nothing to extract.");
      }
      const last = readExtraction(parseJson(text, LAST_RUN_FILE), inFile(LAST_RUN_FILE), now());
      const naming = name === undefined ? {} : { name: chosenName(name), named: true };
      return report(workspace, { ...last, ...naming, forced: true, time: now() }, "success");
    },

    async invoke(name, { status = "success", runId } = {}) {
      checkStatus(status);
      const skill = findSkill(await recoverAndLoadSkills(workspace), name);
      return recordUse(workspace, skill, { run: runKey(runId), success: status === "success" });
    },
  };
}
