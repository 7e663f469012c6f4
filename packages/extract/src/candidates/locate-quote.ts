import { maskSecrets } from "@mem/core";
import type { Evidence, WorkFile } from "../work-file.js";

const MOST_LINES = 8;
// A word or two stands in almost any text, and so proves nothing.
const SHORTEST_QUOTE_BYTES = 12;

interface SearchableFile {
  path: string;
  /** The lines joined, with each run of white space as one space. */
  flat: string;
  /** Where each line starts in `flat`. */
  starts: number[];
}

export type QuoteLocator = (claim: { file?: string; quote: string; from?: number }) => Evidence | undefined;

const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Finds where a quote really stands. A claimed file and line only choose between several such places. */
export function createQuoteLocator(files: readonly WorkFile[]): QuoteLocator {
  const searchable = files.map(toSearchable);
  return ({ file = "", quote: claimed, from = 1 }) => {
    const quote = squeeze(maskSecrets(claimed));
    if (new TextEncoder().encode(quote).length < SHORTEST_QUOTE_BYTES) return undefined;
    const holders = searchable.filter(({ flat }) => flat.includes(quote));
    const holder =
      holders.find(({ path }) => path === file) ?? holders.find(({ path }) => path.endsWith(`/${file}`)) ?? holders[0];
    if (!holder) return undefined;
    const { path, flat, starts } = holder;
    const hinted = flat.indexOf(quote, starts[from - 1] ?? 0);
    const start = hinted < 0 ? flat.indexOf(quote) : hinted;
    const first = starts.findLastIndex((offset) => offset <= start);
    const end = Math.min(start + quote.length, starts[first + MOST_LINES] ?? flat.length);
    const last = starts.findLastIndex((offset) => offset < end);
    return { file: path, from: first + 1, to: last + 1, quote: flat.slice(start, end).trim() };
  };
}

function toSearchable({ path, text }: WorkFile): SearchableFile {
  const lines = text.split("\n");
  const starts: number[] = [];
  let flat = "";
  for (const line of lines.map(squeeze)) {
    starts.push(flat.length);
    if (line !== "") flat += `${line} `;
  }
  return { path, flat, starts };
}
