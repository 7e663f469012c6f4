import type * as z from "zod/mini";
import { section } from "../schema-parts.js";

/** The `hooks` section of the config. */
export type HookSettings = Record<never, never>;

export const hooksSection: z.ZodMiniType<HookSettings> = section({});
