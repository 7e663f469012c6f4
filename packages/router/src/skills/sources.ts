import type { Config, Storage } from "@mem/core";
import { baseName, type FastStorage, MemError } from "@mem/core/internal";
import { type PluginFolder, pluginFolders, type Report } from "./plugins.js";
import { HOST_SKILL_FOLDERS, projectSkillFolders } from "./skill-paths.js";

/** One folder to look for skills in. */
export interface Source extends PluginFolder {
  storage: Storage;
  scope: "project" | "user";
  /** The project's link to `root`, which is where a host sees it. */
  link?: string;
  /** `root` is one skill's own folder. */
  isOneSkill?: boolean;
}

/** Of two skills with one name, the one from the earlier source counts. */
export async function skillSources(
  { storage, home, config }: { storage: Storage; home?: Storage; config?: Config },
  report: Report,
): Promise<Source[]> {
  const inProject = projectSkillFolders(config).flatMap((root) => projectSources(storage, home, root, report));
  if (!home) return inProject;
  const personal = [...HOST_SKILL_FOLDERS, ".config/opencode/skills"].map((root) => ({ root }));
  const folders: PluginFolder[] = [...personal, ...(await pluginFolders(storage, home, report))];
  return [...inProject, ...folders.map((folder): Source => ({ ...folder, storage: home, scope: "user" }))];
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
