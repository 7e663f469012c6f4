import type { Diagnostic, Storage } from "@mem/core";
import { joinPath, sha256Hex } from "@mem/core/internal";
import { createGuards, discoverSkills, type Guards, type Skill } from "@mem/router";
import { catalogue, openRoutes, type Routes } from "@mem/router/internal";
import { createSkillLifecycle, type SkillLifecycle } from "@mem/skill-lifecycle";
import { type Configured, mayHoldFiles } from "../loop/moment.js";
import { keepParsed, projectCache } from "./caches.js";
import { isConfident, isManaged } from "./skill-offer.js";

/** Hooks, the SDK and the CLI all open it here, so that each can extract the run that another reported. */
export function openLifecycle(around: Configured): SkillLifecycle {
  const { storage, config, now, state } = around;
  const { root } = around.project;
  const folder = `skills/${sha256Hex(root).slice(0, 16)}`;
  return createSkillLifecycle({
    storage,
    config,
    now,
    root: root || undefined,
    state: within(state, folder),
    coveredBy: (task) => coveredBy(around, task),
  });
}

/** The installed skill that would be offered for a task. The lifecycle knows its own skills better than the router. */
async function coveredBy(around: Configured, task: string): Promise<string | undefined> {
  const skills = (await findSkills(around)).skills.filter((skill) => !isManaged(skill) && !skill.builtIn);
  if (skills.length === 0) return undefined;
  const route = (await routesFor(around, skills, { isHurried: true, view: "-written" }))?.route(task);
  return route && isConfident(route) ? route.skill : undefined;
}

/** Approvals are read from the user's state alone, so a cloned repository can grant none. */
export function openGuards({ storage, state, run, project, config }: Configured): Guards | undefined {
  return run && createGuards({ storage, state, run, mainRoot: project.mainRoot || "/", config });
}

/** The project's skills and the user's own. */
export function findSkills(around: Configured): Promise<{ skills: Skill[]; diagnostics: Diagnostic[] }> {
  keepParsed(around);
  const home = around.home === undefined ? undefined : around.open?.({ root: around.home, followLinks: true });
  return discoverSkills({ storage: around.storage, home, config: around.config });
}

/** Routes by the saved model. When hurried, it gives `undefined` rather than take seconds to build that. */
export function routesFor(
  around: Configured,
  skills: readonly Skill[],
  { strategy = around.config.router.strategy, isHurried = false, view = "" } = {},
): Promise<Routes | undefined> {
  const folder = projectCache(around, "routes");
  const cache = folder ? { storage: around.cache, folder: `${folder}${view}`, isHurried } : undefined;
  const { config, project } = around;
  return openRoutes({ ...around, mainRoot: project.mainRoot, skills: catalogue(skills, config), strategy, cache })();
}

/** The drafts that have steps to follow, and no installed skill of their name. */
export async function findDrafts(around: Configured, installed: readonly Skill[]): Promise<Skill[]> {
  if (!(await mayHoldFiles(around.storage, "skills/auto-draft"))) return [];
  return (await openLifecycle(around).candidates())
    .filter(
      ({ name, stage, needsProcedure }) =>
        stage === "draft" && !needsProcedure && !installed.some((skill) => skill.name === name),
    )
    .map(({ name, description, path }) => ({ name, description, path }));
}

/** One folder of a storage, as a storage of its own. */
function within(storage: Storage, folder: string): Storage {
  return {
    read: (path, options) => storage.read(joinPath(folder, path), options),
    update: (path, change) => storage.update(joinPath(folder, path), change),
    append: (path, line) => storage.append(joinPath(folder, path), line),
    move: (from, to) => storage.move(joinPath(folder, from), joinPath(folder, to)),
    async list(prefix, options) {
      const entries = await storage.list(joinPath(folder, prefix), options);
      return entries.map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }));
    },
  };
}
