import type { Config, Diagnostic, Storage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createGuards, createRouter, discoverSkills, type Guards, type Router, type RouterOptions } from "@mem/router";
import type { Context } from "../../context.js";

export interface OpenRouter {
  router: Router;
  /** Those of the skills, the log and the profiles. Ask after using the router. */
  diagnostics(): Diagnostic[];
}

/** A router over the project's skills and the user's own. */
export async function openRouter(
  context: Context,
  { strategy, drafts }: Pick<RouterOptions, "strategy"> & { drafts?: boolean } = {},
): Promise<OpenRouter> {
  const { storage } = context;
  const config = await context.config();
  const home = createFsStorage({ root: context.userFolders().home });
  const found = await discoverSkills({ storage, home, config });
  const others = drafts ? await draftsOf(storage, config) : [];
  const skills = [...found.skills, ...others.filter(({ name }) => !found.skills.some((skill) => skill.name === name))];
  const router = await createRouter({ storage, config, skills, strategy });
  return { router, diagnostics: () => [...found.diagnostics, ...router.diagnostics] };
}

/** The drafts that have steps to follow. */
async function draftsOf(storage: Storage, config: Config): Promise<{ name: string; description: string }[]> {
  const { createSkillLifecycle } = await import("@mem/skill-lifecycle");
  const candidates = await createSkillLifecycle({ storage, config }).candidates();
  return candidates
    .filter(({ stage, needsProcedure }) => stage === "draft" && !needsProcedure)
    .map(({ name, description, path }) => ({ name, description, path }));
}

export async function openGuards(context: Context): Promise<Guards> {
  const { storage, run, project } = context;
  const state = createFsStorage({ root: context.userFolders().state });
  return createGuards({ storage, state, run, mainRoot: project.mainRoot, config: await context.config() });
}
