import { createMemoryStore, type Diagnostic, type Memory } from "@mem/core";
import { byRank, isMemoryPath, maskSecrets, toDiagnostic } from "@mem/core/internal";

import type { Watch } from "@mem/learn/internal";
import type { TriggerStore } from "@mem/triggers";

import { type JoinedStore, joinStores, ruleOf } from "@mem/triggers/internal/joined";
import type { Configured } from "../loop/event-context.js";
import type { StoredRule } from "../loop/stored-rule.js";
import { keepParsed } from "./caches.js";
import { isPersonal, learnedOf, openPersonalFolder } from "./personal-lessons.js";
import { basisOf } from "./read-basis.js";

/** What a diagnostic names in place of the personal lessons' folder. */
export const PERSONAL_LESSONS = "your personal lessons";

/** The project's memory files and the trigger stores, as one set. Throws `memories_disabled` when the config says so. */
export function openMemories(deps: Configured, stores: readonly TriggerStore[]): JoinedStore {
  keepParsed(deps);
  return joinStores({ ...deps, root: deps.project.root, files: createMemoryStore(deps), stores });
}

/** The rule of every memory that can reach an agent, best first, and what is wrong with the files. */
export async function loadRules(
  deps: Configured,
  stores: readonly TriggerStore[],
): Promise<{ rules: StoredRule[]; watches: Watch[]; diagnostics: Diagnostic[] }> {
  const { memories, watches, diagnostics } = await listActing(deps, stores);
  return { rules: memories.map((memory) => toStoredRule(memory, diagnostics)), watches, diagnostics };
}

/** The memories behind those rules. Trigger files count even where memory files are turned off or cannot be read. */
export async function listActing(
  deps: Configured,
  stores: readonly TriggerStore[],
): Promise<{ memories: Memory[]; watches: Watch[]; diagnostics: Diagnostic[] }> {
  const { flags, cruxMemories } = deps.config;
  keepParsed(deps);
  const own = flags.enableMemories
    ? await createMemoryStore(deps)
        .list()
        .catch((error) => ({ memories: [], diagnostics: [toDiagnostic(cruxMemories.storage.memoriesDir, error)] }))
    : { memories: [], diagnostics: [] };
  const files = { ...createMemoryStore({ storage: deps.storage }), list: async () => own };
  const { memories, diagnostics } = await joinStores({ ...deps, root: deps.project.root, files, stores }).list();

  // A disabled trigger file is kept, so that `explain` can say why it is silent.
  const canAct = ({ type, path }: Memory): boolean => type !== "archived" || !isMemoryPath(path);
  const personal = flags.enableMemories
    ? await openPersonalFolder(deps, "lessons")
        .list()
        .catch((error) => ({ memories: [], diagnostics: [toDiagnostic(PERSONAL_LESSONS, error)] }))
    : { memories: [], diagnostics: [] };
  diagnostics.push(...personal.diagnostics);
  // What a team wrote comes before anything that was learned.
  const ranked = [memories, personal.memories].flatMap((group: readonly Memory[]) =>
    group.filter(canAct).sort(byRank(cruxMemories.typePriority)),
  );
  const watches = personal.memories.filter(canAct).flatMap((memory) => learnedOf(memory).watch ?? []);
  return { memories: ranked, watches, diagnostics };
}

/** Adds what is wrong with its triggers to `diagnostics`. */
export function toStoredRule(memory: Memory, diagnostics: Diagnostic[]): StoredRule {
  const { memory: rule, diagnostics: problems } = ruleOf(memory);
  diagnostics.push(...problems);
  const { slug, tags } = memory;
  const basis = basisOf(memory, rule);
  return {
    ...rule,
    ...(basis && { basis }),
    ...(slug !== rule.name && { slug }),
    ...(tags.length > 0 && { tags }),
    ...(isPersonal(memory) && { evidence: memory.evidence }),
  };
}

/** A file written by hand was never masked, and from here its prose goes into the cache and to the model. */
export function forDelivery(rule: StoredRule): StoredRule {
  const { title, description, body } = rule;
  const prose = { title: title && maskSecrets(title), description: maskSecrets(description), body: maskSecrets(body) };
  return { ...rule, ...prose, examplesFire: [], examplesSilent: [] };
}
