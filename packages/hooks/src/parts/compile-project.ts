import { type Config, createConfig, createMemoryStore, type Diagnostic, loadConfig } from "@mem/core";
import { maskSecrets, toDiagnostic } from "@mem/core/internal";
import { HOST_SKILL_FOLDERS, projectSkillFolders } from "@mem/router/internal";
import { serializeMatcher, type TriggerMemory, type TriggerStore, toTriggerMemory } from "@mem/triggers";
import { readTriggerStores } from "@mem/triggers/internal";
import type { ProjectFacts } from "../loop/cache-file.js";
import type { Surroundings } from "../loop/moment.js";
import { type HookFault, toFault } from "../state/faults.js";

/** With the user's switches unreadable, memories still advise, and nothing is blocked or written. */
const ADVICE_ONLY = {
  blocking: false,
  citations: false,
  skillRuns: false,
  suggestions: false,
  guards: false,
  skillDrafts: false,
};
/** Unlike a mistake in a file, these can pass without the file changing. */
const READ_FAILURE = /^(?:storage_|unreadable_file$)/;

export async function readConfig(around: Surroundings): Promise<{ config: Config; faults: HookFault[] }> {
  const flags = { enableMemories: around.memoriesByDefault };
  try {
    return { config: around.config ?? (await loadConfig(around.storage)) ?? createConfig({ flags }), faults: [] };
  } catch (error) {
    return { config: createConfig({ hooks: ADVICE_ONLY }), faults: [toFault(error)] };
  }
}

/** Every memory that can fire in a project, and what is wrong with the others. */
async function loadMemories(
  { storage }: Surroundings,
  stores: readonly TriggerStore[],
  config: Config,
): Promise<{ memories: TriggerMemory[]; diagnostics: Diagnostic[] }> {
  const { memories, diagnostics } = await readTriggerStores(stores);
  if (!config.flags.enableMemories) return { memories, diagnostics };
  try {
    const listing = await createMemoryStore({ storage, config }).list();
    const parsed = listing.memories.map(toTriggerMemory);
    return {
      memories: [...memories, ...parsed.flatMap(({ memory }) => memory ?? [])],
      diagnostics: [...diagnostics, ...listing.diagnostics, ...parsed.flatMap((each) => each.diagnostics)],
    };
  } catch (error) {
    return { memories, diagnostics: [...diagnostics, toDiagnostic(config.cruxMemories.storage.memoriesDir, error)] };
  }
}

/** A file written by hand was never masked, and from here its prose goes into the cache and to the model. */
function forDelivery(memory: TriggerMemory): TriggerMemory {
  const { title, description, body } = memory;
  const prose = { title: title && maskSecrets(title), description: maskSecrets(description), body: maskSecrets(body) };
  return { ...memory, ...prose, examplesFire: [], examplesSilent: [] };
}

export async function compileProject(
  around: Surroundings,
  stores: readonly TriggerStore[],
  config: Config,
): Promise<ProjectFacts & { matcher: Uint8Array; isComplete: boolean }> {
  const isOn = config.hooks.enabled && config.hooks.triggers;
  const { memories, diagnostics } = isOn
    ? await loadMemories(around, stores, config)
    : { memories: [], diagnostics: [] };
  const failures = diagnostics.filter(({ code }) => READ_FAILURE.test(code) || code === "invalid_path");
  return {
    config,
    skillFolders: { project: [...projectSkillFolders(config), "skills/auto-draft"], home: [...HOST_SKILL_FOLDERS] },
    awaitsTools: memories.some(({ events, triggerPretool }) => events.includes("Stop") && triggerPretool.length > 0),
    faults: failures.slice(0, 5).map(({ file, code, message }) => ({ code, message: `${file}: ${message}` })),
    matcher: serializeMatcher(memories.map(forDelivery)),
    isComplete: !failures.some(({ code }) => READ_FAILURE.test(code)),
  };
}
