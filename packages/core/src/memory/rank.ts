import { compareText } from "../storage/paths.js";
import { MEMORY_TYPES, type Memory, type MemoryType } from "./memory.js";

/** Orders memories by who gets the room first: by type, then the stronger, then the one changed last. */
export function byRank(typePriority: readonly MemoryType[] = MEMORY_TYPES): (a: Memory, b: Memory) => number {
  const placeOf = ({ type }: Memory): number =>
    typePriority.includes(type) ? typePriority.indexOf(type) : typePriority.length;
  const dayOf = ({ modified, created }: Memory): string => modified ?? created ?? "";
  return (a, b) => placeOf(a) - placeOf(b) || b.strength - a.strength || compareText(dayOf(b), dayOf(a));
}
