import type { Insight, InsightSources } from "./insight.js";

/** Every insight that is worth a reader's time, strongest first. */
export async function findInsights(_sources: InsightSources): Promise<Insight[]> {
  return [];
}
