import { MemError } from "@mem/core";
import type { Agent } from "./agent.js";
import { jsonOutput, textAt } from "./json-output.js";

const FEATURES_OFF = [
  ...["hooks", "plugins", "apps", "memories", "shell_tool", "unified_exec", "shell_snapshot", "view_image"],
  ...["multi_agent", "multi_agent_v2", "goals", "sleep_tool", "tool_suggest", "image_generation"],
  ...["browser_use", "computer_use"],
];

// --disable refuses a feature that a version does not know, while --config passes over it.
const SETTINGS = [
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
  ...['web_search="disabled"', 'approval_policy="never"', "project_doc_max_bytes=0", "notify=[]"],
  ...["agents.enabled=false", "skills.include_instructions=false"],
];

export const codex: Agent = {
  name: "Codex",
  login: "Run `codex login`",

  async prepare({ systemFile, run }) {
    // No switch turns off every server, and --ignore-user-config would lose the user's model and provider.
    const servers = serverNames(await run(["mcp", "list", "--json", ...configFlags(SETTINGS)]));
    const own = [
      `mcp_servers={${servers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
      `model_instructions_file=${JSON.stringify(systemFile)}`,
    ];
    // apply_patch has no switch, so the sandbox is what refuses it.
    const flags = ["--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"];
    return { args: ["exec", ...flags, ...configFlags([...SETTINGS, ...own]), "-"] };
  },

  read({ stdout }) {
    const events = stdout.split("\n").map(jsonOutput);
    const message = events.findLast((event) => textAt(event, "item", "type") === "agent_message");
    const failure = events.findLast((event) => textAt(event, "type") === "turn.failed");
    return { reply: textAt(message, "item", "text"), error: textAt(failure, "error", "message") };
  },
};

function configFlags(settings: readonly string[]): string[] {
  return settings.flatMap((setting) => ["--config", setting]);
}

function serverNames(output: string): string[] {
  const servers = jsonOutput(output);
  if (Array.isArray(servers)) return servers.flatMap((server) => textAt(server, "name") ?? []);
  throw new MemError("model_failed", "Codex did not list its MCP servers, so mem cannot turn them off. Update Codex.");
}
