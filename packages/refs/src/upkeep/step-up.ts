import type { Memory } from "@mem/core";
import { sha256Hex } from "@mem/core/internal";
import type { Tracker } from "@mem/core/internal/formats";
import { sourceKey } from "../tracking/referrers.js";
import { fieldOf } from "./memory-fields.js";

const SOURCES_PER_STEP = 3;

/**
 * Whether enough new sources cited the memory for a step up in strength. `fields` notes which ones were counted.
 * It goes in the memory's front matter, so that it is written in one piece with the strength.
 */
export function stepUp(
  memory: Memory,
  { references, recentReferences }: Tracker,
  cap: number,
): { reason: string; fields: Record<string, unknown> } | undefined {
  const noted = fieldOf(memory, "counted_sources");
  const counted = new Set(Array.isArray(noted) ? noted.map(String) : []);
  const sources = new Set(recentReferences.map((referrer) => shortHash(sourceKey(referrer))));
  const listed = [...sources].filter((source) => !counted.has(source)).length;

  // When the capped list is full of repeat sources, a new source is dropped at once and shows only in the total.
  // Estimate how many such sources there are, supposing that each cited as often as the top one.
  const counts = recentReferences.map(({ count }) => count);
  const unlisted = Math.max(0, references - counts.reduce((sum, count) => sum + count, 0));
  const isClosed = counts.length >= cap && counts.filter((count) => count === 1).length < SOURCES_PER_STEP;
  const newlyUnlisted = Math.max(0, unlisted - (Number(fieldOf(memory, "counted_unlisted")) || 0));
  const hidden = isClosed ? Math.floor(newlyUnlisted / counts.reduce((a, b) => Math.max(a, b), 1)) : 0;

  if (listed + hidden < SOURCES_PER_STEP) return undefined;
  return {
    reason: `cited by ${hidden > 0 ? "about " : ""}${listed + hidden} new sources`,
    fields: { counted_sources: [...sources], counted_unlisted: unlisted || undefined },
  };
}

function shortHash(text: string): string {
  return sha256Hex(text).slice(0, 7);
}
