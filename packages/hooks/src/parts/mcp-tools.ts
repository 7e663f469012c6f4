import { readText } from "@mem/core/internal";
import type { Host } from "../hosts/host.js";
import { LAYOUTS } from "../install/host-layouts.js";
import { hasOwnServer } from "../install/mcp-entry.js";
import type { Surroundings } from "../loop/moment.js";

/** Whether the project gives this host mem's MCP server. Settings that cannot be read give it none. */
export async function hasMcpTools({ storage }: Surroundings, host: Host): Promise<boolean> {
  const layout = LAYOUTS[host];
  try {
    const text = await readText(storage, layout.mcpFile);
    return text !== undefined && hasOwnServer(text, layout);
  } catch {
    return false;
  }
}
