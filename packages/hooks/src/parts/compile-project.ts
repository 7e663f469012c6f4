import { type Config, createConfig } from "@mem/core";
import { loadLibraryConfig } from "@mem/core/internal/formats";
import { HOST_SKILL_FOLDERS, projectSkillFolders } from "@mem/router/internal";
import { serializeMatcher, type TriggerStore } from "@mem/triggers";
import type { ProjectFacts } from "../loop/cache-file.js";
import type { Surroundings } from "../loop/moment.js";
import { type HookFault, toFault } from "../state/faults.js";
import { forDelivery, loadRules } from "./open-memories.js";

/** With the user's switches unreadable, memories still advise, and nothing is blocked or written. */
const ADVICE_ONLY = {
  blocking: false,
  citations: false,
  skillRuns: false,
  suggestions: false,
  guards: false,
  skillDrafts: false,
  learn: "off",
} as const;
/** Unlike a mistake in a file, these can pass without the file changing. */
const READ_FAILURE = /^(?:storage_|unreadable_file$)/;

export async function readConfig(around: Surroundings): Promise<{ config: Config; faults: HookFault[] }> {
  try {
    return { config: around.config ?? (await loadLibraryConfig(around.storage)), faults: [] };
  } catch (error) {
    return { config: createConfig({ hooks: ADVICE_ONLY }), faults: [toFault(error)] };
  }
}

export async function compileProject(
  around: Surroundings,
  stores: readonly TriggerStore[],
  config: Config,
): Promise<ProjectFacts & { matcher: Uint8Array; isComplete: boolean }> {
  const isOn = config.hooks.enabled && config.hooks.triggers;
  const nothing = { rules: [], watches: [], diagnostics: [] };
  const { rules, watches, diagnostics } = isOn ? await loadRules({ ...around, config }, stores) : nothing;
  const failures = diagnostics.filter(({ code }) => READ_FAILURE.test(code) || code === "invalid_path");
  return {
    config,
    watches,
    skillFolders: { project: [...projectSkillFolders(config), "skills/auto-draft"], home: [...HOST_SKILL_FOLDERS] },
    awaitsTools: rules.some(({ events, triggerPretool }) => events.includes("Stop") && triggerPretool.length > 0),
    faults: failures.slice(0, 5).map(({ file, code, message }) => ({ code, message: `${file}: ${message}` })),
    matcher: serializeMatcher(rules.map(forDelivery)),
    isComplete: !failures.some(({ code }) => READ_FAILURE.test(code)),
  };
}
