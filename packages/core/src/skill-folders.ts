/** Where coding agents look for skills, in a project and in the user's home. The earlier folder wins a name. */
export const HOST_SKILL_FOLDERS = [
  ".claude/skills",
  ".agents/skills",
  ".codex/skills",
  ".gemini/skills",
  ".cursor/skills",
  ".opencode/skills",
  ".github/skills",
  ".copilot/skills",
] as const;
