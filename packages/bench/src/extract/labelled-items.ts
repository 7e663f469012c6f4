// FOLDER/specs/<item>/ holds work items. FOLDER/labels.json maps each item to its lessons: [{ spans: [{ file, from, to }] }].
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Evidence, WorkFile } from "@mem/extract";
import { readTree } from "../data-files.js";

export const TOP = 5;

export interface Label {
  spans: { file: string; from: number; to: number }[];
}

export interface LabelledItem {
  name: string;
  folder: string;
  /** The `owner/name` in the item's row of FOLDER/SOURCE.md. Without a row, the item is a repository of its own. */
  repository: string;
  files: WorkFile[];
  labels: Label[];
}

export function readLabelledItems(folder: string): LabelledItem[] {
  const labelled: Record<string, Label[]> = JSON.parse(readFileSync(join(folder, "labels.json"), "utf8"));
  const sources = existsSync(join(folder, "SOURCE.md")) ? readFileSync(join(folder, "SOURCE.md"), "utf8") : "";
  const rows = sources.split("\n").map((row) => row.split("|").map((cell) => cell.trim()));
  return Object.entries(labelled).map(([name, labels]) => {
    const repository = rows.find((cells) => cells[1] === name)?.find((cell) => /^[\w.-]+\/[\w.-]+$/.test(cell)) ?? name;
    return { name, folder, repository, files: readTree(join(folder, "specs", name)), labels };
  });
}

export function isCitedBy({ spans }: Label, cited: Evidence): boolean {
  return spans.some(({ file, from, to }) => file === cited.file && from <= cited.to && cited.from <= to);
}

/** A candidate is a hit when its first evidence overlaps a labelled lesson that no earlier candidate hit. */
export function scoreItems(
  results: readonly { item: LabelledItem; candidates: readonly { evidence: Evidence[]; needsWords?: boolean }[] }[],
): Record<string, number> {
  const total = { hits: 0, wanted: 0, returned: 0, worded: 0, lines: 0, miscited: 0, fromEmptyItems: 0 };
  for (const { item, candidates } of results) {
    const open = new Set(item.labels);
    for (const { evidence, needsWords } of candidates) {
      const [first] = evidence;
      if (!needsWords) total.worded++;
      if (!first || !standsIn(item.files, first)) {
        total.miscited++;
        continue;
      }
      const label = [...open].find((each) => isCitedBy(each, first));
      if (label && open.delete(label)) total.hits++;
      total.lines += first.to - first.from + 1;
    }
    total.wanted += Math.min(TOP, item.labels.length);
    total.returned += candidates.length;
    if (item.labels.length === 0) total.fromEmptyItems += candidates.length;
  }
  return {
    score: total.hits / (total.wanted || 1),
    precision: total.hits / (total.returned || 1),
    hits: total.hits,
    wanted: total.wanted,
    candidates: total.returned,
    worded: total.worded,
    meanLines: total.lines / (total.returned - total.miscited || 1),
    miscited: total.miscited,
    fromEmptyItems: total.fromEmptyItems,
  };
}

function standsIn(files: readonly WorkFile[], { file, from, to, quote }: Evidence): boolean {
  const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();
  const lines = files.find(({ path }) => path === file)?.text.split("\n") ?? [];
  return quote.trim() !== "" && squeeze(lines.slice(from - 1, to).join("\n")).includes(squeeze(quote));
}
