import type { Config, Diagnostic, Storage } from "@mem/core";
import { DAY_MS } from "@mem/core/internal";
import type { TaskSignature } from "@mem/core/internal/experience";
import { checkedChoice, checkedText, maskedList } from "../log/check-input.js";
import { overridden } from "../log/experience-log.js";
import { type FollowedLog, followLog } from "../log/follow-log.js";
import type { OwnLogOptions } from "../log/own-log.js";
import { readTask, type TaskReading } from "../log/signature.js";
import { type ModelCache, savedModels } from "../saved/saved-models.js";
import type { Skill } from "../skills/discover-skills.js";
import { nameResolver, renamedRules } from "../skills/names.js";
import { type Descriptions, indexDescriptions } from "./descriptions.js";
import { learningStrategy } from "./learning.js";
import { mementoStrategy } from "./memento.js";
import { type ModelSource, modelsOfLog } from "./models.js";
import { type Route, type Scored, type Strategy, toRoute } from "./route.js";
import { applyRules } from "./rules.js";

/** Options of one route. */
export interface RouteOptions {
  /** Paths that the task touches, besides those named in it. Default: none. */
  files?: readonly string[];
  /** Facts about the project, for the conditions of rules. Default: none. */
  context?: Record<string, unknown>;
  /** Overrides what is extracted from the task. */
  signature?: Partial<TaskSignature>;
}

export interface RoutesOptions extends OwnLogOptions {
  storage: Storage;
  /** Checked, as `catalogue` gives them. */
  skills: readonly Skill[];
  strategy: Route["strategy"];
  config: Config;
  now: () => Date;
  /** Default: the model is kept in memory. */
  cache?: ModelCache;
  log?: FollowedLog;
}

/** Routes by the log as it was when this was made. */
export interface Routes {
  route(task: string, options?: RouteOptions): Route;
  score(task: TaskReading, context: Record<string, unknown>): Scored;
  /** The log's damaged lines. */
  diagnostics: Diagnostic[];
}

/** Each call of the result reads what was logged meanwhile. It gives `undefined` while a hurried cache is being built. */
export function openRoutes(options: RoutesOptions): () => Promise<Routes | undefined> {
  const strategy = checkedChoice("strategy", options.strategy, ["learning", "memento"]);
  const nameOf = nameResolver(options.skills);
  const { storage, skills, config, now, cache, log = followLog(storage, options, nameOf) } = options;
  const rules = renamedRules(config, nameOf);
  let inMemory: ModelSource | undefined;
  let saved = cache && savedModels(skills, options, cache);
  let memento: { score: Strategy; descriptions: Descriptions } | undefined;

  async function learned(day: number): ReturnType<ModelSource> {
    try {
      if (saved) return await saved(day);
    } catch {
      // A cache that cannot be written only costs time. A fault of the project's own shows again below.
      saved = undefined;
    }
    inMemory ??= modelsOfLog(skills, log);
    return inMemory(day);
  }

  async function scorer(time: number): Promise<(typeof memento & Pick<Routes, "diagnostics">) | undefined> {
    if (strategy === "learning") {
      const models = await learned(Math.floor(time / DAY_MS));
      return models && { ...models, score: learningStrategy(skills, models) };
    }
    await log.catchUp();
    const descriptions = memento?.descriptions ?? indexDescriptions(skills);
    memento ??= { descriptions, score: mementoStrategy(skills, descriptions, log) };
    return { ...memento, diagnostics: log.diagnostics() };
  }

  return async () => {
    const time = now().getTime();
    const current = await scorer(time);
    if (!current) return undefined;
    const queryFor = (task: TaskReading, context: Record<string, unknown>): Parameters<Strategy>[0] => ({
      ...task,
      rules: applyRules(rules, task, context),
      now: time,
    });
    return {
      diagnostics: current.diagnostics,
      score: (task, context) => current.score(queryFor(task, context)),
      route(task, { files, context = {}, signature: given } = {}) {
        const { terms, signature } = readTask(checkedText("task", task), maskedList("files", files, 200));
        const query = queryFor({ terms, signature: overridden(signature, given) }, context);
        const scored = current.score(query);
        const best = scored.ranking[0]?.skill ?? "";
        const reasons = query.rules.get(best)?.reasons ?? current.descriptions.sharedWords(best, terms);
        return toRoute(scored, { reasons, signature: query.signature, strategy });
      },
    };
  };
}
