import { resolve } from "node:path";
import { type Config, type Diagnostic, MemError } from "@mem/core";
import { loadLibraryConfig } from "@mem/core/internal/formats";
import { createFsStorage } from "@mem/fs-store";
import type { Configured } from "@mem/hooks/internal";
import { findDrafts, findSkills, openGuards, openLifecycle, routesFor } from "@mem/hooks/internal/handlers";
import {
  createRouter,
  type Guards,
  type Route,
  type RouteOptions,
  type Router,
  type RouterOptions,
  type Skill,
} from "@mem/router";
import type { Routes } from "@mem/router/internal";
import type { SkillLifecycle } from "@mem/skill-lifecycle";
import type { Workspace } from "./workspace.js";

/** Which skills a router chooses between, and how. */
export interface RouterSettings extends Pick<RouterOptions, "strategy"> {
  /** Also the draft skills that have steps. Default: `false`. */
  drafts?: boolean;
  /** Leaves out the skills that only a person may start. Default: `false`. */
  forModel?: boolean;
}

export async function openRouter(workspace: Workspace, settings: RouterSettings = {}): Promise<Router> {
  const configured = await workspace.configured();
  const found = await findSkills(configured);
  const { strategy, drafts } = settings;
  const skills = [...allowed(found.skills, settings), ...(drafts ? await findDrafts(configured, found.skills) : [])];
  const router = await createRouter({ ...configured, mainRoot: configured.project.mainRoot, skills, strategy });
  return {
    ...router,
    get diagnostics() {
      return [...found.diagnostics, ...router.diagnostics];
    },
  };
}

export async function route(
  workspace: Workspace,
  task: string,
  options: RouteOptions & RouterSettings = {},
): Promise<Route & { diagnostics: Diagnostic[] }> {
  if (typeof task !== "string" || task.trim() === "")
    throw new MemError("invalid_argument", 'Describe the task, such as "fix the login".');
  const configured = await workspace.configured();
  const found = await findSkills(configured);
  const drafts = await findDrafts(configured, found.skills);
  const installed = allowed(found.skills, options);
  const skills = options.drafts ? [...installed, ...drafts] : installed;
  // Each set of skills gets a saved model of its own. With one, this and the hooks would keep rebuilding it.
  const view =
    installed.length < found.skills.length
      ? "-model"
      : skills.length < found.skills.length + drafts.length
        ? "-installed"
        : "";
  const routes = (await routesFor(configured, skills, { strategy: options.strategy, view })) as Routes;
  return { ...routes.route(task, options), diagnostics: [...found.diagnostics, ...routes.diagnostics] };
}

function allowed(skills: Skill[], { forModel }: RouterSettings): Skill[] {
  return forModel ? skills.filter(({ userOnly }) => !userOnly) : skills;
}

export async function guards(workspace: Workspace): Promise<Guards> {
  // An approval that is kept only in memory would seem to be given and then be lost.
  if (!workspace.options.state) workspace.machine?.userFolders();
  const opened = openGuards(await workspace.configured());
  if (opened) return opened;
  throw new MemError(
    "invalid_argument",
    "Guards are programs, so they need a project on a disk. Use createMem({ dir }).",
  );
}

export async function openSkills(workspace: Workspace): Promise<SkillLifecycle & { settings: Config["skills"] }> {
  const configured = (await originalWorkspace(workspace)) ?? (await workspace.configured());
  return { ...openLifecycle(configured), settings: configured.config.skills };
}

/** The original tool keeps its skills in the folder that this variable names. */
async function originalWorkspace({ machine, deps }: Workspace): Promise<Configured | undefined> {
  const folder = machine?.env.AUTO_SKILL_WORKSPACE;
  if (!folder) return undefined;
  const root = resolve(
    machine.cwd,
    folder.replace(/^~(?=\/|$)/, () => machine.userFolders().home),
  );
  const storage = createFsStorage({ root });
  return { ...deps, storage, project: { root, mainRoot: root }, config: await loadLibraryConfig(storage) };
}
