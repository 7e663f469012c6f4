import type { Config, Storage } from "@mem/core";
import { SKILL_FOLDERS } from "@mem/core/internal";

/** What every step works with. */
export interface Workspace {
  storage: Storage;
  settings: Config["skills"];
  now(): Date;
}

export const FOLDERS = {
  draft: SKILL_FOLDERS.draft,
  promoted: SKILL_FOLDERS.promoted,
  archived: SKILL_FOLDERS.archived,
} as const;
export type Stage = keyof typeof FOLDERS;

export const SKILL_FILE = "SKILL.md";
export const META_FILE = "meta.json";
export const PROMOTION_FILE = "promotion.json";

/** How often a step starts again after another process moved its files. */
export const ATTEMPTS = 20;
