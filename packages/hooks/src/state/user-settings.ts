import type { Storage } from "@mem/core";
import { readState, updateState } from "./state-files.js";

/** Settings that only the user may make, which is why they are not in the project's config. */
export interface UserSettings {
  /** A conversation's first prompt receives the relevant lessons of other projects. Default: `false`. */
  globalLessons: boolean;
}

const FILE = "hooks/settings.json";

export async function readUserSettings(state: Storage): Promise<UserSettings> {
  const { global_lessons } = await readState<{ global_lessons: boolean }>(state, FILE);
  return { globalLessons: global_lessons === true };
}

export async function writeUserSettings(state: Storage, { globalLessons }: UserSettings): Promise<void> {
  await updateState<{ global_lessons: boolean }>(state, FILE, (file) => {
    file.global_lessons = globalLessons;
  });
}
