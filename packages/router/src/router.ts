import { type Config, createConfig, type Diagnostic, type Storage } from "@mem/core";
import { applyChanges, MemError } from "@mem/core/internal";
import type { Experience } from "@mem/core/internal/experience";
import { nearestNames } from "@mem/core/internal/text";
import { type Health, healthOf } from "./insight/health.js";
import { type Profile, profileOf } from "./insight/profile.js";
import { PROFILE_FROM, REFRESH_EVERY, saveProfile } from "./insight/profile-file.js";
import { type Reflection, reflectOn } from "./insight/reflect.js";
import { checkedName, invalid, type VerdictInput } from "./log/check-input.js";
import { createExperienceLog, type RunInput, type RunReference } from "./log/experience-log.js";
import { followLog } from "./log/follow-log.js";
import type { OwnLogOptions } from "./log/own-log.js";
import { taskOf } from "./log/signature.js";
import { openRoutes, type RouteOptions, type Routes } from "./route/open-routes.js";
import type { Route } from "./route/route.js";
import { catalogue } from "./skills/catalogue.js";
import { discoverSkills, type Skill } from "./skills/discover-skills.js";
import { nameResolver } from "./skills/names.js";

/** Options of `createRouter`. */
export interface RouterOptions extends OwnLogOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Default: the skills that `discoverSkills` finds in `storage`. Skills that a rule names are added. */
  skills?: readonly Skill[];
  /** Default: the config's `router.strategy`, which is `"learning"` unless set. */
  strategy?: "learning" | "memento";
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
}

export type { RouteOptions };

/** Chooses between skills, and learns from their runs. Each call first reads what other processes have logged. */
export interface Router {
  readonly skills: readonly Skill[];
  /** Damaged log lines, and skills or profiles that could not be read, as of the last call. */
  readonly diagnostics: Diagnostic[];
  route(task: string, options?: RouteOptions): Promise<Route>;
  /** Appends a run. The skill's profile file is written at its third known outcome, and at every fifth after that. */
  log(run: RunInput): Promise<Experience>;
  /** Replaces the outcome of an earlier run, and returns the corrected run. Rejects with `run_not_found`. */
  correct(run: string | RunReference, verdict: VerdictInput): Promise<Experience>;
  health(): Promise<Health>;
  /** Rejects with `skill_not_found` for a name that is neither a skill nor in the log. So does `reflect`. */
  profile(skill: string): Promise<Profile>;
  /** Brings the profile files up to date. Default: those of all skills. */
  saveProfiles(skills?: readonly string[]): Promise<void>;
  reflect(skill: string): Promise<Reflection>;
  /** Makes the edit that a reflection proposes. */
  apply(reflection: Reflection): Promise<void>;
}

/**
 * Reads the project's experience log and indexes the skills.
 *
 * @example
 * ```ts
 * import { createInMemoryStorage } from "@mem/core";
 * import { createRouter } from "@mem/router";
 *
 * const skills = [
 *   { name: "debug", description: "Find the cause of a bug." },
 *   { name: "release-notes", description: "Draft release notes." },
 * ];
 * const router = await createRouter({ storage: createInMemoryStorage(), skills });
 * await router.log({ skill: "release-notes", task: "summarize this sprint", outcome: "success" });
 * console.log((await router.route("summarize the last sprint")).skill); // release-notes
 * ```
 */
export async function createRouter(options: RouterOptions): Promise<Router> {
  const { storage, config = createConfig(), now = () => new Date() } = options;
  if (typeof storage?.append !== "function") throw invalid("storage", "a Storage", storage);
  const strategy = options.strategy ?? config.router.strategy;
  const found = options.skills
    ? { skills: options.skills, diagnostics: [] }
    : await discoverSkills({ storage, config });
  const skills = catalogue(found.skills, config);
  const writer = createExperienceLog({ ...options, skills, now });
  const nameOf = nameResolver(skills);
  const log = followLog(storage, options, nameOf);
  // A profile is a file in the project, so it is made from what the project's log says.
  const sharedLog = options.state ? followLog(storage, {}, nameOf) : log;
  await log.catchUp();
  const routes = openRoutes({ ...options, skills, strategy, config, now, log, cache: undefined });
  const current = async (): Promise<Routes> => (await routes()) as Routes;
  const unsaved = new Map<string, Diagnostic[]>();

  async function save(skill: string): Promise<void> {
    await sharedLog.catchUp();
    unsaved.set(skill, await saveProfile(storage, skill, sharedLog.runsOf(skill)));
  }

  async function afterWriting({ skill, status }: Experience): Promise<void> {
    const runs = log.runsOf(nameOf(skill)).length;
    if (status !== "unknown" && (runs - PROFILE_FROM) % REFRESH_EVERY === 0) await save(nameOf(skill));
  }

  async function skillNamed(name: string): Promise<Skill> {
    await log.catchUp();
    const all = [...skills, ...log.skills().map((logged) => ({ name: logged, description: "" }))];
    const skill = all.find((each) => each.name === nameOf(checkedName(name)));
    if (skill) return skill;
    const near = nearestNames(
      checkedName(name),
      all.map((each) => each.name),
    );
    const hint = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "`mem health` lists the skills.";
    throw new MemError("skill_not_found", `There is no skill named ${name}, and no run of one. ${hint}`);
  }

  return {
    skills,
    get diagnostics() {
      return [...found.diagnostics, ...log.diagnostics(), ...[...unsaved.values()].flat()];
    },

    route: async (task, routeOptions) => (await current()).route(task, routeOptions),

    async log(input) {
      const run = await writer.log(input);
      await log.catchUp();
      await afterWriting(run);
      return run;
    },

    async correct(reference, verdict) {
      const { id, skill }: Partial<RunReference> = typeof reference === "string" ? { id: reference } : reference;
      const isIt = (run: Experience): boolean => run.id === id && run.skill === (skill ?? run.skill);
      await log.catchUp();
      const run = log.entries().findLast(isIt);
      if (!run)
        throw new MemError("run_not_found", `The log has no run ${id}. \`mem profile SKILL\` lists a skill's runs.`);
      const isPrivate = verdict.private || log.isPrivate(run.id);
      await writer.correct(run, { commands: run.commands, files: run.files, ...verdict, private: isPrivate });
      await log.catchUp();
      const corrected = log.entries().findLast(isIt) ?? run;
      await afterWriting(corrected);
      return structuredClone(corrected);
    },

    async health() {
      const { score } = await current();
      return healthOf(skills, log, (run) => score(taskOf(run), run.context).ranking[0]?.score ?? 0);
    },
    profile: async (name) => profileOf((await skillNamed(name)).name, skills, log),
    async saveProfiles(names) {
      await log.catchUp();
      for (const name of names ?? log.skills()) await save(nameOf(name));
    },
    reflect: async (name) => reflectOn(storage, await skillNamed(name), log.runsOf(nameOf(name))),
    apply: (reflection) => applyChanges(storage, reflection.changes),
  };
}
