import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import type { HostDefinition, HostLayout } from "./contract.js";
import { copilot } from "./copilot/index.js";
import { cursor } from "./cursor/index.js";
import { gemini } from "./gemini/index.js";
import { checkHost, type Host } from "./host.js";
import { opencode } from "./opencode/index.js";

/** The hosts that mem knows by name. Spread one to make a variant of it. */
export const BUILT_IN_HOSTS: Readonly<Record<Host, HostDefinition>> = {
  claude,
  codex,
  gemini,
  cursor,
  copilot,
  opencode,
};

export const LAYOUTS = Object.fromEntries(
  Object.entries(BUILT_IN_HOSTS).map(([id, { layout }]) => [id, layout]),
) as Readonly<Record<Host, HostLayout>>;

export function definitionOf(host: Host | HostDefinition): HostDefinition {
  const checked = checkHost(host);
  return typeof checked === "string" ? BUILT_IN_HOSTS[checked] : checked;
}
