import type { Config, Diagnostic, Storage } from "@mem/core";
import { baseName, folderOf, toDiagnostic } from "@mem/core/internal";
import { parseCachedFor, parseSkillFile } from "@mem/core/internal/formats";
import { checkedName } from "../log/check-input.js";
import { HOST_SKILL_FOLDERS, projectSkillFolders } from "./places.js";

/** A skill that tasks can be routed to. */
export interface Skill {
  name: string;
  description: string;
  /** Its `SKILL.md`, relative to the project, or to the user's home when `scope` is `"user"`. */
  path?: string;
  /** Default: `"project"`. */
  scope?: "project" | "user";
}

/** Options of `discoverSkills`. */
export interface DiscoverOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Rooted at the user's home. Default: personal skills are left out. */
  home?: Storage;
  /** Supplies `router.skillDirs`. Default: only the usual places. */
  config?: Config;
}

const DEEPEST = 3;

/** Finds the `SKILL.md` folders in the hosts' usual places. A project's skill hides a personal one of the same name. */
export async function discoverSkills(
  options: DiscoverOptions,
): Promise<{ skills: Skill[]; diagnostics: Diagnostic[] }> {
  const skills = new Map<string, Skill>();
  const diagnostics: Diagnostic[] = [];

  async function search(storage: Storage, root: string, scope: "project" | "user"): Promise<void> {
    const report = (path: string, error: unknown): [] => {
      diagnostics.push({ ...toDiagnostic(path, error), file: scope === "user" ? `~/${path}` : path });
      return [];
    };
    const listed = await storage.list(root, { recursive: true }).catch((error) => report(root, error));
    const files = listed.filter(({ path }) => baseName(path).toLowerCase() === "skill.md");
    const folders = new Set(files.map(({ path }) => folderOf(path)));
    const entries = files.filter(({ path }) => isSkillFolder(root, folderOf(path), folders));
    const parse = (text: string, path: string): Skill => {
      const { name, description } = parseSkillFile(text, path);
      checkedName(name, "skill's name");
      return { name, description, path, scope };
    };
    const kind = `skills ${scope} ${root}`;
    for (const file of entries.length > 0
      ? await parseCachedFor(options.storage)({ kind, storage, entries, parse })
      : []) {
      if ("error" in file) report(file.path, file.error);
      else if (!skills.has(file.value.name)) skills.set(file.value.name, { ...file.value });
    }
  }

  for (const root of projectSkillFolders(options.config)) await search(options.storage, root, "project");
  if (options.home) for (const root of HOST_SKILL_FOLDERS) await search(options.home, root, "user");
  return { skills: [...skills.values()], diagnostics };
}

/** Leaves out hidden folders, drafts, and a skill's own examples and dependencies. */
function isSkillFolder(root: string, folder: string, skillFolders: ReadonlySet<string>): boolean {
  const parts = folder === root ? [] : folder.slice(root.length + 1).split("/");
  if (parts.length > DEEPEST || parts.some((part) => /^\.|^(?:node_modules|auto-draft|archive-draft)$/.test(part)))
    return false;
  return !parts.some((_, depth) => depth > 0 && skillFolders.has([root, ...parts.slice(0, depth)].join("/")));
}
