import type { Storage } from "@mem/core";
import { readText } from "@mem/core/internal";
import type { HookScope, HostDefinition, HostLayout } from "../hosts/contract.js";
import { definitionOf } from "../hosts/definitions.js";
import type { Host } from "../hosts/host.js";
import { hasOwnServer } from "../install/mcp-entry.js";
import { openHome, type Surroundings } from "../loop/moment.js";

/** Whether this host has mem's MCP server, from the project, the user's settings or the plugin. */
export async function hasMcpTools(
  around: Surroundings,
  host: Host | HostDefinition,
  scope?: HookScope,
): Promise<boolean> {
  // The tools refuse to work in a project that has not run `mem init`.
  if (around.leavesProjectAlone) return false;
  const { layout } = definitionOf(host);
  if (scope === "plugin" || (await isRegistered(around.storage, layout))) return true;
  const home = scope === "user" ? openHome(around) : undefined;
  return home !== undefined && isRegistered(home, { ...layout, ...layout.user });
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
