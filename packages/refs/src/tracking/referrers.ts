import { compareText, foldKey } from "@mem/core/internal";
import type { Referrer } from "@mem/core/internal/formats";

/** Equal for two entries that name one source. */
export function sourceKey({ kind, id }: Pick<Referrer, "kind" | "id">): string {
  return `${foldKey(kind)}:${id}`;
}

/** Counts a reference for its source. An entry keeps the first context that it was given. */
export function addReference(referrers: readonly Referrer[], reference: Referrer): Referrer[] {
  const known = referrers.find((referrer) => sourceKey(referrer) === sourceKey(reference));
  if (!known) return [...referrers, reference];
  const counted = { ...reference, ...known, count: known.count + reference.count, last: reference.last };
  return referrers.map((referrer) => (referrer === known ? counted : referrer));
}

/** Highest count first. Over the cap the lowest counts go, the oldest of them first. Ties keep their places. */
export function rankReferrers(referrers: readonly Referrer[], cap: number): Referrer[] {
  const byWorth = referrers.toSorted((a, b) => a.count - b.count || compareText(a.last, b.last));
  const evicted = new Set(byWorth.slice(0, Math.max(0, referrers.length - cap)));
  return referrers.filter((referrer) => !evicted.has(referrer)).sort((a, b) => b.count - a.count);
}
