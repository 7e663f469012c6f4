import { isRecord, LIMITS } from "@mem/core/internal";
import { type CommandLine, isShellTool, readCommandLine } from "@mem/core/internal/shell";
import type { View } from "../patterns/search.js";
import { composed } from "../patterns/syntax.js";
import { type Folders, type PathInProject, spellingsOf } from "./paths.js";

/** What a call acts on. A patch has one for each file, so that one file's text is never held against another's path. */
export interface Target {
  /** The names that a spec may call the tool by. */
  tools: readonly string[];
  /** Between them they hold every run of non-space characters in `subject()`, for the literal filter. */
  texts: readonly string[];
  /** A path is also seen from `folder`, where it is inside that, and else from the project's root. */
  subject(folder?: string): readonly View[];
  /** The text being written. */
  written?: string;
  /** For a command: the line as it was typed, and what it would run. */
  shell?: { typed: string; read(): CommandLine };
  /** For a file: its path from `folder` or the project's root. `undefined` when it is outside. */
  path?(folder?: string): PathInProject | undefined;
}

type Input = Record<string, unknown>;

const PATCH_TOOLS = ["apply_patch", "Edit", "Write", "MultiEdit"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|(Move to)): /;

export function targetsOf(tool: string, given: unknown, folders: Folders): Target[] {
  const input: Input = isRecord(given) ? given : { input: given };
  const { command } = input;
  if (tool === "apply_patch") {
    const files = patchedFiles(String([command, input.input, input.patch].find((text) => typeof text === "string")));
    if (files.length > 0)
      return files.flatMap(({ paths, added }) =>
        paths.flatMap((path) => fileTargets(PATCH_TOOLS, path, folders, added.join("\n"))),
      );
  }
  if (typeof command === "string") return [commandTarget(tool, composed(command))];
  const path = input.file_path ?? input.notebook_path;
  const written = writtenText(tool, input);
  if (typeof path === "string") return fileTargets([tool], path, folders, written);
  const hasContent = written !== undefined || typeof input.path === "string";
  const skipped = hasContent ? /^(?:description|contents?|edits|(?:old|new)_\w+)$/ : /^description$/;
  const values = Object.keys(input).flatMap((key) => (skipped.test(key) ? [] : stringsIn(input[key])));
  const text = composed(values.join("\n"));
  return [{ tools: [tool], texts: [text], subject: () => [{ text }], written: written && composed(written) }];
}

/** Every string in a JSON value. */
export function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const seen = new Set<object>();
  const visit = (item: unknown, depth: number): void => {
    if (typeof item === "string") strings.push(item);
    else if (typeof item === "object" && item !== null && depth < LIMITS.nestingDepth && !seen.has(item)) {
      seen.add(item);
      for (const inner of Object.values(item)) visit(inner, depth + 1);
    }
  };
  visit(value, 0);
  return strings;
}

function commandTarget(tool: string, typed: string): Target {
  let line: CommandLine | undefined;
  const read = (): CommandLine => {
    line ??= readCommandLine(typed, { isPowerShell: tool.toLowerCase() === "powershell" });
    return line;
  };
  let views: View[] | undefined;
  const subject = (): View[] => {
    views ??= [
      ...read().scripts,
      ...read().commands.flatMap(({ wrapped, bare, typed: own, pipedTo }) =>
        [wrapped, ...bare].map((view) => ({
          ...view,
          isExcerpt: view.text !== wrapped.text || own.text.includes(view.text) || pipedTo.length > 0,
        })),
      ),
    ];
    return views;
  };
  // Parse the line only if an escape or a quote inside a word could hide a literal, as in `r"m"`. Otherwise search it
  // as typed.
  const hasJoins = /[\\`]|[^\s("']["']+[^\s;&|)"']/.test(typed);
  const texts = hasJoins ? [...new Set(subject().map(({ text }) => text))] : [typed];
  return {
    tools: tool !== "Bash" && isShellTool(tool) ? [tool, "Bash"] : [tool],
    texts,
    subject,
    shell: { typed, read },
  };
}

/** A link and the file that it leads to are judged apart, so that an exclusion of one does not excuse the other. */
function fileTargets(tools: readonly string[], path: string, folders: Folders, written?: string): Target[] {
  return spellingsOf(path, folders).map(({ texts, forms, from }) => ({
    tools,
    texts,
    written: written && composed(written),
    path: from,
    subject: (folder) => forms(folder).map((text) => ({ text })),
  }));
}

function writtenText(tool: string, input: Input): string | undefined {
  if (tool === "MultiEdit" && Array.isArray(input.edits)) {
    return input.edits.flatMap((edit) => (typeof edit?.new_string === "string" ? edit.new_string : [])).join("\n");
  }
  const text =
    tool === "Edit" ? input.new_string : tool === "Write" ? input.content : tool === "NotebookEdit" && input.new_source;
  return typeof text === "string" ? text : undefined;
}

function patchedFiles(patch: string): { paths: string[]; added: string[] }[] {
  const files: { paths: string[]; added: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const header = PATCH_HEADER.exec(line);
    if (header && !header[1]) files.push({ paths: [], added: [] });
    if (header) files.at(-1)?.paths.push(line.slice(header[0].length).trim());
    else if (line.startsWith("+")) files.at(-1)?.added.push(line.slice(1));
  }
  return files;
}
