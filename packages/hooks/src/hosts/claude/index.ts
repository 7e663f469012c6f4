import type { HostDefinition } from "../contract.js";
import { CLAUDE_STYLE_EVENTS, claudeStyleEntry, claudeStyleShellCall } from "../layout-parts.js";
import { claudeAdapter } from "./adapter.js";
import { claudeTranscripts } from "./transcripts.js";

const FILES = { hooksFile: ".claude/settings.json", mcpFile: ".mcp.json", skillsFolder: ".claude/skills" };

export const claude: HostDefinition = {
  ...claudeAdapter,
  layout: {
    name: "Claude Code",
    ...FILES,
    localHooksFile: ".claude/settings.local.json",
    user: {
      ...FILES,
      mcpFile: ".claude.json",
      moved: ({ CLAUDE_CONFIG_DIR: folder }) => ({
        ".claude": folder,
        ".claude.json": folder && `${folder}/.claude.json`,
      }),
    },
    signs: [".claude", "CLAUDE.md", "CLAUDE.local.md"],
    rootOnly: [FILES.hooksFile],
    allowsComments: false,
    hooks: {
      events: [...CLAUDE_STYLE_EVENTS, "PostToolUseFailure", "UserPromptExpansion"],
      grouped: true,
      root: { variable: "CLAUDE_PROJECT_DIR" },
      commands: ({ either }) => ({ command: either }),
      entry: claudeStyleEntry,
    },
    nextStep: "Start a new Claude Code session to use them.",
  },
  skillFolders: [".claude/skills"],
  transcripts: claudeTranscripts,
  shellCall: claudeStyleShellCall,
};
