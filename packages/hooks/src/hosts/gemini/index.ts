import type { HostDefinition } from "../contract.js";
import { timeoutOf } from "../layout-parts.js";
import { geminiAdapter, SKILL_FOLDERS } from "./adapter.js";
import { geminiTranscripts } from "./transcripts.js";

const FILES = { hooksFile: ".gemini/settings.json", mcpFile: ".gemini/settings.json", skillsFolder: ".agents/skills" };

export const gemini: HostDefinition = {
  ...geminiAdapter,
  layout: {
    name: "Gemini CLI",
    ...FILES,
    user: {
      ...FILES,
      moved: ({ GEMINI_CLI_HOME: home }) =>
        home ? { ".gemini": `${home}/.gemini`, ".agents": `${home}/.agents` } : {},
    },
    signs: [".gemini", "GEMINI.md"],
    rootOnly: [FILES.hooksFile],
    allowsComments: true,
    hooks: {
      events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress"],
      grouped: true,
      failsClosed: true,
      commands: ({ either }) => ({ command: either }),
      entry: (event, commands) => ({
        ...(event === "PreCompress" && { matcher: "manual" }),
        hooks: [{ name: "mem", type: "command", ...commands, timeout: timeoutOf(event) * 1000 }],
      }),
    },
    nextStep: "Start a new Gemini CLI session, and trust the folder if it asks.",
  },
  skillFolders: SKILL_FOLDERS,
  transcripts: geminiTranscripts,
  shellCall: (command, cwd) => ({
    hook_event_name: "BeforeTool",
    cwd,
    tool_name: "run_shell_command",
    tool_input: { command },
  }),
};
