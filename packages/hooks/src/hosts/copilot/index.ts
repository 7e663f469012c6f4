import type { HostDefinition } from "../contract.js";
import { CLAUDE_STYLE_EVENTS, claudeStyleShellCall, timeoutOf } from "../layout-parts.js";
import { copilotAdapter, SKILL_FOLDERS } from "./adapter.js";
import { copilotTranscripts } from "./transcripts.js";

export const copilot: HostDefinition = {
  ...copilotAdapter,
  layout: {
    name: "GitHub Copilot",
    hooksFile: ".github/hooks/mem.json",
    localHooksFile: ".github/hooks/mem.local.json",
    mcpFile: ".github/mcp.json",
    skillsFolder: ".agents/skills",
    user: {
      hooksFile: ".copilot/hooks/mem.json",
      mcpFile: ".copilot/mcp-config.json",
      skillsFolder: ".agents/skills",
      moved: (env) => ({ ".copilot": env.COPILOT_HOME }),
    },
    signs: [".github/copilot-instructions.md", ".github/instructions", ".github/hooks", ".github/copilot"],
    allowsComments: false,
    hooks: {
      // Spelled like this, the events are VS Code's too, and the CLI names them in its payloads.
      events: [...CLAUDE_STYLE_EVENTS, "PostToolUseFailure", "PreCompact"],
      grouped: false,
      failsClosed: true,
      commands: ({ posix, powershell }) => ({ bash: posix, powershell }),
      entry: (event, commands) => ({ type: "command", ...commands, timeoutSec: timeoutOf(event) }),
    },
    nextStep:
      "Start a new Copilot session, and trust the folder. VS Code follows its documentation, and was not tried.",
  },
  skillFolders: SKILL_FOLDERS,
  transcripts: copilotTranscripts,
  shellCall: claudeStyleShellCall,
};
