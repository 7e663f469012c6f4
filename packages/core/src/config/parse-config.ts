import * as z from "zod/mini";
import { fileError } from "../diagnostic.js";
import { foldKey, isRecord } from "../values.js";
import type { Config, ConfigOverrides } from "./config.js";
import { record, section, text, tidied, toggle, withDefault } from "./schema-parts.js";
import { cruxMemoriesSection } from "./sections/crux-memories.js";
import { extractSection } from "./sections/extract.js";
import { hooksSection } from "./sections/hooks.js";
import { routerSection } from "./sections/router.js";
import { skillsSection } from "./sections/skills.js";

export const EXPECTED_STRUCTURE = 'The file looks like {"flags": [{"enableMemories": "true"}], "cruxMemories": {…}}.';

/** Real files hold an array of one-key objects, in which the first mention of a flag counts. */
function mergeFlags(flags: unknown): unknown {
  if (!Array.isArray(flags) || !flags.every(isRecord)) return flags;
  const pairs = flags.flatMap((flag) => Object.entries(flag));
  return Object.fromEntries(pairs.reverse().map(([key, value]) => [foldKey(key), value]));
}

function configSchema(memoriesByDefault: boolean): z.ZodMiniType<Config> {
  const flags = section({
    enableMemories: toggle(memoriesByDefault),
    enableMemoryCompression: toggle(false),
    enableMemoryConsolidation: toggle(false),
  });
  return record({
    platform: text("cursor"),
    flags: withDefault(tidied(mergeFlags, flags), {}),
    cruxMemories: cruxMemoriesSection(),
    extract: extractSection(),
    router: routerSection(),
    skills: skillsSection(),
    hooks: hooksSection(),
  });
}

// Built on first use, which most hook events never come to.
const SCHEMAS = { on: z.lazy(() => configSchema(true)), off: z.lazy(() => configSchema(false)) };

export function parseConfig(json: unknown, file: string, memoriesByDefault = false): Config {
  const result = SCHEMAS[memoriesByDefault ? "on" : "off"].safeParse(json, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message, input }) => {
    const found = input === undefined ? "" : `, not ${describe(input)}`;
    return `${path.join(".") || "the config"} must be ${message}${found}.`;
  });
  const hint = result.error.issues.some(({ path }) => path.length <= 1) ? [EXPECTED_STRUCTURE] : [];
  throw fileError("invalid_config", file, [...problems.slice(0, 10), ...hint].join(" "), undefined, result.error);
}

/** The config with each wrong value at its default, and the paths of those values. `undefined` if it is no object. */
export function salvageConfig(json: unknown): { config: Config; dropped: string[] } | undefined {
  if (!isRecord(json)) return undefined;
  const copy = structuredClone(json);
  for (const key of Object.keys(copy)) if (foldKey(key) === "flags") copy[key] = mergeFlags(copy[key]);
  const dropped: string[] = [];
  for (;;) {
    const result = SCHEMAS.on.safeParse(copy);
    if (result.success) return { config: result.data, dropped };
    const paths = result.error.issues.map(({ path }) => path.map(String)).filter((path) => drop(copy, path));
    if (paths.length === 0) return undefined;
    dropped.push(...paths.map((path) => path.join(".")));
  }
}

/** Deletes the value at a path, or the list that it is in. */
function drop(parent: Record<string, unknown>, [name = "", ...rest]: readonly string[]): boolean {
  const key = Object.keys(parent).findLast((typed) => foldKey(typed) === foldKey(name));
  if (key === undefined) return false;
  const value = parent[key];
  return rest.length > 0 && isRecord(value) ? drop(value, rest) : delete parent[key];
}

/**
 * The default config with memories enabled, and any overrides checked and merged in.
 *
 * @example
 * ```ts
 * import { createConfig, createInMemoryStorage, createMemoryStore } from "@mem/core";
 *
 * const config = createConfig(); // the defaults, where there is no config file
 * const store = createMemoryStore({ storage: createInMemoryStorage(), config });
 * ```
 */
export function createConfig(overrides: ConfigOverrides = {}): Config {
  return parseConfig({ ...overrides, flags: { enableMemories: true, ...overrides.flags } }, "config");
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  return isRecord(value) ? "an object" : String(JSON.stringify(value)).slice(0, 80);
}
