import { MemError } from "@mem/core";
import type { Context } from "../../context.js";

/**
 * A handler for a plan that is refused with `code` because its work is already done. An interrupted run may have
 * done that work without reaching the index, so the index is brought up to date before the refusal is passed on.
 */
export function mendIndexOn(code: string, context: Context, dryRun: boolean): (error: unknown) => Promise<never> {
  return async (error) => {
    if (!dryRun && MemError.is(error, code)) {
      const { config, store } = await context.memories();
      if (await context.storage.read(config.cruxMemories.storage.indexFile)) await store.rebuildIndex();
    }
    throw error;
  };
}
