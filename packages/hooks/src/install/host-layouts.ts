import type { Host } from "../hosts/host.js";

/** Where a host keeps a project's settings, and how it spells a hook. */
export interface HostLayout {
  name: string;
  hooksFile: string;
  /** A settings file that stays out of git, if the host has one. */
  localHooksFile?: string;
  mcpFile: string;
  skillsFolder: string;
  events: readonly string[];
  /** Whether hooks sit in groups with a matcher, or directly under their event. */
  grouped: boolean;
  allowsComments: boolean;
  entry(event: string, command: string): Record<string, unknown>;
}

/** Only the first event after a large store changed, and a skill's guards, come anywhere near these. */
const TIMEOUT_SECONDS = 30;
const TURN_END_TIMEOUT_SECONDS = 120;

const SHARED_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "Stop",
  "SubagentStart",
  "SubagentStop",
];

function timeoutOf(event: string): number {
  return /^(?:stop|afterAgent)/i.test(event) ? TURN_END_TIMEOUT_SECONDS : TIMEOUT_SECONDS;
}

function claudeStyleEntry(event: string, command: string): Record<string, unknown> {
  return { hooks: [{ type: "command", command, timeout: timeoutOf(event) }] };
}

export const LAYOUTS: Readonly<Record<Host, HostLayout>> = {
  claude: {
    name: "Claude Code",
    hooksFile: ".claude/settings.json",
    localHooksFile: ".claude/settings.local.json",
    mcpFile: ".mcp.json",
    skillsFolder: ".claude/skills",
    events: [...SHARED_EVENTS, "PostToolUseFailure", "UserPromptExpansion"],
    grouped: true,
    allowsComments: false,
    entry: claudeStyleEntry,
  },
  codex: {
    name: "Codex",
    hooksFile: ".codex/hooks.json",
    mcpFile: ".codex/config.toml",
    skillsFolder: ".agents/skills",
    events: SHARED_EVENTS,
    grouped: true,
    allowsComments: false,
    entry: claudeStyleEntry,
  },
  gemini: {
    name: "Gemini CLI",
    hooksFile: ".gemini/settings.json",
    mcpFile: ".gemini/settings.json",
    skillsFolder: ".agents/skills",
    events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress"],
    grouped: true,
    allowsComments: true,
    entry: (event, command) => ({
      ...(event === "PreCompress" && { matcher: "manual" }),
      hooks: [{ name: "mem", type: "command", command, timeout: timeoutOf(event) * 1000 }],
    }),
  },
  cursor: {
    name: "Cursor",
    hooksFile: ".cursor/hooks.json",
    mcpFile: ".cursor/mcp.json",
    skillsFolder: ".agents/skills",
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
    allowsComments: true,
    entry: (event, command) => ({ command, timeout: timeoutOf(event), failClosed: false }),
  },
};
