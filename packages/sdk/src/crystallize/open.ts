import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { createInMemoryStorage, type Diagnostic } from "@mem/core";
import { claudeFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";
import { createFsStorage } from "@mem/fs-store";
import { type AutoMemoryLocation, type Crystallizer, createCrystallizer } from "@mem/triggers/crystallize";
import type { Machine } from "../machine.js";
import type { Workspace } from "../workspace.js";
import { projectAutoMemoryFolder, userAutoMemoryFolder } from "./auto-memory-setting.js";

export async function openCrystallizer(workspace: Workspace): Promise<Crystallizer & { diagnostics: Diagnostic[] }> {
  const { machine, deps } = workspace;
  const { storage, project, now } = deps;
  const { stores, diagnostics } = await workspace.triggerStores();
  // Without a disk there are no notes to read, but a manifest can still be written.
  const autoMemory = machine
    ? await locateAutoMemory(machine, diagnostics)
    : { storage: createInMemoryStorage(), dir: "/" };
  const mainRoot = project.mainRoot || "/";
  return { ...createCrystallizer({ storage, git: machine?.git, mainRoot, autoMemory, stores, now }), diagnostics };
}

async function locateAutoMemory(machine: Machine, diagnostics: Diagnostic[]): Promise<AutoMemoryLocation> {
  const dir = resolve(machine.cwd, claudeFolder(machine.env, machine.userFolders().home));
  const storage = createFsStorage({ root: dir });
  const projectsDir = join(dir, "projects");
  const usual = join(projectsDir, encodeProjectPath(machine.project.mainRoot), "memory");
  // People link this folder into their dotfiles, and a storage follows no link out of its root.
  const isLinkedOut = existsSync(usual) && !realpathSync.native(usual).startsWith(realpathSync.native(dir) + sep);
  const configured =
    (await projectAutoMemoryFolder(machine, diagnostics)) ??
    (await userAutoMemoryFolder(machine, storage, diagnostics));
  const own = configured ?? (isLinkedOut ? usual : undefined);
  return {
    storage,
    dir,
    projects: existsSync(projectsDir) ? readdirSync(projectsDir) : [],
    ...(own !== undefined && { relocated: { storage: createFsStorage({ root: own }), dir: own } }),
  };
}
