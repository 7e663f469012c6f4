import { CONFIG_PATH } from "../config/config-path.js";
import { HOST_SKILL_FOLDERS } from "../skill-folders.js";
import type { BatchRequest } from "./storage.js";

/** Git never lists a file of this name, so one that a killed process left stays out of `git status`. */
export const LEASE_FILE = ".mem-lock/turn/.git";
export const TENANTS_FOLDER = ".mem-tenants";
export const TRIGGER_STORES: readonly string[] = [".workflow/synapsys", ".claude/synapsys"];
export const DRAFT_FOLDERS: readonly string[] = ["skills/auto-draft", "skills/archive-draft", "skills/.staging"];
export const LIFECYCLE_FOLDERS: readonly string[] = [
  "skills/manual",
  "skills/auto",
  "skills/auto-draft",
  "skills/archive-draft",
  "skills/.staging",
];

/** What a step of a conversation or a save looks at, in a project with the default folders. */
export function usualReads(): BatchRequest {
  return {
    files: [CONFIG_PATH, LEASE_FILE, ...TRIGGER_STORES.map((folder) => `${folder}/.synapsys.json`)],
    folders: ["memories", "skills", ...TRIGGER_STORES, ...HOST_SKILL_FOLDERS],
  };
}
