import type * as z from "zod/mini";
import { section } from "../schema-parts.js";

/** The `skills` section of the config. */
export type SkillSettings = Record<never, never>;

export const skillsSection: z.ZodMiniType<SkillSettings> = section({});
