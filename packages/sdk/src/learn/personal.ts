import { createConfig, MemError, type Memory } from "@mem/core";
import { openPersonalFolder, type PersonalFolder, withPersonal } from "@mem/hooks/internal/handlers";
import { findMemory, type MemoryEntry, toEntry } from "../memories/entry.js";
import type { Saved, SaveOptions } from "../memories/save-types.js";
import type { Workspace } from "../workspace.js";

/** Options of `share`. */
export type ShareOptions = Pick<SaveOptions, "resolve" | "dryRun">;

export async function inbox({ deps }: Workspace): Promise<MemoryEntry[]> {
  const { memories } = await openPersonalFolder(deps, "inbox").list();
  return memories.toSorted((a, b) => b.strength - a.strength).map(toEntry);
}

/** A proposal becomes a personal lesson. From then on mem changes neither its words nor its triggers. */
export async function keep(workspace: Workspace, name: string): Promise<MemoryEntry> {
  const { folder, memory } = await findPersonal(workspace, name);
  const lessons = openPersonalFolder(workspace.deps, "lessons");
  const fields = { ...memory.fields, learned: { ...(memory.fields.learned as object), kept: true } };
  if (folder.name === "lessons") await lessons.store.update(memory.slug, { fields });
  else {
    const { slug, type, title, description, body, tags, source } = memory;
    await lessons.store.create({ slug, type, title, description, body, tags, source, fields });
    await folder.store.forget(slug);
  }
  return toEntry(lessons.shown(await lessons.store.get(memory.slug)));
}

/** Saves a personal lesson or a proposal in the repository, without its evidence, and removes the personal copy. */
export async function share(workspace: Workspace, name: string, options: ShareOptions = {}): Promise<Saved> {
  const { folder, memory } = await findPersonal(workspace, name);
  const { evidence, learned, ...fields } = memory.fields;
  const { root } = workspace.deps.project;
  const portable = (text: string): string =>
    root ? text.replaceAll(`cd ${root}`, "cd $(git rev-parse --show-toplevel)") : text;
  const [title = "", description, body] = [memory.title, memory.description, memory.body].map(portable);
  const { remember } = await import("../memories/remember.js");
  const saved = await remember(workspace, { title, description, body, tags: memory.tags, fields }, options);
  if (!options.dryRun && !saved.question && saved.status !== "skipped") await folder.store.forget(memory.slug);
  return saved;
}

/** The workspace in which that memory can be changed: the project's own, or one on a folder of the user's. */
export async function workspaceHolding(workspace: Workspace, name: string): Promise<Workspace> {
  const folder = await personalFolderOf(workspace, name);
  if (!folder) return workspace;
  const memories = {
    ...(await workspace.memories()),
    storage: folder.storage,
    config: createConfig(),
    store: folder.store,
  };
  return { ...workspace, memories: async () => memories };
}

export async function isPersonalName(workspace: Workspace, name: string): Promise<boolean> {
  return (await personalFolderOf(workspace, name)) !== undefined;
}

/** The personal folder that holds this memory, unless the team has one of that name too, which then wins. */
async function personalFolderOf(workspace: Workspace, name: string): Promise<PersonalFolder | undefined> {
  const found = await lookUpPersonal(workspace, name).catch(() => undefined);
  return found && !(await lookUp((await workspace.memories()).store, name)) ? found.folder : undefined;
}

/** The team's memories and the user's own lessons, to read. */
export async function allMemories(workspace: Workspace): ReturnType<Workspace["memories"]> {
  const memories = await workspace.memories();
  return { ...memories, store: withPersonal(memories.store, memories) };
}

export async function lookUpPersonal(
  { deps }: Workspace,
  name: string,
): Promise<{ folder: PersonalFolder; memory: Memory } | undefined> {
  for (const folder of [openPersonalFolder(deps, "lessons"), openPersonalFolder(deps, "inbox")]) {
    const memory = await lookUp(folder.store, name);
    if (memory) return { folder, memory };
  }
  return undefined;
}

async function findPersonal(workspace: Workspace, name: string): Promise<{ folder: PersonalFolder; memory: Memory }> {
  const found = await lookUpPersonal(workspace, name);
  if (found) return found;
  throw new MemError("memory_not_found", `"${name}" is no personal lesson or proposal. \`mem review\` lists them.`);
}

function lookUp(store: Parameters<typeof findMemory>[0], name: string): Promise<Memory | undefined> {
  return findMemory(store, name).catch((error) => {
    if (MemError.is(error, "memory_not_found")) return undefined;
    throw error;
  });
}
