import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Diagnostic, Storage } from "@mem/core";
import { isRecord, readText, toDiagnostic } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import type { Machine } from "../machine.js";

const LOCAL_SETTINGS = ".claude/settings.local.json";
const PROJECT_SETTINGS = ".claude/settings.json";

/** A project's `autoMemoryDirectory`. Settings that came with the repository may only name a folder inside it. */
export async function projectAutoMemoryFolder(
  machine: Machine,
  diagnostics: Diagnostic[],
): Promise<string | undefined> {
  for (const file of [LOCAL_SETTINGS, PROJECT_SETTINGS]) {
    const folder = await readSetting(machine, machine.storage, file, diagnostics);
    if (folder === undefined) continue;
    const inside = (existsSync(folder) ? realpathSync.native(folder) : folder).startsWith(machine.project.root + sep);
    if (inside || (file === LOCAL_SETTINGS && (await isUsersOwn(machine)))) return folder;
    const message =
      "autoMemoryDirectory leads outside the project, so it is ignored. Set it in your own Claude settings.";
    diagnostics.push({ file, code: "untrusted_setting", message });
  }
  return undefined;
}

/** The `autoMemoryDirectory` in Claude's config folder, which holds for every project without one of its own. */
export function userAutoMemoryFolder(
  machine: Machine,
  claude: Storage,
  diagnostics: Diagnostic[],
): Promise<string | undefined> {
  return readSetting(machine, claude, "settings.json", diagnostics);
}

async function readSetting(
  machine: Machine,
  storage: Storage,
  file: string,
  diagnostics: Diagnostic[],
): Promise<string | undefined> {
  try {
    const settings = parseJson((await readText(storage, file))?.trim() || "{}", file);
    const typed = isRecord(settings) ? settings.autoMemoryDirectory : undefined;
    if (typeof typed !== "string" || typed === "") return undefined;
    return /^~[\\/]/.test(typed)
      ? join(machine.userFolders().home, typed.slice(2))
      : resolve(machine.project.root, typed);
  } catch (error) {
    diagnostics.push(toDiagnostic(file, error));
    return undefined;
  }
}

/** The local settings are the user's own when git tracks neither them nor a link or submodule in their place. */
async function isUsersOwn({ git }: Machine): Promise<boolean> {
  const tracked = await git(["ls-files", "-z", "--", ".claude"]).catch(() => undefined);
  const files = tracked?.stdout.toLowerCase().split("\0") ?? [];
  return tracked?.exitCode === 0 && !files.includes(LOCAL_SETTINGS) && !files.includes(".claude");
}
