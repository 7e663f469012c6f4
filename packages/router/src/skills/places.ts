import type { Config } from "@mem/core";

/** Where the hosts look for skills, in a project and in the user's home. */
export const HOST_SKILL_FOLDERS: readonly string[] = [
  ".claude",
  ".agents",
  ".codex",
  ".gemini",
  ".cursor",
  ".opencode",
].map((host) => `${host}/skills`);

/** The project's skill folders. Of two skills with one name, the one in the earlier folder counts. */
export function projectSkillFolders(config: Config | undefined): string[] {
  return [...new Set([...(config?.router.skillDirs ?? []), "skills/manual", "skills/auto", ...HOST_SKILL_FOLDERS])];
}

/** A skill's name as one safe path segment. Ordinary names stay as they are. */
export function fileNameOf(skill: string): string {
  const percentEncode = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return skill.replace(/^\.|[\p{Cc}%/\\:*?"<>|]/gu, percentEncode);
}
