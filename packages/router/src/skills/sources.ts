import type { Config, Storage } from "@mem/core";
import { baseName, type FastStorage, HOME_SKILL_FOLDERS, MemError } from "@mem/core/internal";
import { type PluginFolder, pluginFolders, type Report } from "./plugins.js";
import { projectSkillFolders } from "./skill-paths.js";

/** Options of `discoverSkills`. */
export interface DiscoverOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Rooted at the user's home, and following links. Default: personal skills and plugins are left out. */
  home?: Storage;
  /** Where a host's usual path, such as `.claude/skills`, really is in `home`. Default: nothing was moved. */
  locate?: (path: string) => string;
  /** Supplies `router.skillDirs`. Default: only the usual places. */
  config?: Config;
}

/** One folder to look for skills in. */
export interface Source extends PluginFolder {
  storage: Storage;
  scope: "project" | "user";
  /** Where a host sees `root`: the project's link to it, or the usual place of a folder that was moved. */
  link?: string;
  /** `root` is one skill's own folder. */
  isOneSkill?: boolean;
}

/** Of two skills with one name, the one from the earlier source counts. */
export async function skillSources(
  { storage, home, config, locate = (path) => path }: DiscoverOptions,
  report: Report,
): Promise<Source[]> {
  const inProject = projectSkillFolders(config).flatMap((root) => projectSources(storage, home, root, report));
  if (!home) return inProject;
  const plugins = await pluginFolders(storage, home, locate, report);
  const personal = [...HOME_SKILL_FOLDERS.map((root) => ({ root })), ...plugins].map((folder): Source => {
    const root = locate(folder.root);
    return { ...folder, root, storage: home, scope: "user", ...(root !== folder.root && { link: folder.root }) };
  });
  return [...inProject, ...personal];
}

/** A repository is not trusted to point anywhere it likes. A link into the user's home is read there, as their own skill. */
function projectSources(project: FastStorage, home: FastStorage | undefined, root: string, report: Report): Source[] {
  const own: Source = { storage: project, root, scope: "project" };
  if (!home?.root || !project.root || !project.exists?.(root)) return [own];
  const below = (folder: string | undefined, link: string): string | undefined => {
    const [real, prefix] = [project.resolvePath?.(`${project.root}/${link}`), `${folder}/`].map((path) =>
      path?.replaceAll("\\", "/"),
    );
    return prefix && real?.startsWith(prefix) ? real.slice(prefix.length) : undefined;
  };

  if (below(project.root, root) === undefined) {
    const target = below(home.root, root);
    // Any other folder could be the size of the whole home.
    return [target && baseName(target) === "skills" ? { storage: home, root: target, scope: "user", link: root } : own];
  }
  const linked = (project.skippedLinks?.(root, false) ?? []).flatMap((link): Source[] => {
    const target = below(home.root, link);
    if (target) return [{ storage: home, root: target, scope: "user", link, isOneSkill: true }];
    const message =
      "this link is broken, or leads outside both the project and your home folder. Copy the skill here, or link it from ~/.claude/skills.";
    report(link, new MemError("invalid_path", message));
    return [];
  });
  return [own, ...linked];
}
