import type { Memory } from "@mem/core";
import { setCosine } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import type { Evidence, WorkFile } from "../work-file.js";
import { isSummaryPath } from "../work-item/list-items.js";
import type { Draft } from "./draft.js";

/** The front matter key that lists the candidates a memory was made from. It survives any edit of the wording. */
export const CANDIDATES_KEY = "extracted_from";
export const SUMMARY_MARK = "<!-- mem dream summary -->";
const SAME_TITLE = 0.7;

export function candidateIdsOf({ fields }: Memory): string[] {
  return [fields[CANDIDATES_KEY] ?? []].flat().map(String);
}

export function candidateKey(source: string, id: string): string {
  return `${source}#${id}`;
}

export function isFrom(memory: Memory, source: string): boolean {
  const isJoined = candidateIdsOf(memory).some((key) => key.startsWith(candidateKey(source, "")));
  return isJoined || memory.source === source || memory.source?.endsWith(`:${source}`) === true;
}

/** The passages that a saved lesson lists as its evidence. */
export function citedLines({ body }: Memory): Omit<Evidence, "quote">[] {
  const entries = [...body.matchAll(/^- (.+):(\d+)(?:-(\d+))?\n {2}> /gm)];
  return entries.map(([, file = "", from, to = from]) => ({ file, from: Number(from), to: Number(to) }));
}

/** What the latest review left waiting; `undefined` if there has been none. */
export function leftOpen(summaries: readonly WorkFile[]): { decisions: boolean; words: boolean } | undefined {
  const latest = summaries
    .toSorted((a, b) => a.path.localeCompare(b.path))
    .at(-1)
    ?.text.split("\n## Review of ")
    .at(-1);
  if (latest === undefined) return undefined;
  return { decisions: latest.includes("\n- Open: "), words: latest.includes("\n- Needs words: ") };
}

/** By its name, or by our mark when the config gives summaries another name. */
export function isSummary({ path, text }: WorkFile): boolean {
  return isSummaryPath(path) || text.includes(`\n${SUMMARY_MARK}\n`);
}

/** Whether an earlier dream summary already dealt with a lesson. Ours name ids; other tools' only name titles. */
export function createSummaryCheck(summaries: readonly WorkFile[]): (draft: Draft) => boolean {
  const ours = summaries.filter(({ text }) => text.includes(SUMMARY_MARK));
  const ids = new Set(ours.flatMap(({ text }) => [...text.matchAll(/^- `([\w-]+)`/gm)].map(([, id]) => id)));
  const titles = summaries
    .filter((summary) => !ours.includes(summary))
    .flatMap(({ text }) => text.split(/[\n|]| — /))
    .map((cell) => new Set(tokenize(cell)))
    .filter(({ size }) => size >= 3);
  return ({ id, title }) => {
    const terms = new Set(tokenize(title));
    return ids.has(id) || titles.some((listed) => setCosine(listed, terms) >= SAME_TITLE);
  };
}
