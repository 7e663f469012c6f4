import type { Storage } from "@mem/core";
import { readText } from "@mem/core/internal";
import type { HookScope, HostDefinition, HostLayout } from "../hosts/contract.js";
import { definitionOf } from "../hosts/definitions.js";
import type { Host } from "../hosts/host.js";
import { hasOwnServer } from "../install/mcp-entry.js";
import { type Dependencies, openHome } from "../loop/event-context.js";

/** Whether this host has mem's MCP server, from the project, the user's settings or the plugin. */
export async function hasMcpTools(
  deps: Dependencies,
  host: Host | HostDefinition,
  scope?: HookScope,
): Promise<boolean> {
  // The tools refuse to work in a project that has not run `mem init`.
  if (deps.leavesProjectAlone) return false;
  const { layout } = definitionOf(host);
  if (scope === "plugin" || (await isRegistered(deps.storage, layout))) return true;
  const home = scope === "user" ? openHome(deps) : undefined;
  const { mcpFile } = layout.user ?? layout;
  return home !== undefined && isRegistered(home, { ...layout, mcpFile: deps.locate?.(mcpFile) ?? mcpFile });
}

/** Settings that cannot be read register nothing. */
async function isRegistered(storage: Storage, layout: HostLayout): Promise<boolean> {
  try {
    const text = await readText(storage, layout.mcpFile);
    return text !== undefined && hasOwnServer(text, layout);
  } catch {
    return false;
  }
}
