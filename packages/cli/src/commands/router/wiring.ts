import type { Diagnostic } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createGuards, createRouter, discoverSkills, type Guards, type Router, type RouterOptions } from "@mem/router";
import type { Context } from "../../context.js";

export interface OpenRouter {
  router: Router;
  /** Those of the skills, the log and the profiles. Ask after using the router. */
  diagnostics(): Diagnostic[];
}

/** A router over the project's skills and the user's own. */
export async function openRouter(context: Context, strategy?: RouterOptions["strategy"]): Promise<OpenRouter> {
  const { storage } = context;
  const config = await context.config();
  const home = createFsStorage({ root: context.userFolders().home });
  const found = await discoverSkills({ storage, home, config });
  const router = await createRouter({ storage, config, skills: found.skills, strategy });
  return { router, diagnostics: () => [...found.diagnostics, ...router.diagnostics] };
}

export async function openGuards(context: Context): Promise<Guards> {
  const { storage, run, project } = context;
  const state = createFsStorage({ root: context.userFolders().state });
  return createGuards({ storage, state, run, project: project.mainRoot, config: await context.config() });
}
