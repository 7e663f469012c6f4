import type { Diagnostic } from "@mem/core";
import { SKILL_FOLDERS, sha256Hex, within } from "@mem/core/internal";
import { createGuards, discoverSkills, type Guards, type Skill } from "@mem/router";
import { createSkillLifecycle, type SkillLifecycle } from "@mem/skill-lifecycle";
import { type Configured, mayHoldFiles } from "../loop/event-context.js";
import { routesFor } from "../offers/routes.js";
import { type Candidate, isConfident, isManaged } from "../offers/skill-offer.js";
import { keepParsed } from "./caches.js";

/** Hooks, the SDK and the CLI all open it here, so that each can extract the run that another reported. */
export function openLifecycle(deps: Configured): SkillLifecycle {
  const { storage, config, now, state } = deps;
  const { root } = deps.project;
  const folder = `skills/${sha256Hex(root).slice(0, 16)}`;
  return createSkillLifecycle({
    storage,
    config,
    now,
    root: root || undefined,
    state: within(state, folder),
    coveredBy: (task) => coveredBy(deps, task),
  });
}

/** The installed skill that would be offered for a task. The lifecycle knows its own skills better than the router. */
async function coveredBy(deps: Configured, task: string): Promise<string | undefined> {
  const skills = (await findSkills(deps)).skills.filter((skill) => !isManaged(skill) && !skill.builtIn);
  if (skills.length === 0) return undefined;
  const route = (await routesFor(deps, skills, { isHurried: true, view: "-written" }))?.route(task);
  return route && isConfident(route) ? route.skill : undefined;
}

/** Approvals are read from the user's state alone, so a cloned repository can grant none. */
export function openGuards({ storage, state, run, project, config }: Configured): Guards | undefined {
  return run && createGuards({ storage, state, run, mainRoot: project.mainRoot || "/", config });
}

/** The project's skills and the user's own. */
export function findSkills(deps: Configured): Promise<{ skills: Skill[]; diagnostics: Diagnostic[] }> {
  keepParsed(deps);
  const home = deps.home === undefined ? undefined : deps.open?.({ root: deps.home, followLinks: true });
  return discoverSkills({ storage: deps.storage, home, locate: deps.locate, config: deps.config });
}

/** What a prompt may be offered: the installed skills, then the drafts. */
export async function findCandidates(deps: Configured): Promise<Candidate[]> {
  const { skills } = await findSkills(deps);
  // Drafts that cannot be read must not hide the installed skills.
  const drafts = await findDrafts(deps, skills).catch(() => []);
  return [...skills, ...drafts.map((draft) => ({ ...draft, isDraft: true }))];
}

/**
 * Whether a skill does the opposite of the task. Shared words alone would offer "create a chart" for "delete the
 * chart".
 */
export async function doesTheOpposite(deps: Configured, skill: Skill, task: string): Promise<boolean> {
  return !(await openLifecycle(deps).candidates({ task })).some(({ path }) => path === skill.path);
}

/** The drafts that have steps to follow, and no installed skill of their name. */
export async function findDrafts(deps: Configured, installed: readonly Skill[]): Promise<Skill[]> {
  if (!(await mayHoldFiles(deps.storage, SKILL_FOLDERS.draft))) return [];
  return (await openLifecycle(deps).candidates())
    .filter(
      ({ name, stage, needsProcedure }) =>
        stage === "draft" && !needsProcedure && !installed.some((skill) => skill.name === name),
    )
    .map(({ name, description, path }) => ({ name, description, path }));
}
