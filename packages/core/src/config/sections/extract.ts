import type * as z from "zod/mini";
import { listOf, projectPath, section } from "../schema-parts.js";

/** The `extract` section of the config. */
export interface ExtractSettings {
  /** Folders that hold work items, besides `cruxMemories.dream.workDir`. Default: none. */
  workDirs: string[];
}

export const extractSection = (): z.ZodMiniType<ExtractSettings> => section({ workDirs: listOf(projectPath) });
