import { isRecord } from "@mem/core/internal";
import type { ToolCall } from "./completion.js";

export type CallKind = "shell" | "edit" | "read" | "search" | "web" | "bookkeeping" | "other";

const KINDS: readonly [CallKind, RegExp][] = [
  ["shell", /^(?:bash|shell|powershell|execcommand|runshellcommand|runterminalcmd)$/],
  ["edit", /^(?:(?:multi|notebook)?edit|write|writefile|editfile|replace|strreplace|applypatch)$/],
  ["read", /^(?:read|readfile|readmanyfiles)$/],
  ["search", /^(?:grep|glob|ls|list|listdirectory|grepsearch|searchfilecontent|codebasesearch)$/],
  ["web", /^(?:webfetch|websearch|googlewebsearch|fetch)$/],
  ["bookkeeping", /^(?:todo\w*|writetodos|updateplan|task(?:create|update|list|get)|skill|activateskill|toolsearch)$/],
];
const SUBJECT_KEYS = ["command", "cmd", "file_path", "filePath", "notebook_path", "path", "url"];
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;

export function kindOf({ name }: ToolCall): CallKind {
  const folded = name.toLowerCase().replace(/[-_]/g, "");
  return KINDS.find(([, names]) => names.test(folded))?.[0] ?? "other";
}

/** The command, path or address that a call acts on. Never the content that it writes. */
export function subjectOf(call: ToolCall): string {
  const { input } = call;
  const value = isRecord(input) ? SUBJECT_KEYS.map((key) => input[key]).find(Boolean) : input;
  const text = Array.isArray(value) ? value.join(" ") : typeof value === "string" ? value : "";
  if (!text.includes("*** Begin Patch")) return text.trim();
  return [...text.matchAll(PATCHED_FILE)].map(([, path]) => path).join(", ");
}

export function hasFailed({ failed, error }: ToolCall): boolean {
  return failed ?? Boolean(error);
}

export function listedCalls(toolCalls: number | readonly ToolCall[]): readonly ToolCall[] {
  return typeof toolCalls === "number" ? [] : toolCalls;
}

export function countCalls(toolCalls: number | readonly ToolCall[]): number {
  return typeof toolCalls === "number" ? toolCalls : toolCalls.length;
}
