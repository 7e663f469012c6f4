import { fileError } from "@mem/core/internal";
import { parse, TomlError } from "smol-toml";
import { type Json, recordOf } from "../json-values.js";
import { assertRestKept } from "./settings-file.js";

const START = "# Added by `mem install`\n[mcp_servers.mem]\n";
const OWN_TABLE = /^[ \t]*\[[ \t]*mcp_servers\.["']?mem["']?[ \t]*[\].]/;
/** A key with its value, which a formatter may have spread over several lines. */
const OWN_KEYS = /^command[ \t]*=.*\n?|^args[ \t]*=[ \t]*\[(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\]"'])*\].*\n?/gm;

export function tomlServerIn(text: string, file: string): Json | undefined {
  const { mem } = recordOf(parseToml(text, file).mcp_servers);
  return mem === undefined ? undefined : recordOf(mem);
}

export function hasOwnTomlServer(text: string, file: string): boolean {
  return tomlServerIn(text, file) !== undefined && text.includes(START);
}

export function withTomlServer(text: string, file: string, [command, ...args]: readonly string[]): string {
  const current = tomlServerIn(text, file);
  if (current?.command === command && JSON.stringify(current?.args) === JSON.stringify(args)) return text;
  // A JSON string is also a TOML basic string.
  const table = `${START}command = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
  if (!current) return checked(file, text, `${text}${text === "" ? "" : "\n"}${table}`);
  const { before, own, after } = split(text);
  const subtable = own.search(/^[ \t]*\[[ \t]*mcp_servers/m);
  const [keys, below] = subtable < 0 ? [own, ""] : [own.slice(0, subtable), own.slice(subtable)];
  return checked(file, text, before + table + keys.replace(OWN_KEYS, "") + below + after);
}

export function withoutTomlServer(text: string, file: string): string {
  const { before, after } = split(text);
  return checked(file, text, after === "" ? before.replace(/\n$/, "") : before + after.replace(/^\n/, ""));
}

/** Our table ends at the next table that is not part of it. The comments and blank lines above that one belong to it. */
function split(text: string): { before: string; own: string; after: string } {
  const start = text.indexOf(START);
  const lines = text.slice(start + START.length).split(/(?<=\n)/);
  const next = lines.findIndex((line) => /^\s*\[/.test(line) && !OWN_TABLE.test(line));
  const end = lines.slice(0, next < 0 ? undefined : next).findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1;
  return { before: text.slice(0, start), own: lines.slice(0, end).join(""), after: lines.slice(end).join("") };
}

function checked(file: string, before: string, after: string): string {
  const othersIn = (text: string): unknown => {
    const { mcp_servers, ...rest } = parseToml(text, file);
    return [rest, { ...recordOf(mcp_servers), mem: undefined }];
  };
  const advice = "If mcp_servers is an inline table, give each server a [mcp_servers.NAME] section, then try again.";
  return assertRestKept(file, before, after, othersIn, advice);
}

function parseToml(text: string, file: string): Json {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The lines after the first quote the file, which may hold a key.
    throw fileError(
      "invalid_settings",
      file,
      `${error.message.split("\n")[0]}. Correct it, then try again.`,
      error.line,
    );
  }
}
