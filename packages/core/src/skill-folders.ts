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

/** The same in the user's home, where OpenCode has one more. */
export const HOME_SKILL_FOLDERS: readonly string[] = [...HOST_SKILL_FOLDERS, ".config/opencode/skills"];

/** A usual place in the home folder, the variable that moves it, and where it then is below that variable's folder. */
const MOVABLE: readonly (readonly [usual: string, variable: string, below: string])[] = [
  [".claude", "CLAUDE_CONFIG_DIR", ""],
  [".claude.json", "CLAUDE_CONFIG_DIR", "/.claude.json"],
  [".codex", "CODEX_HOME", ""],
  [".copilot", "COPILOT_HOME", ""],
  [".gemini", "GEMINI_CLI_HOME", "/.gemini"],
  [".config/opencode", "XDG_CONFIG_HOME", "/opencode"],
];

/** Says where a host's usual path is, from the home folder, once a variable has moved it. A move out of the home is not followed. */
export function homeLocator(env: Readonly<Record<string, string | undefined>>, home = ""): (path: string) => string {
  const tidy = (folder: string): string => folder.replaceAll("\\", "/").replace(/\/$/, "");
  return (path) => {
    const [usual = "", variable = "", below] = MOVABLE.find(([each]) => `${path}/`.startsWith(`${each}/`)) ?? [];
    const moved = `${tidy(env[variable] ?? "")}${below}${path.slice(usual.length)}`;
    return env[variable] && moved.startsWith(`${tidy(home)}/`) ? moved.slice(tidy(home).length + 1) : path;
  };
}

/** A project's own skills, by how far each has come. The original tool chose these names. */
export const SKILL_FOLDERS = {
  manual: "skills/manual",
  promoted: "skills/auto",
  draft: "skills/auto-draft",
  archived: "skills/archive-draft",
  staging: "skills/.staging",
} as const;
