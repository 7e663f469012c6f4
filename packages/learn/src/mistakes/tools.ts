import type { Sighting } from "../conversation.js";
import type { ShellCall } from "./follow-calls.js";

interface FinishedCall {
  name: string;
  input: Record<string, unknown>;
  output: string;
  error: boolean;
}

export function isEdit(tool: string): boolean {
  return /^(?:Edit|MultiEdit|NotebookEdit|Write|apply_patch)$/.test(tool);
}

export function shellCallOf({ name, input, output, error }: FinishedCall, sighting: Sighting): ShellCall | undefined {
  const { command, cwd, workdir } = input ?? {};
  if ((name !== "Bash" && name !== "PowerShell") || typeof command !== "string") return undefined;
  const folder = workdir ?? cwd;
  return { ...sighting, command, output: String(output ?? ""), error, ...(typeof folder === "string" && { folder }) };
}
