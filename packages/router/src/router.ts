import { type Config, createConfig, type Diagnostic, type Storage } from "@mem/core";
import type { Experience, TaskSignature } from "@mem/core/internal/experience";
import { checkedChoice, checkedName, checkedText, invalid, maskedList, type VerdictInput } from "./log/check-input.js";
import { createExperienceLog, overridden, type RunInput, type RunReference } from "./log/experience-log.js";
import { followLog } from "./log/follow-log.js";
import { readTask } from "./log/signature.js";
import { indexDescriptions } from "./route/descriptions.js";
import { learningStrategy } from "./route/learning.js";
import { mementoStrategy } from "./route/memento.js";
import { type Route, toRoute } from "./route/route.js";
import { applyRules } from "./route/rules.js";
import { discoverSkills, type Skill } from "./skills/discover-skills.js";

/** Options of `createRouter`. */
export interface RouterOptions {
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

/** Options of one route. */
export interface RouteOptions {
  /** Paths that the task touches. Default: those named in it. */
  files?: readonly string[];
  /** Facts about the project, for the conditions of rules. Default: none. */
  context?: Record<string, unknown>;
  /** Overrides what is extracted from the task. */
  signature?: Partial<TaskSignature>;
}

/** Chooses between skills, and learns from their runs. Each call first reads what other processes have logged. */
export interface Router {
  readonly skills: readonly Skill[];
  /** Damaged log lines and unreadable skills, as of the last call. */
  readonly diagnostics: Diagnostic[];
  route(task: string, options?: RouteOptions): Promise<Route>;
  log(run: RunInput): Promise<Experience>;
  /** Replaces the outcome of an earlier run. */
  correct(run: RunReference, verdict: VerdictInput): Promise<void>;
}

/** Reads the project's experience log and indexes the skills. */
export async function createRouter(options: RouterOptions): Promise<Router> {
  const { storage, config = createConfig(), now = () => new Date() } = options;
  const writer = createExperienceLog({ storage, now });
  const strategy = checkedChoice("strategy", options.strategy ?? config.router.strategy, ["learning", "memento"]);
  const found = options.skills
    ? { skills: options.skills, diagnostics: [] }
    : await discoverSkills({ storage, config });
  const skills = catalogue(found.skills, config);
  const log = followLog(storage);
  await log.catchUp();
  const descriptions = indexDescriptions(skills);
  const score = (strategy === "memento" ? mementoStrategy : learningStrategy)(skills, descriptions, log);

  return {
    skills,
    get diagnostics() {
      return [...found.diagnostics, ...log.diagnostics()];
    },

    async route(task, { files, context = {}, signature: given } = {}) {
      const { terms, signature: extracted } = readTask(checkedText("task", task), maskedList("files", files, 200));
      const signature = overridden(extracted, given);
      const rules = applyRules(config.router.rules, { terms, signature }, context);
      await log.catchUp();
      const scored = score({ terms, signature, rules, now: now().getTime() });
      const best = scored.ranking[0]?.skill ?? "";
      const reasons = rules.get(best)?.reasons ?? descriptions.sharedWords(best, terms);
      return toRoute(scored, { reasons, signature, strategy });
    },

    log: writer.log,
    correct: writer.correct,
  };
}

function catalogue(skills: readonly Skill[], config: Config): Skill[] {
  if (!Array.isArray(skills)) throw invalid("skills", "a list of { name, description }", skills);
  const named = config.router.rules
    .flatMap((rule) => Object.keys(rule.skills))
    .map((name) => ({ name, description: "" }));
  const byName = new Map<string, Skill>();
  for (const skill of [...skills, ...named]) {
    const name = checkedName(skill?.name, "skill's name");
    if (byName.has(name)) continue;
    byName.set(name, { ...skill, name, description: checkedText(`description of ${name}`, skill.description ?? "") });
  }
  return [...byName.values()];
}
