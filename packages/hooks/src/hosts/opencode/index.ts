import type { HostDefinition } from "../contract.js";
import { openCodeAdapter, SKILL_FOLDERS } from "./adapter.js";
import { loaderModule } from "./loader.js";

// OpenCode keeps its conversations in a database, which mem does not read.
export const opencode: HostDefinition = {
  ...openCodeAdapter,
  layout: {
    name: "OpenCode",
    hooksFile: ".opencode/plugins/mem.js",
    localHooksFile: ".opencode/plugins/mem.local.js",
    mcpFile: "opencode.json",
    skillsFolder: ".agents/skills",
    user: {
      hooksFile: ".config/opencode/plugins/mem.js",
      mcpFile: ".config/opencode/opencode.json",
      skillsFolder: ".agents/skills",
      moved: ({ XDG_CONFIG_HOME: folder }) => ({ ".config/opencode": folder && `${folder}/opencode` }),
    },
    signs: [".opencode", "opencode.json", "opencode.jsonc"],
    allowsComments: true,
    allowsTrailingCommas: true,
    hooks: { module: loaderModule },
    mcp: { key: "mcp", entry: (command) => ({ type: "local", command }) },
    nextStep: "Start OpenCode again to load the plugin.",
  },
  skillFolders: SKILL_FOLDERS,
  shellCall: (command, cwd) => ({
    hook_event_name: "tool.execute.before",
    cwd,
    input: { tool: "bash" },
    output: { args: { command } },
  }),
};
