import { type Config, createConfig } from "@mem/core";
import { foldKey, normalizeText } from "@mem/core/internal";
import {
  editYamlMap,
  parseTracker,
  parseYamlMap,
  type Referrer,
  settleTracker,
  withMarks,
} from "@mem/core/internal/formats";
import { rankReferrers, sourceKey } from "./referrers.js";
import { editTracker } from "./write-tracker.js";

const MERGED_KEYS = ["references", "last_referenced", "strength", "recent_references"].map(foldKey);

/** The three versions of a tracker in a merge. */
export interface MergeTrackersOptions {
  /** The common ancestor. Default: none, as when both branches created the file. */
  base?: string;
  ours: string;
  theirs: string;
  /** Names the file in errors. Default: `tracker.refs.yml`. */
  path?: string;
  /** Gives `maxReferencesStored`. Default: `createConfig()`. */
  config?: Config;
}

/** Our text with the references that their side added. Throws if any version is damaged. */
export function mergeTrackers(options: MergeTrackersOptions): string {
  const { path = "tracker.refs.yml", config = createConfig() } = options;
  const settle = (text = ""): ReturnType<typeof settleTracker> => settleTracker(normalizeText(text));
  const [{ text: baseText }, our, their] = [settle(options.base), settle(options.ours), settle(options.theirs)];
  const base = baseText.trim() === "" ? undefined : parseTracker(baseText, path);
  const [ours, theirs] = [parseTracker(our.text, path), parseTracker(their.text, path)];
  const referrers = mergeReferrers(base?.recentReferences ?? [], ours.recentReferences, theirs.recentReferences);
  const changedStrengths = [ours, theirs].flatMap(({ strength }) =>
    strength === base?.strength ? [] : (strength ?? []),
  );
  const merged = editTracker(our.text, ours, {
    ...ours,
    references: sumIncrements(base?.references ?? 0, ours.references, theirs.references),
    lastReferenced: later(ours.lastReferenced, theirs.lastReferenced),
    strength: changedStrengths.length > 0 ? Math.max(...changedStrengths) : ours.strength,
    recentReferences: rankReferrers(referrers, config.cruxMemories.referenceTracking.maxReferencesStored),
  });
  const text = editYamlMap(merged, theirOtherEdits(baseText, merged, their.text, path), { file: path });
  return withMarks({ text, marks: [...new Set([...our.marks, ...their.marks])] });
}

function mergeReferrers(base: Referrer[], ours: Referrer[], theirs: Referrer[]): Referrer[] {
  const baseCounts = new Map(base.map((referrer) => [sourceKey(referrer), referrer.count]));
  const merged = new Map(ours.map((referrer) => [sourceKey(referrer), referrer]));
  for (const their of theirs) {
    const key = sourceKey(their);
    const our = merged.get(key) ?? their;
    const baseCount = baseCounts.get(key) ?? 0;
    // A count below the base's means that the source was evicted on that side and started again.
    const added = ({ count }: Referrer): number => (count < baseCount ? count : count - baseCount);
    const count = our === their ? their.count : baseCount + added(our) + added(their);
    merged.set(key, { ...their, ...our, count, last: later(our.last, their.last) });
  }
  return [...merged.values()];
}

function sumIncrements(base: number, ours: number, theirs: number): number {
  return Math.max(ours + theirs - base, Math.min(ours, theirs));
}

function later(a = "", b = ""): string {
  return a > b ? a : b;
}

/** The other keys that only their side changed. */
function theirOtherEdits(baseText: string, ourText: string, theirText: string, file: string): Record<string, unknown> {
  const [base = {}, ours = {}, theirs = {}] = [baseText, ourText, theirText].map(
    (text) => parseYamlMap(text, { file }).data,
  );
  const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
  const keys = Object.keys({ ...base, ...theirs }).filter(
    (key) => !MERGED_KEYS.includes(foldKey(key)) && same(base[key], ours[key]) && !same(base[key], theirs[key]),
  );
  return Object.fromEntries(keys.map((key) => [key, theirs[key]]));
}
