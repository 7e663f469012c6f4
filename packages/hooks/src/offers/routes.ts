import type { Skill } from "@mem/router";
import { catalogue, openRoutes, type Routes } from "@mem/router/internal";
import type { Configured } from "../loop/event-context.js";
import { projectCache } from "../loop/project-cache.js";

/** Routes by the saved model. When hurried, it gives `undefined` rather than take seconds to build that. */
export function routesFor(
  deps: Configured,
  skills: readonly Skill[],
  { strategy = deps.config.router.strategy, isHurried = false, view = "" } = {},
): Promise<Routes | undefined> {
  const folder = projectCache(deps, "routes");
  const cache = folder ? { storage: deps.cache, folder: `${folder}${view}`, isHurried } : undefined;
  const { config, project } = deps;
  return openRoutes({ ...deps, mainRoot: project.mainRoot, skills: catalogue(skills, config), strategy, cache })();
}
