import { isRecord, LIMITS } from "@mem/core/internal";
import type { View } from "../patterns/search.js";
import { composed } from "../patterns/syntax.js";
import { commandViews } from "../shell/command-views.js";
import { type Invocation, invocationsOf } from "../shell/invocations.js";

/** What a call acts on. A patch has one for each file, so that one file's text is never held against another's path. */
export interface Target {
  /** The names that a spec may call the tool by. */
  tools: readonly string[];
  /** Between them they hold every run of non-space characters in `subject()`, for the literal filter. */
  texts: readonly string[];
  subject(): readonly View[];
  /** The text being written. */
  written?: string;
  isFile?: boolean;
  /** For a command: the line, and the programs that it starts. */
  shell?: { line: string; invocations(): readonly Invocation[] };
  /** For a file: its paths in the project. Where the root is not known, a path may have more folders in front. */
  paths?(root: string | undefined): { path: string; isFromRoot: boolean }[];
}

type Input = Record<string, unknown>;

const PATCH_TOOLS = ["apply_patch", "Edit", "Write", "MultiEdit"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|(Move to)): /;

export function targetsOf(tool: string, given: unknown, cwd: unknown): Target[] {
  const input: Input = isRecord(given) ? given : { input: given };
  const folder = typeof cwd === "string" ? cwd : "";
  const { command } = input;
  if (tool === "apply_patch") {
    const files = patchedFiles(String([command, input.input, input.patch].find((text) => typeof text === "string")));
    if (files.length > 0)
      return files.map(({ paths, added }) => fileTarget(PATCH_TOOLS, paths, folder, added.join("\n")));
  }
  if (typeof command === "string") return [commandTarget(tool, composed(command))];
  const path = input.file_path ?? input.notebook_path;
  const written = writtenText(tool, input);
  if (typeof path === "string") return [fileTarget([tool], [path], folder, written)];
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

function commandTarget(tool: string, command: string): Target {
  let views: View[] | undefined;
  const subject = (): View[] => {
    views ??= commandViews(command);
    return views;
  };
  let parsed: Invocation[] | undefined;
  const invocations = (): Invocation[] => {
    parsed ??= invocationsOf(command);
    return parsed;
  };
  // Only undoing an escape can join characters that the command keeps apart. Otherwise parsing can wait.
  const texts = command.includes("\\") ? subject().map(({ text }) => text) : [command];
  return { tools: [tool], texts, subject, shell: { line: command, invocations } };
}

/** A path is seen as given, with forward slashes, and both from the root and from the working folder. */
function fileTarget(tools: readonly string[], paths: readonly string[], cwd: string, written?: string): Target {
  const texts: string[] = [];
  const folder = composed(forwardSlashes(cwd));
  for (const given of paths) {
    const typed = composed(given);
    const path = forwardSlashes(typed);
    texts.push(typed);
    if (path !== typed) texts.push(path);
    if (folder === "") continue;
    if (path.startsWith(folder) && path[folder.length] === "/") texts.push(path.slice(folder.length + 1));
    else if (!/^(?:[a-z]:)?\//i.test(path)) texts.push(`${folder}/${path}`);
  }
  const subject = (): View[] => texts.map((text) => ({ text }));
  const inProject: Target["paths"] = (root) =>
    paths.flatMap((path) => fromRoot(composed(forwardSlashes(path)), folder, composed(forwardSlashes(root || folder))));
  return { tools, texts, subject, written: written && composed(written), isFile: true, paths: inProject };
}

/** Nothing for a path outside the project. A working folder that is not under the root is the root reached by a link. */
function fromRoot(given: string, cwd: string, root: string): { path: string; isFromRoot: boolean }[] {
  const isAbsolute = /^(?:[a-z]:)?\//i.test(given);
  const path = resolved(isAbsolute ? given : `${cwd || root}/${given}`);
  if (root === "") return [{ path: path.slice(1), isFromRoot: !isAbsolute }];
  const isUnder = (folder: string): boolean => path.toLowerCase().startsWith(`${resolved(folder).toLowerCase()}/`);
  if (isUnder(root)) return [{ path: path.slice(resolved(root).length + 1), isFromRoot: true }];
  return cwd !== "" && isUnder(cwd) ? [{ path: path.slice(1), isFromRoot: false }] : [];
}

function resolved(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.map((part) => `/${part}`).join("");
}

function forwardSlashes(path: string): string {
  return path.includes("\\") ? path.replaceAll("\\", "/") : path;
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
