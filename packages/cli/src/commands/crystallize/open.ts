import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Diagnostic, Storage } from "@mem/core";
import { isRecord, readText, toDiagnostic } from "@mem/core/internal";
import { claudeFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";
import { parseJson } from "@mem/core/internal/formats";
import { createFsStorage } from "@mem/fs-store";
import { type AutoMemoryLocation, type Crystallizer, createCrystallizer } from "@mem/triggers/crystallize";
import { findTriggerStores } from "@mem/triggers/internal";
import type { Context } from "../../context.js";
import { placesOf } from "../triggers/load.js";

const LOCAL_SETTINGS = ".claude/settings.local.json";
const PROJECT_SETTINGS = ".claude/settings.json";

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
  const own = (await configuredFolder(context, storage, diagnostics)) ?? (isLinkedOut ? usual : undefined);
  return {
    storage,
    dir,
    projects: existsSync(projectsDir) ? readdirSync(projectsDir) : [],
    ...(own !== undefined && { relocated: { storage: createFsStorage({ root: own }), dir: own } }),
  };
}

/** `autoMemoryDirectory`. Settings that came with the repository may only name a folder inside it. */
async function configuredFolder(
  context: Context,
  claude: Storage,
  diagnostics: Diagnostic[],
): Promise<string | undefined> {
  const read = async (storage: Storage, file: string): Promise<string | undefined> => {
    try {
      const settings = parseJson((await readText(storage, file))?.trim() || "{}", file);
      const typed = isRecord(settings) ? settings.autoMemoryDirectory : undefined;
      if (typeof typed !== "string" || typed === "") return undefined;
      return /^~[\\/]/.test(typed)
        ? join(context.userFolders().home, typed.slice(2))
        : resolve(context.project.root, typed);
    } catch (error) {
      diagnostics.push(toDiagnostic(file, error));
      return undefined;
    }
  };
  for (const file of [LOCAL_SETTINGS, PROJECT_SETTINGS]) {
    const folder = await read(context.storage, file);
    if (folder === undefined) continue;
    const inside = (existsSync(folder) ? realpathSync.native(folder) : folder).startsWith(context.project.root + sep);
    if (inside || (file === LOCAL_SETTINGS && (await isUsersOwn(context)))) return folder;
    const message =
      "autoMemoryDirectory leads outside the project, so it is ignored. Set it in your own Claude settings.";
    diagnostics.push({ file, code: "untrusted_setting", message });
  }
  return read(claude, "settings.json");
}

/** The local settings are the user's own when git tracks neither them nor a link or submodule in their place. */
async function isUsersOwn({ git }: Context): Promise<boolean> {
  const tracked = await git(["ls-files", "-z", "--", ".claude"]).catch(() => undefined);
  const files = tracked?.stdout.toLowerCase().split("\0") ?? [];
  return tracked?.exitCode === 0 && !files.includes(LOCAL_SETTINGS) && !files.includes(".claude");
}
