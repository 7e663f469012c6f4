import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Diagnostic } from "@mem/core";
import { claudeFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";
import { createFsStorage } from "@mem/fs-store";
import { type AutoMemoryLocation, type Crystallizer, createCrystallizer } from "@mem/triggers/crystallize";
import { findTriggerStores } from "@mem/triggers/internal";
import { projectAutoMemoryFolder, userAutoMemoryFolder } from "../../auto-memory-setting.js";
import type { Context } from "../../context.js";
import { placesOf } from "../triggers/load.js";

export async function openCrystallizer(
  context: Context,
): Promise<{ crystallizer: Crystallizer; diagnostics: Diagnostic[] }> {
  const { storage, git, project } = context;
  const { stores, diagnostics } = await findTriggerStores({ open: createFsStorage, ...placesOf(context) });
  const autoMemory = await locateAutoMemory(context, diagnostics);
  const crystallizer = createCrystallizer({ storage, git, mainRoot: project.mainRoot, autoMemory, stores });
  return { crystallizer, diagnostics };
}

async function locateAutoMemory(context: Context, diagnostics: Diagnostic[]): Promise<AutoMemoryLocation> {
  const dir = resolve(context.cwd, claudeFolder(context.env, context.userFolders().home));
  const storage = createFsStorage({ root: dir });
  const projectsDir = join(dir, "projects");
  const usual = join(projectsDir, encodeProjectPath(context.project.mainRoot), "memory");
  // People link this folder into their dotfiles, and a storage follows no link out of its root.
  const isLinkedOut = existsSync(usual) && !realpathSync.native(usual).startsWith(realpathSync.native(dir) + sep);
  const configured =
    (await projectAutoMemoryFolder(context, diagnostics)) ??
    (await userAutoMemoryFolder(context, storage, diagnostics));
  const own = configured ?? (isLinkedOut ? usual : undefined);
  return {
    storage,
    dir,
    projects: existsSync(projectsDir) ? readdirSync(projectsDir) : [],
    ...(own !== undefined && { relocated: { storage: createFsStorage({ root: own }), dir: own } }),
  };
}
