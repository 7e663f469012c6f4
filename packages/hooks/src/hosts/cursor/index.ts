import type { HostDefinition } from "../contract.js";
import { timeoutOf } from "../layout-parts.js";
import { cursorAdapter, SKILL_FOLDERS } from "./adapter.js";

const FILES = { hooksFile: ".cursor/hooks.json", mcpFile: ".cursor/mcp.json", skillsFolder: ".agents/skills" };

// Cursor's transcripts hold no results of calls, so there is nothing to learn from them.
export const cursor: HostDefinition = {
  ...cursorAdapter,
  layout: {
    name: "Cursor",
    ...FILES,
    user: FILES,
    signs: [".cursor", ".cursorrules"],
    rootOnly: [FILES.hooksFile],
    allowsComments: true,
    hooks: {
      events: [
        "sessionStart",
        "beforeSubmitPrompt",
        "preToolUse",
        "postToolUse",
        "postToolUseFailure",
        "afterAgentResponse",
        "stop",
        "subagentStop",
        "preCompact",
      ],
      grouped: false,
      commands: ({ either }) => ({ command: either }),
      entry: (event, commands) => ({ ...commands, timeout: timeoutOf(event), failClosed: false }),
    },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is Cursor's own syntax
    mcpArguments: ["--project", "${workspaceFolder}"],
    nextStep:
      "Reload Cursor's window. This support follows Cursor's documentation, and was not tried in Cursor itself.",
  },
  skillFolders: SKILL_FOLDERS,
  shellCall: (command, cwd) => ({ hook_event_name: "preToolUse", cwd, tool_name: "Shell", tool_input: { command } }),
};
