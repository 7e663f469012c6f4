import { type Config, createConfig, MemError } from "@mem/core";
import { loadLibraryConfig, loadSalvagedConfig } from "@mem/core/internal/formats";
import type { LastGoodRules } from "../loop/cache-file.js";
import type { Dependencies } from "../loop/event-context.js";
import { type HookFault, toFault } from "../state/faults.js";

export interface Settings {
  config: Config;
  /** Why the file could not be used as it is. */
  fault?: HookFault;
  /** The fault can pass without the file changing. */
  isOutage?: boolean;
}

/** Where the user's choice is unreadable, blocks hold and nothing is recorded. */
const CAUTIOUS = {
  overrides: "block",
  citations: false,
  skillRuns: false,
  suggestions: false,
  skillDrafts: false,
  learn: "off",
} as const;

/** Reads the config. A wrong value falls back to its default, and an unreadable file to the last good config. */
export async function readConfig(
  { config, storage }: Dependencies,
  fallback: LastGoodRules | undefined,
): Promise<Settings> {
  try {
    return { config: config ?? (await loadLibraryConfig(storage)) };
  } catch (error) {
    const fault = toFault(error);
    const isOutage = !MemError.is(error, "invalid_config");
    if (isOutage && fallback) return { config: fallback.config, fault, isOutage };
    const salvaged = isOutage ? undefined : await loadSalvagedConfig(storage);
    const usable = salvaged?.config ?? fallback?.config ?? createConfig();
    // With a wrong folder or flag, records would go where the user does not want them.
    const isUnsure = (key: string): boolean =>
      salvaged?.dropped.some((path) => ["hooks", `hooks.${key}`].includes(path) || isAboutStorage(path, key)) ?? true;
    const cautious = Object.entries(CAUTIOUS).filter(([key]) => isUnsure(key));
    return { config: { ...usable, hooks: { ...usable.hooks, ...Object.fromEntries(cautious) } }, fault, isOutage };
  }
}

function isAboutStorage(path: string, key: string): boolean {
  return key === "citations" && /^(?:flags|cruxMemories(?:$|\.referenceTracking))/.test(path);
}
