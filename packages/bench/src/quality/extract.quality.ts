// FOLDER/specs/<item>/ holds work items. FOLDER/labels.json maps each item to its lessons: [{ spans: [{ file, from, to }] }].
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Evidence, extract, type WorkFile } from "@mem/extract";
import { readTree } from "../data-files.js";

const TOP = 5;

interface Label {
  spans: { file: string; from: number; to: number }[];
}

/** A candidate is a hit when its first evidence overlaps a labelled lesson that no earlier candidate hit. */
export async function score(folder: string): Promise<Record<string, number>> {
  const labelled: Record<string, Label[]> = JSON.parse(readFileSync(join(folder, "labels.json"), "utf8"));
  const total = { hits: 0, wanted: 0, returned: 0, lines: 0, miscited: 0, fromEmptyItems: 0 };
  for (const [item, labels] of Object.entries(labelled)) {
    const files = readTree(join(folder, "specs", item));
    const { candidates } = await extract({ files, limit: TOP });
    const open = new Set(labels);
    for (const {
      evidence: [first],
    } of candidates) {
      if (!first || !standsIn(files, first)) {
        total.miscited++;
        continue;
      }
      const label = [...open].find(({ spans }) =>
        spans.some(({ file, from, to }) => file === first.file && from <= first.to && first.from <= to),
      );
      if (label && open.delete(label)) total.hits++;
      total.lines += first.to - first.from + 1;
    }
    total.wanted += Math.min(TOP, labels.length);
    total.returned += candidates.length;
    if (labels.length === 0) total.fromEmptyItems += candidates.length;
  }
  return {
    score: total.hits / (total.wanted || 1),
    precision: total.hits / (total.returned || 1),
    meanLines: total.lines / (total.returned - total.miscited || 1),
    miscited: total.miscited,
    candidates: total.returned,
    fromEmptyItems: total.fromEmptyItems,
  };
}

function standsIn(files: readonly WorkFile[], { file, from, to, quote }: Evidence): boolean {
  const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();
  const lines = files.find(({ path }) => path === file)?.text.split("\n") ?? [];
  return quote.trim() !== "" && squeeze(lines.slice(from - 1, to).join("\n")).includes(squeeze(quote));
}
