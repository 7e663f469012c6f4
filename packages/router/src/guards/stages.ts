import type { Storage } from "@mem/core";
import { MemError } from "@mem/core/internal";
import { type Cause, MEMENTO_FOLDER } from "@mem/core/internal/experience";
import { fileNameOf } from "../skills/skill-paths.js";

/** When a guard runs: before its skill, before each of the skill's actions, or after it. */
export type GuardStage = "pre_check" | "verify_action" | "post_verify";

export const STAGES: readonly GuardStage[] = ["pre_check", "verify_action", "post_verify"];

export const STAGE_OF: Readonly<Record<Cause["kind"], GuardStage>> = {
  missing_tool: "pre_check",
  missing_file: "pre_check",
  dirty_tree: "pre_check",
  port_in_use: "pre_check",
  cross_domain: "pre_check",
  forbidden_path: "verify_action",
  forbidden_command: "verify_action",
  check_failed: "post_verify",
  missing_change: "post_verify",
};

export function scriptName(stage: GuardStage): string {
  return stage === "verify_action" ? `${stage}.py` : `${stage}.sh`;
}

/**
 * The script travels as an argument, so that no change to its file can slip in after the approval was checked.
 * `-I` keeps Python from importing the repository's own modules, and `--norc` keeps bash from taking a pipe for a
 * remote login. An action can be long, so it comes on standard input.
 */
export function invocation(stage: GuardStage, text: string, context = "{}"): [command: string, ...args: string[]] {
  return stage === "verify_action"
    ? ["python3", "-I", "-c", text, "--action", "-", "--context", context]
    : ["bash", "--norc", "-c", text, scriptName(stage)];
}

/** Where a skill's guards may be, the preferred place first. The last is for skills that have no folder in the project. */
export function harnessFolders(roots: readonly string[], skill: string): string[] {
  const name = fileNameOf(skill);
  return [...roots.map((root) => `${root}/${name}/scripts/harness`), `${MEMENTO_FOLDER}/harness/${name}`];
}

/** A link that leads out of the project holds no skill of the project. */
export async function filesIn(storage: Storage, folder: string): Promise<{ path: string; size: number }[]> {
  try {
    return await storage.list(folder);
  } catch (error) {
    if (MemError.is(error, "invalid_path")) return [];
    throw error;
  }
}

export async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
