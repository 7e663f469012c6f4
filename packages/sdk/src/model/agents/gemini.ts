import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Environment } from "../../machine.js";
import type { Agent } from "./agent.js";
import { jsonOutput, textAt } from "./json-output.js";

// With no tool at all, Gemini CLI sends an empty declaration, which Google's API has been known to refuse.
// This one only sets the heading that a terminal would show. It is registered by its class, and allowed by its name.
const IDLE_TOOL = ["UpdateTopicTool", "update_topic"];

const SETTINGS = {
  tools: { core: IDLE_TOOL },
  general: { topicUpdateNarration: true },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  ide: { enabled: false },
  experimental: { enableAgents: false, autoMemory: false },
  context: { includeDirectoryTree: false },
};

export const gemini: Agent = {
  name: "Gemini CLI",
  login: "Run `gemini` and sign in",

  prepare: ({ env, systemFile }) => ({
    args: [
      ...["--output-format", "json", "--approval-mode", "default", "--extensions", "none"],
      // An empty list would allow every server, so this one holds a name that no server has.
      ...["--allowed-mcp-server-names", "mem-allows-no-server"],
    ],
    // The folder's settings count only if it is trusted. It holds nothing but our own files.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_SYSTEM_MD: systemFile },
    files: { ".gemini/settings.json": JSON.stringify(SETTINGS) },
    links: envFileLink(env),
  }),

  read({ stdout, stderr }) {
    const result = jsonOutput(stdout) ?? jsonOutput(stderr);
    return { reply: textAt(result, "response"), error: textAt(result, "error", "message") };
  },
};

/**
 * Gemini CLI loads the nearest .env above a trusted folder, and anyone can write one to a shared temporary folder.
 * A link ends that search, and leads to the user's own file, which may hold their login.
 */
function envFileLink({ GEMINI_CLI_HOME, HOME }: Environment): Record<string, string> {
  if (process.platform === "win32") return {};
  const home = GEMINI_CLI_HOME || HOME;
  const own = home ? [resolve(home, ".gemini/.env"), resolve(home, ".env")].find(existsSync) : undefined;
  return { ".gemini/.env": own ?? "/dev/null" };
}
