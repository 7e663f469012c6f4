import { join } from "node:path";
import { createMemoryStore, type Memory, type MemoryListing, type MemoryStore, type Storage } from "@mem/core";
import { isRecord, within } from "@mem/core/internal";
import type { Evidence, Lesson } from "@mem/learn";
import type { Watch } from "@mem/learn/internal";
import type { JoinedStore } from "@mem/triggers/internal/joined";
import { learnedFolder } from "../learning/settings.js";
import type { Dependencies } from "../loop/event-context.js";
import { keepParsed } from "./caches.js";

/** The `learned` field of a personal lesson's file. */
export interface LearnedField extends Pick<Lesson, "kind" | "about" | "keys" | "conversations" | "reason"> {
  /** When it was first saved. */
  since: string;
  /** A hash of the words and the `when` that mem wrote. Once they differ, they are someone else's to change. */
  wording?: string;
  /** A person chose to keep it. */
  kept?: boolean;
  watch?: Watch;
}

export type PersonalMemory = Memory & { personal: Pick<Lesson, "about" | "reason">; evidence: Evidence[] };

export type PersonalFolderName = "lessons" | "inbox";

/** A folder of memory files in the user's state. `store` has paths of its own, and `list` gives those to show. */
export interface PersonalFolder {
  name: PersonalFolderName;
  storage: Storage;
  store: MemoryStore;
  shown(memory: Memory): PersonalMemory;
  list(): Promise<Pick<MemoryListing, "diagnostics"> & { memories: PersonalMemory[] }>;
}

/** The prefix keeps a personal lesson from taking the name of one of the team's. */
export const PERSONAL_PREFIX = "my-";

export function openPersonalFolder(deps: Dependencies, name: PersonalFolderName): PersonalFolder {
  const { state, stateRoot, project, now } = deps;
  const folder = `${learnedFolder(project.mainRoot)}/${name}`;
  const storage = within(state, folder);
  keepParsed(deps, { storage, name });
  const store = createMemoryStore({ storage, now });
  const shownPath = (path: string): string => (stateRoot ? join(stateRoot, folder, path) : `state:${folder}/${path}`);
  const shown = (memory: Memory): PersonalMemory => {
    const { about = "project", reason } = learnedOf(memory);
    const personal = { about, ...(name === "inbox" && reason && { reason }) };
    return { ...memory, path: shownPath(memory.path), personal, evidence: evidenceOf(memory) };
  };
  return {
    name,
    storage,
    store,
    shown,
    async list() {
      const { memories, diagnostics } = await store.list();
      return {
        memories: memories.map(shown),
        diagnostics: diagnostics.map((found) => ({ ...found, file: shownPath(found.file) })),
      };
    },
  };
}

/** For reading only: a change must go to the store that holds the file. */
export function withPersonal(team: JoinedStore, deps: Dependencies): JoinedStore {
  const folder = openPersonalFolder(deps, "lessons");
  return {
    ...team,
    async list() {
      const [ours, own] = [await team.list(), await folder.list()];
      return { memories: [...ours.memories, ...own.memories], diagnostics: [...ours.diagnostics, ...own.diagnostics] };
    },
    get: (name) =>
      team.get(name).catch(async (error) => {
        const found = (await folder.list()).memories.find(({ slug, id }) => slug === name || id === name);
        return found ?? Promise.reject(error);
      }),
  };
}

export function isPersonal(memory: Memory): memory is PersonalMemory {
  return "personal" in memory;
}

/** The file may have been edited by hand, so only its shape is trusted. */
export function learnedOf({ fields: { learned } }: Memory): Partial<LearnedField> & Pick<LearnedField, "keys"> {
  const field: Partial<LearnedField> = isRecord(learned) ? learned : {};
  const { keys, watch } = field;
  const isWatch = Array.isArray(watch?.runs) && Array.isArray(watch.unless ?? []);
  return { ...field, keys: Array.isArray(keys) ? keys.map(String) : [], watch: isWatch ? watch : undefined };
}

function evidenceOf({ fields: { evidence } }: Memory): Evidence[] {
  const entries = Array.isArray(evidence) ? evidence.filter(isRecord) : [];
  return entries.map(({ conversation, id }) => ({ conversation: String(conversation), id: String(id) }));
}
