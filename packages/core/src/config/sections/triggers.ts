import type * as z from "zod/mini";
import { section } from "../schema-parts.js";

/** The `triggers` section of the config. */
export type TriggerSettings = Record<never, never>;

export const triggersSection: z.ZodMiniType<TriggerSettings> = section({});
