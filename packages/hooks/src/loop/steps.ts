import { maskSecrets } from "@mem/core/internal";
import { isShellTool, isWritingTool } from "@mem/core/internal/shell";
import type { HookEvent } from "../hook-event.js";
import { recordOf, textOf } from "../json-values.js";
import type { OpenRun, Step } from "../state/session.js";

const MOST_STEPS = 100;
const LONGEST_TEXT = 500;
/** Text is masked before it is cut, so that no secret is cut in half and missed. This bounds the masking. */
const LONGEST_MASKED = 20_000;

/** The command that a call runs, or the file that it changes, relative to the project if it is inside. */
export function actionOf({ tool_name = "", tool_input = {} }: HookEvent, root: string): Pick<Step, "command" | "file"> {
  if (isShellTool(tool_name)) return { command: textOf(tool_input.command) };
  if (!isWritingTool(tool_name)) return {};
  const path = textOf(tool_input.file_path ?? tool_input.notebook_path)?.replaceAll("\\", "/");
  const prefix = `${root.replaceAll("\\", "/")}/`;
  return { file: root !== "" && path?.startsWith(prefix) ? path.slice(prefix.length) : path };
}

export function errorOf({ exit_code, tool_response }: HookEvent): string | undefined {
  if (!exit_code) return undefined;
  const { stderr, stdout, output } = recordOf(tool_response);
  const text = textOf(tool_response) || textOf(stderr) || textOf(stdout) || textOf(output) || `Exit code ${exit_code}`;
  return maskSecrets(text.slice(-LONGEST_MASKED)).slice(-LONGEST_TEXT);
}

export function maskedStart(text: string, length = LONGEST_TEXT): string {
  return maskSecrets(text.slice(0, LONGEST_MASKED)).slice(0, length);
}

export function addStep(run: Pick<OpenRun, "steps" | "toolCalls">, event: HookEvent, root: string): void {
  const { command, file } = actionOf(event, root);
  const failed = event.exit_code === undefined ? undefined : event.exit_code !== 0;
  const step = { command: command && maskedStart(command), file: file && maskedStart(file), failed };
  run.steps = [...run.steps, { ...step, error: errorOf(event) }].slice(-MOST_STEPS);
  run.toolCalls++;
}
