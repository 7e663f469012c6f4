import type { Config } from "@mem/core";
import { HOST_SKILL_FOLDERS, SKILL_FOLDERS } from "@mem/core/internal";

/** The project's skill folders. Of two skills with one name, the one in the earlier folder counts. */
export function projectSkillFolders(config: Config | undefined): string[] {
  return [
    ...new Set([
      ...(config?.router.skillDirs ?? []),
      SKILL_FOLDERS.manual,
      SKILL_FOLDERS.promoted,
      ...HOST_SKILL_FOLDERS,
    ]),
  ];
}

/** A skill's name as one safe path segment. Ordinary names stay as they are. */
export function fileNameOf(skill: string): string {
  const percentEncode = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return skill.replace(/^\.|[\p{Cc}%/\\:*?"<>|]/gu, percentEncode);
}
