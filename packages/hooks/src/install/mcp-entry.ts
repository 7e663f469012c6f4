import { fileError } from "@mem/core/internal";
import { recordOf } from "../json-values.js";
import type { HostLayout } from "./host-layouts.js";
import { removeValue, setValue } from "./json-edits.js";
import { objectIn, parseSettings } from "./settings-file.js";

const SERVER = ["mcpServers", "mem"];
const TOML_START = "# Added by `mem install`\n[mcp_servers.mem]\n";
const TOML_KEY = /^(?:command|args) = /;
const ANY_TOML_SERVER = /^[ \t]*(?:\[[ \t]*)?mcp_servers\.["']?mem["']?[ \t]*[\].=]/m;

export function hasOwnServer(text: string, layout: HostLayout): boolean {
  if (isToml(layout)) return text.includes(TOML_START);
  const { command, args } = recordOf(serversIn(text, layout).mem);
  const words = [command, ...(Array.isArray(args) ? args : [])];
  return words.some((word, i) => words[i + 1] === "mcp" && /(?:^|[/\\])mem(?:\.js)?$/.test(String(word)));
}

export function withOwnServer(text: string, layout: HostLayout, [command, ...args]: readonly string[]): string {
  const ours = hasOwnServer(text, layout);
  if (!ours && (isToml(layout) ? ANY_TOML_SERVER.test(text) : "mem" in serversIn(text, layout))) {
    const message = 'another MCP server is already called "mem". Rename or remove it, then try again.';
    throw fileError("invalid_settings", layout.mcpFile, message);
  }
  if (isToml(layout)) {
    // A JSON string is also a TOML basic string.
    const keys = `command = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
    if (!ours) return `${text}${text === "" ? "" : "\n"}${TOML_START}${keys}`;
    const { before, userKeys, after } = splitToml(text);
    return before + TOML_START + keys + userKeys + after;
  }
  if (!ours) return setValue(text, SERVER, { command, args });
  const current = recordOf(serversIn(text, layout).mem);
  if (JSON.stringify([current.command, current.args]) === JSON.stringify([command, args])) return text;
  return setValue(setValue(text, [...SERVER, "command"], command), [...SERVER, "args"], args);
}

export function withoutOwnServer(text: string, layout: HostLayout): string {
  if (!hasOwnServer(text, layout)) return text;
  if (!isToml(layout)) return removeValue(text, SERVER);
  const { before, after } = splitToml(text);
  return after === "" ? before.replace(/\n$/, "") : before + after.replace(/^\n/, "");
}

/** Our table ends at the next table that is not part of it. The comments and blank lines above that one belong to it. */
function splitToml(text: string): { before: string; userKeys: string; after: string } {
  const start = text.indexOf(TOML_START);
  const lines = text.slice(start + TOML_START.length).split(/(?<=\n)/);
  const next = lines.findIndex((line) => /^\s*\[/.test(line) && !ANY_TOML_SERVER.test(line));
  const end = lines.slice(0, next < 0 ? undefined : next).findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1;
  return {
    before: text.slice(0, start),
    userKeys: lines
      .slice(0, end)
      .filter((line) => !TOML_KEY.test(line))
      .join(""),
    after: lines.slice(end).join(""),
  };
}

function serversIn(text: string, { mcpFile, allowsComments }: HostLayout): Record<string, unknown> {
  return objectIn(parseSettings(text, mcpFile, allowsComments).mcpServers, mcpFile, "mcpServers");
}

function isToml({ mcpFile }: HostLayout): boolean {
  return mcpFile.endsWith(".toml");
}
