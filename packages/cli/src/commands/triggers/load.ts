import { MemError } from "@mem/core";
import { nearestNames } from "@mem/core/internal/text";
import type { StoreKind, TriggerMemory } from "@mem/triggers";
import { STORE_KINDS } from "@mem/triggers/internal";
import { shownPath as fromRoot } from "@mem/triggers/internal/joined";
import { Option } from "commander";
import type { Context } from "../../context.js";

export interface StoreOption {
  store?: StoreKind;
}

export const NO_MEMORIES = "No trigger memories yet. Save one with `mem remember --when`, or run `mem crystallize`.";

export function storeOption(description = "only this store"): Option {
  return new Option("--store <kind>", description).choices(STORE_KINDS);
}

export function shownPath({ project }: Context, path: string): string {
  return fromRoot(project.root, path);
}

/** The memories with these names, or all of them for none. */
export function selectMemories(memories: TriggerMemory[], names: readonly string[] = []): TriggerMemory[] {
  const known = memories.map(({ name }) => name);
  const missing = names.find((name) => !known.includes(name));
  if (missing === undefined) return names.length === 0 ? memories : memories.filter(({ name }) => names.includes(name));
  const near = nearestNames(missing, known);
  const hint = near.length > 0 ? `Did you mean ${near.join(", ")}?` : "`mem triggers list` shows them all.";
  const message = `There is no trigger memory named "${missing}". ${hint} A memory that has no trigger is not among them: \`mem update SLUG --when …\` gives it one.`;
  throw new MemError("invalid_argument", message);
}
