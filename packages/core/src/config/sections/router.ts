import * as z from "zod/mini";
import { INTENTS, SCALES } from "../../experience/experience.js";
import { anyText, listOf, oneOf, projectPath, record, section, tidied, withDefault } from "../schema-parts.js";

/** Gives named skills a fixed rule score when every condition holds. A list is met by any one of its items. */
export interface RouteRule {
  when: {
    intent?: string[];
    scale?: string[];
    domain?: string[];
    /** Words or phrases in the task. */
    keywords?: string[];
    /** Values that the `context` of the route must have. */
    context?: Record<string, string | number | boolean>;
  };
  /** Scores from 0 to 1, by skill name. */
  skills: Record<string, number>;
}

/** The `router` section of the config. */
export interface RouterSettings {
  /** Default: `"learning"`. */
  strategy: "learning" | "memento";
  /** Folders that hold skill folders, besides the hosts' usual ones. Default: none. */
  skillDirs: string[];
  /** Default: none. */
  rules: RouteRule[];
}

function anyOf(item: z.ZodMiniType<string>): z.ZodMiniType<string[]> {
  const split = (value: unknown): unknown => (typeof value === "string" ? value.split(",") : value);
  return withDefault(tidied(split, z.array(item, "a list")), []);
}

const SCORE = "a number from 0 to 1";
const score = (): z.ZodMiniType<number> =>
  tidied(
    (value) => (typeof value === "string" && value.trim() !== "" ? Number(value) : value),
    z.number(SCORE).check(z.gte(0, SCORE), z.lte(1, SCORE)),
  );

const rule = (): z.ZodMiniType<RouteRule> =>
  record({
    when: section({
      intent: anyOf(oneOf(INTENTS)),
      scale: anyOf(oneOf(SCALES)),
      domain: anyOf(anyText),
      keywords: anyOf(anyText),
      context: withDefault(
        z.record(
          z.string(),
          z.union([z.string(), z.number(), z.boolean()], "text, a number, true or false"),
          "an object",
        ),
        {},
      ),
    }),
    skills: z.record(z.string(), score(), 'an object such as {"maintenance": 0.8}'),
  });

export const routerSection = (): z.ZodMiniType<RouterSettings> =>
  section({
    strategy: withDefault(oneOf(["learning", "memento"]), "learning"),
    skillDirs: listOf(projectPath),
    rules: listOf(rule()),
  });
