import type * as z from "zod/mini";
import { section } from "../schema-parts.js";

/** The `router` section of the config. */
export type RouterSettings = Record<never, never>;

export const routerSection: z.ZodMiniType<RouterSettings> = section({});
