import type { Config, Storage } from "@mem/core";

/** What every step works with. */
export interface Workspace {
  storage: Storage;
  settings: Config["skills"];
  now(): Date;
}

export const FOLDERS = {
  draft: "skills/auto-draft",
  promoted: "skills/auto",
  archived: "skills/archive-draft",
} as const;
export type Stage = keyof typeof FOLDERS;

export const SKILL_FILE = "SKILL.md";
export const META_FILE = "meta.json";
export const PROMOTION_FILE = "promotion.json";

/** How often a step starts again after another process moved its files. */
export const ATTEMPTS = 20;
