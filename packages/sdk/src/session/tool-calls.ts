import { MemError } from "@mem/core";
import { foldKey, isRecord } from "@mem/core/internal";
import type { HookEvent } from "@mem/hooks";
import { patchToCalls } from "@mem/hooks/internal";
import type { Workspace } from "../workspace.js";
import type { ToolCall } from "./tool-map.js";

type Input = Record<string, unknown>;

/** Claude Code's tools, which triggers are written for, and what other agents call them. */
const ALIASES: Readonly<Record<string, string>> = {
  Bash: "shell sh terminal exec local_shell shell_command run_shell_command run_shell run_command exec_command execute_command execute_bash run_terminal_cmd run_in_terminal",
  Write: "write_file write_to_file create_file",
  Edit: "edit_file replace str_replace search_replace replace_in_file replace_string_in_file",
  MultiEdit: "",
  NotebookEdit: "",
  Read: "read_file view_file",
  Glob: "",
  Grep: "grep_search",
  WebFetch: "",
  WebSearch: "",
  Skill: "",
  Agent: "",
  apply_patch: "",
  text_editor: "str_replace_editor str_replace_based_edit_tool",
};
const TOOLS = new Map(
  Object.entries(ALIASES).flatMap(([tool, aliases]) =>
    `${tool} ${aliases}`
      .trim()
      .split(" ")
      .map((alias) => [foldKey(alias), tool]),
  ),
);
const EDITOR_COMMANDS: Readonly<Record<string, string>> = { create: "Write", view: "Read" };
const KEYS = {
  command: ["command", "cmd", "commands", "commandline", "script", "argv"],
  file_path: ["filepath", "path", "file", "filename", "targetfile"],
  content: ["content", "contents", "filetext", "text"],
  new_string: ["newstring", "newstr", "newtext", "inserttext", "replacement", "codeedit", "content"],
  patch: ["command", "input", "patch", "patchtext"],
} as const;

/** The loop's events for a call, and those that triggers are matched against. A patch has an event for each file. */
export function toEvents(
  { options, machine }: Pick<Workspace, "options" | "machine">,
  name: "PreToolUse" | "PostToolUse",
  call: ToolCall,
): { events: HookEvent[]; matched: HookEvent[] } {
  if (typeof call?.name !== "string" || call.name === "") {
    throw new MemError(
      "invalid_argument",
      'A tool call needs its name, as in { name: "bash", input: { command: "ls" } }.',
    );
  }
  const given = fromJson(call.input);
  const mapping = options.tools && Object.hasOwn(options.tools, call.name) ? options.tools[call.name] : undefined;
  const mapped = typeof mapping === "function" ? mapping(given) : { name: mapping ?? call.name, input: given };
  if (mapping !== undefined && !TOOLS.has(foldKey(String(mapped?.name))) && !mapped?.name?.startsWith("mcp__")) {
    const message = `tools maps ${call.name} to ${JSON.stringify(mapped?.name)}, which mem does not know. Use shell, write, edit, read or apply_patch.`;
    throw new MemError("invalid_argument", message);
  }
  const event: HookEvent = {
    hook_event_name: name,
    tool_use_id: call.id,
    cwd: machine?.cwd,
    ...translate(mapped.name, fromJson(mapped.input)),
  };
  const files = event.tool_name === "apply_patch" ? patchToCalls(String(event.tool_input?.command), event.cwd) : [];
  return { events: files.length > 0 ? files.map((file) => ({ ...event, ...file })) : [event], matched: [event] };
}

function translate(name: string, given: unknown): Pick<HookEvent, "tool_name" | "tool_input"> {
  // OpenAI's shell tools wrap their arguments in an action.
  const input: Input = isRecord(given) ? { ...given, ...(isRecord(given.action) && given.action) } : { input: given };
  const known = TOOLS.get(foldKey(name));
  const tool = known === "text_editor" ? (EDITOR_COMMANDS[String(input.command)] ?? "Edit") : known;
  const [program, patch] = Array.isArray(input.command) ? input.command : [];
  if (tool === "Bash" && program === "apply_patch") return { tool_name: program, tool_input: { command: patch } };
  if (tool === "Bash") return { tool_name: tool, tool_input: { ...input, command: commandOf(input) } };
  if (tool === "apply_patch") return { tool_name: tool, tool_input: { command: patchOf(input) } };
  if (tool === undefined || !/Write|Edit|Read/.test(tool) || tool === "NotebookEdit")
    return { tool_name: tool ?? name, tool_input: input };

  // The matcher would take an editor's `command` for a shell's.
  const { command, ...rest } = input;
  const file = { ...rest, file_path: pick(input, "file_path") ?? input.input };
  if (Array.isArray(input.edits)) {
    return { tool_name: tool, tool_input: { ...file, ...editsOf(input.edits) } };
  }
  const key = tool === "Write" ? "content" : "new_string";
  return { tool_name: tool, tool_input: tool === "Read" ? file : { ...file, [key]: pick(input, key) } };
}

/** OpenAI's patch tool gives one file's operation in parts. */
function patchOf(input: Input): unknown {
  if (!isRecord(input.operation)) return pick(input, "patch");
  const { type, path, diff = "" } = input.operation;
  const verb = type === "create_file" ? "Add" : type === "delete_file" ? "Delete" : "Update";
  return `*** Begin Patch\n*** ${verb} File: ${path}\n${diff}\n*** End Patch`;
}

function editsOf(edits: unknown[]): Input {
  const texts = edits.filter(isRecord).map((edit) => pick(edit, "new_string"));
  return { edits: texts.map((new_string) => ({ new_string })), new_string: texts.join("\n") };
}

function commandOf(input: Input): string {
  const texts = Object.entries(input).filter(
    ([key, value]) => typeof value === "string" && !/^(?:description|cwd|workdir)$/.test(key),
  );
  const given = pick(input, "command") ?? input.input ?? (texts.length === 1 ? texts[0]?.[1] : input.args);
  const command = Array.isArray(fromJson(given)) ? fromJson(given) : given;
  if (Array.isArray(command))
    return Array.isArray(input.commands) || command.length === 1
      ? command.join("\n")
      : fromArguments(command.map(String));
  if (typeof command !== "string") return "";
  return Array.isArray(input.args) ? `${command} ${fromArguments(input.args.map(String))}` : command;
}

function fromArguments(argv: readonly string[]): string {
  const [program = "", flag = "", script] = argv;
  if (script !== undefined && /(?:^|\/)(?:ba|z|da)?sh$/.test(program) && /^-[a-z]*c$/.test(flag)) return script;
  return argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

function pick(input: Input, wanted: keyof typeof KEYS): unknown {
  const folded = new Map(Object.entries(input).map(([key, value]) => [foldKey(key), value]));
  return KEYS[wanted].map((key) => folded.get(key)).find((value) => value !== undefined && value !== null);
}

/** Frameworks pass a model's arguments on as JSON text. Any other text comes back as it is. */
export function fromJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
