import { type Config, createConfig, type Run, type Storage } from "@mem/core";
import { applyChanges, baseName, fileError, folderOf, readText, SKILL_FOLDERS } from "@mem/core/internal";
import { MEMENTO_FOLDER } from "@mem/core/internal/experience";
import { checkedChoice, checkedName, invalid } from "../log/check-input.js";
import { followLog } from "../log/follow-log.js";
import { projectSkillFolders } from "../skills/skill-paths.js";
import { openApprovals } from "./approvals.js";
import { type GuardPlan, planGuards } from "./plan-guards.js";
import { type GuardCall, type GuardResult, runGuard } from "./run-guard.js";
import { filesIn, type GuardStage, harnessFolders, STAGES, scriptName } from "./stages.js";

/** Options of `createGuards`. */
export interface GuardsOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Holds the approvals. It must be the user's own, where no repository can write. */
  state: Storage;
  /** Starts programs in the project's root. */
  run: Run;
  /** The absolute path that identifies the project, as `findProject` gives it. An approval holds for one project. */
  mainRoot: string;
  /** Supplies `router.skillDirs`. Default: only the usual places. */
  config?: Config;
}

/** A guard script in the project. */
export interface InstalledGuard {
  stage: GuardStage;
  path: string;
  text: string;
  approved: boolean;
}

/** Makes guard scripts from repeated failures, and runs those that the user approved. */
export interface Guards {
  /** Writes a check for each repeated cause and tries it on past runs. `overwrite` also replaces edited scripts. */
  plan(skill: string, options?: { overwrite?: boolean }): Promise<GuardPlan>;
  /** Installs the plan's scripts, without approving them. */
  apply(plan: GuardPlan): Promise<void>;
  list(skill: string): Promise<InstalledGuard[]>;
  /** Allows exactly this text to run, in this project. Call it only on the user's word. */
  approve(script: { stage: GuardStage; text: string }): Promise<void>;
  revoke(script: { stage: GuardStage; text: string }): Promise<void>;
  run(call: GuardCall): Promise<GuardResult>;
}

/** A script is passed to its interpreter as one argument, and systems limit those. */
const LARGEST_SCRIPT = 100_000;

/**
 * Opens a project's guards. Only `plan` reads the experience log.
 *
 * @example
 * ```ts
 * import { createFsStorage, createRun } from "@mem/fs-store";
 * import { createGuards } from "@mem/router";
 *
 * const guards = createGuards({
 *   storage: createFsStorage({ root: "." }),
 *   state: createFsStorage({ root: "/var/lib/my-agent" }), // approvals stay outside the repository
 *   run: createRun(),
 *   mainRoot: process.cwd(),
 * });
 * console.log(await guards.plan("deploy"));
 * ```
 */
export function createGuards({ storage, state, run, mainRoot, config }: GuardsOptions): Guards {
  if (typeof mainRoot !== "string" || mainRoot === "")
    throw invalid("mainRoot", "the project's absolute path", mainRoot);
  if (typeof state?.update !== "function" || state === storage)
    throw invalid("state", "a Storage outside the project", state);
  const approvals = openApprovals(state, mainRoot);
  const foldersOf = (skill: string): string[] => harnessFolders(projectSkillFolders(config), checkedName(skill));

  async function locate(skill: string): Promise<Map<GuardStage, { path: string; size: number }>> {
    const found = new Map<GuardStage, { path: string; size: number }>();
    for (const folder of foldersOf(skill)) {
      for (const file of await filesIn(storage, folder)) {
        const stage = STAGES.find((each) => scriptName(each) === baseName(file.path));
        if (stage && !found.has(stage)) found.set(stage, file);
      }
    }
    return found;
  }

  async function load(stage: GuardStage, { path, size }: { path: string; size: number }): Promise<InstalledGuard> {
    if (size > LARGEST_SCRIPT)
      throw fileError("file_too_large", path, `a guard may have ${LARGEST_SCRIPT} bytes. Shorten it.`);
    const text = (await readText(storage, path)) ?? "";
    return { stage, path, text, approved: await approvals.has({ stage, text }) };
  }

  async function homeOf(skill: string): Promise<string | undefined> {
    const folders = foldersOf(skill);
    for (const folder of folders) {
      const files = await filesIn(storage, folderOf(folderOf(folder)));
      if (files.some(({ path }) => baseName(path).toLowerCase() === "skill.md")) return folder;
    }
    return folders.at(-1);
  }

  return {
    async plan(skill, { overwrite = false } = {}) {
      const [installed, home, log] = [
        await locate(skill),
        await homeOf(skill),
        followLog(storage, { state, mainRoot }),
      ];
      await log.catchUp();
      const pathOf = (stage: GuardStage): string => installed.get(stage)?.path ?? `${home}/${scriptName(stage)}`;
      const plan = await planGuards(skill, {
        storage,
        run,
        project: mainRoot,
        runs: log.runsOf(skill),
        pathOf,
        overwrite,
        ownFiles: ownFiles(config ?? createConfig()),
      });
      return { ...plan, diagnostics: [...log.diagnostics(), ...plan.diagnostics] };
    },
    apply: (plan) => applyChanges(storage, plan.changes),
    async list(skill) {
      const files = await locate(skill);
      const ordered = [...files].sort(([a], [b]) => STAGES.indexOf(a) - STAGES.indexOf(b));
      return Promise.all(ordered.map(([stage, file]) => load(stage, file)));
    },
    approve: (script) => approvals.set(script, true),
    revoke: (script) => approvals.set(script, false),
    async run(call) {
      const file = (await locate(call.skill)).get(checkedChoice("stage", call.stage, STAGES));
      if (!file) return { status: "none", messages: [], suggestions: [] };
      const guard = await load(call.stage, file);
      if (guard.approved) return runGuard(run, guard, call);
      return {
        status: "unapproved",
        messages: [`${guard.path} is not approved, so it did not run.`],
        suggestions: [],
        path: guard.path,
      };
    },
  };
}

function ownFiles({ cruxMemories: { storage, referenceTracking } }: Config): string[] {
  return [
    MEMENTO_FOLDER,
    referenceTracking.trackingDir,
    storage.indexFile,
    SKILL_FOLDERS.promoted,
    SKILL_FOLDERS.draft,
  ];
}
