import type { HookEvent } from "../../hook-event.js";
import { defined, type Json, recordOf, recordsOf, textOf, unwrapJson } from "../../json-values.js";
import { toolName, unfinished, withAbsolutePath } from "../adapter.js";
import { splitPatch } from "../apply-patch.js";

export const TOOLS: Readonly<Record<string, string>> = {
  // The CLI's. Its hooks often get Claude Code's name already, but always its own arguments.
  bash: "Bash",
  powershell: "Bash",
  view: "Read",
  create: "Write",
  edit: "Edit",
  apply_patch: "Edit",
  task: "Agent",
  skill: "Skill",
  grep: "Grep",
  glob: "Glob",
  web_fetch: "WebFetch",
  web_search: "WebSearch",
  // VS Code's.
  run_in_terminal: "Bash",
  runTerminalCommand: "Bash",
  read_file: "Read",
  create_file: "Write",
  createFile: "Write",
  replace_string_in_file: "Edit",
  multi_replace_string_in_file: "Edit",
  insert_edit_into_file: "Edit",
  editFiles: "Edit",
  runSubagent: "Agent",
  grep_search: "Grep",
  file_search: "Glob",
  fetch_webpage: "WebFetch",
};

const EXIT_LINE = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;
const STILL_RUNNING =
  /<command (?:started in (?:detached )?background|with (?:shellId|id): \S+ (?:is still running|stopped))/;

/** One call for each file that the tool changes, with Claude Code's names for the tool and its arguments. */
export function toCalls(event: HookEvent, name: string, given: unknown): HookEvent[] {
  const input = recordOf(unwrapJson(given));
  const call = { ...event, tool_name: toolName(TOOLS, name), tool_input: input };
  const patch = patchOf(name, given);
  if (patch) return splitPatch(call, patch);
  if (!["Read", "Write", "Edit"].includes(call.tool_name)) return [call];
  const named = Array.isArray(input.files) ? input.files.map((path) => ({ path })) : recordsOf(input.replacements);
  return (named.length > 0 ? named : [input]).map((file) => ({ ...call, tool_input: fileInput(file, event.cwd) }));
}

/** The text of the call, if it is a patch. It comes bare or in an object, under the name of either editing tool. */
export function patchOf(name: string, given: unknown): string | undefined {
  if (toolName(TOOLS, name) !== "Edit") return undefined;
  const { input, patch } = recordOf(unwrapJson(given));
  const text = textOf(input ?? patch ?? given);
  return text?.trimStart().startsWith("*** Begin Patch") ? text : undefined;
}

/** The CLI ends a command's output with a line that says how it ended. */
export function toResult(call: HookEvent, text: string): Pick<HookEvent, "tool_response" | "exit_code"> {
  if (call.tool_name !== "Bash") return { tool_response: text };
  const exit = EXIT_LINE.exec(text);
  if (exit) return { tool_response: text.slice(0, exit.index), exit_code: Number(exit[1]) };
  return STILL_RUNNING.test(text) ? unfinished(text) : { tool_response: text };
}

function fileInput(input: Json, cwd: string | undefined): Json {
  const texts = defined({
    content: input.file_text ?? input.content,
    old_string: input.old_str ?? input.oldString ?? input.old_string,
    new_string: input.new_str ?? input.newString ?? input.new_string ?? input.code,
  });
  return withAbsolutePath(texts, cwd, input.path ?? input.filePath ?? input.file_path);
}
