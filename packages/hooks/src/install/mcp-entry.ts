import { fileError } from "@mem/core/internal";
import type { HostLayout } from "../hosts/contract.js";
import { type Json, recordOf } from "../json-values.js";
import { removeValue, setValue } from "./json-edits.js";
import { assertRestKept, objectIn, parseSettings } from "./settings-file.js";
import { hasOwnTomlServer, tomlServerIn, withoutTomlServer, withTomlServer } from "./toml-server.js";

const USUAL: NonNullable<HostLayout["mcp"]> = { key: "mcpServers", entry: ([command, ...args]) => ({ command, args }) };

export function hasOwnServer(text: string, layout: HostLayout): boolean {
  if (isToml(layout)) return hasOwnTomlServer(text, layout.mcpFile);
  const { command, args } = recordOf(serversIn(text, layout).mem);
  const words = [command, args].flat();
  return words.some((word, i) => words[i + 1] === "mcp" && /(?:^|[/\\])mem(?:\.js)?$/.test(String(word)));
}

export function withOwnServer(original: string, layout: HostLayout, command: readonly string[]): string {
  const { mcpFile, mcp = USUAL } = layout;
  const current = isToml(layout) ? tomlServerIn(original, mcpFile) : serversIn(original, layout).mem;
  if (current !== undefined && !hasOwnServer(original, layout)) {
    const message = 'another MCP server is already called "mem". Rename or remove it, then try again.';
    throw fileError("invalid_settings", mcpFile, message);
  }
  if (isToml(layout)) return withTomlServer(original, mcpFile, command);
  if (current === undefined) return checked(original, setValue(original, [mcp.key, "mem"], mcp.entry(command)), layout);
  let text = original;
  for (const [key, value] of Object.entries(mcp.entry(command))) {
    if (JSON.stringify(recordOf(current)[key]) !== JSON.stringify(value))
      text = setValue(text, [mcp.key, "mem", key], value);
  }
  return checked(original, text, layout);
}

export function withoutOwnServer(text: string, layout: HostLayout): string {
  if (!hasOwnServer(text, layout)) return text;
  if (isToml(layout)) return withoutTomlServer(text, layout.mcpFile);
  return checked(text, removeValue(text, [(layout.mcp ?? USUAL).key, "mem"]), layout);
}

function checked(before: string, after: string, layout: HostLayout): string {
  return assertRestKept(layout.mcpFile, before, after, (text) => [
    { ...parseSettings(text, layout.mcpFile, layout), [(layout.mcp ?? USUAL).key]: undefined },
    { ...serversIn(text, layout), mem: undefined },
  ]);
}

function serversIn(text: string, layout: HostLayout): Json {
  const { key } = layout.mcp ?? USUAL;
  return objectIn(parseSettings(text, layout.mcpFile, layout)[key], layout.mcpFile, key);
}

function isToml({ mcpFile }: HostLayout): boolean {
  return mcpFile.endsWith(".toml");
}
