import { normalizeText } from "@mem/core/internal";
import { findInsights } from "./insights/find-insights.js";
import type { Insight } from "./insights/insight.js";
import type { WorkFile } from "./work-file.js";

export async function extract({ files }: { files: readonly WorkFile[] }): Promise<{ candidates: Insight[] }> {
  const insights = await findInsights({
    files: files.map(({ path, text }) => ({ path, text: normalizeText(text) })),
    diff: [],
  });
  return { candidates: insights.slice(0, 5) };
}
