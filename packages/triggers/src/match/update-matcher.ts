import type { TriggerMemory } from "../trigger-memory.js";
import { buildFilter, markKey } from "./build-filter.js";
import type { FilterTable } from "./filter.js";
import { packMatcher, packRule, type RestoredMatcher } from "./packed.js";

/** A rule to compile, or the place of one that the earlier matcher has compiled already. */
export type MatcherEntry = { rule: TriggerMemory; digest?: number } | number;

/** Like `serializeMatcher`, in a time that depends mostly on the rules that are new. */
export function updateMatcher(entries: readonly MatcherEntry[], earlier?: RestoredMatcher): Uint8Array {
  const newPlaces = new Int32Array(earlier?.count ?? 0).fill(-1);
  const added: [place: number, rule: TriggerMemory][] = [];
  const rules = entries.map((entry, place) => {
    if (typeof entry !== "number") {
      added.push([place, entry.rule]);
      return packRule(entry.rule, entry.digest);
    }
    newPlaces[entry] = place;
    const { recordAt, digestAt } = earlier as RestoredMatcher;
    return { record: recordAt(entry), digest: digestAt(entry) };
  });
  const fresh = buildFilter(added.map(([, rule]) => rule));
  fresh.ids = fresh.ids.map((id) => added[id]?.[0] ?? -1);
  return packMatcher(earlier && added.length < entries.length ? joined(earlier.table, newPlaces, fresh) : fresh, rules);
}

/** Joins two filters. What only a removed rule needed stays in, which costs a look-up and changes no answer. */
function joined(old: FilterTable, newPlaces: Int32Array, fresh: FilterTable): FilterTable {
  const keys = new Int32Array(old.keys.length + fresh.keys.length);
  const ids = new Int32Array(keys.length);
  let size = 0;
  for (let from = 0, next = 0; from < old.keys.length || next < fresh.keys.length; ) {
    const isOld =
      next === fresh.keys.length ||
      (from < old.keys.length && (old.keys[from] as number) <= (fresh.keys[next] as number));
    keys[size] = (isOld ? old.keys[from] : fresh.keys[next]) as number;
    const id = (isOld ? old.ids[from++] : fresh.ids[next++]) as number;
    ids[size] = isOld && id >= 0 ? (newPlaces[id] as number) : id;
    if (id < 0 || (ids[size] as number) >= 0) size++;
  }
  const [bitmap, gates] = [old.bitmap.slice(), old.gates.slice()];
  for (const key of fresh.keys) markKey(bitmap, key);
  const [open, opened] = [new Int32Array(gates.buffer), new Int32Array(fresh.gates.buffer)];
  for (let at = 0; at < open.length; at++) open[at] = (open[at] as number) | (opened[at] as number);
  const used = old.used.map((isUsed, channel) => isUsed | (fresh.used[channel] as number));
  return { used, gates, bitmap, keys: keys.subarray(0, size), ids: ids.subarray(0, size) };
}
