import { quoteForPosix } from "../../install/shell-quoting.js";
import type { HostDefinition } from "../contract.js";
import { CLAUDE_STYLE_EVENTS, claudeStyleEntry, claudeStyleShellCall } from "../layout-parts.js";
import { codexAdapter } from "./adapter.js";
import { codexTranscripts } from "./transcripts.js";

const FILES = { hooksFile: ".codex/hooks.json", mcpFile: ".codex/config.toml", skillsFolder: ".agents/skills" };

export const codex: HostDefinition = {
  ...codexAdapter,
  layout: {
    name: "Codex",
    ...FILES,
    user: { ...FILES, moved: (env) => ({ ".codex": env.CODEX_HOME }) },
    signs: [".codex", "AGENTS.override.md"],
    allowsComments: false,
    hooks: {
      events: CLAUDE_STYLE_EVENTS,
      grouped: true,
      root: "above",
      // The user's own shell runs the line, and that may be one like fish, with another grammar.
      commands: ({ posix, powershell }) => ({
        command: posix.startsWith("{") ? `sh -c ${quoteForPosix(posix)}` : posix,
        commandWindows: powershell,
      }),
      entry: claudeStyleEntry,
    },
    nextStep: "Codex skips hooks until you approve them: start it, trust the project, and open /hooks.",
  },
  skillFolders: [".agents/skills", ".codex/skills"],
  transcripts: codexTranscripts,
  shellCall: claudeStyleShellCall,
};
