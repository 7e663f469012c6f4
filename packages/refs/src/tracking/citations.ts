import { type Config, createConfig } from "@mem/core";

const PLACEHOLDER = "{title}";
const HEAD_LENGTH = 8;
// Scripts written without spaces have no word edges to respect.
const WORD_CHARACTER = /[\d_a-z\u00c0-\u052f]/;

interface Titled {
  title: string;
  type?: string;
}

/** The mark that an agent puts in a reply that used this memory. `undefined` when the config turns marks off. */
export function formatIndicator(
  memory: { title: string },
  { config = createConfig() }: { config?: Config } = {},
): string | undefined {
  const { enabled, indicateInOutput, indicatorFormat } = config.cruxMemories.referenceTracking;
  return enabled && indicateInOutput ? indicatorFormat.split(PLACEHOLDER).join(memory.title) : undefined;
}

/**
 * The memories whose indicator is in an agent's reply, each once, in order of appearance.
 * Letter case, line wrapping and Markdown escapes are ignored. Where one indicator starts another, the longer counts.
 */
export function findCitations<T extends Titled>(
  reply: string,
  memories: readonly T[],
  { config = createConfig() }: { config?: Config } = {},
): T[] {
  const parts = config.cruxMemories.referenceTracking.indicatorFormat.split(PLACEHOLDER);
  const text = fold(reply);
  const opening = fold(parts[0] ?? "");
  if (parts.length < 2 || !text.includes(opening)) return [];

  const marks = memories
    .filter(({ title }) => title.trim() !== "")
    .map((memory) => ({ memory, mark: fold(parts.join(memory.title)) }))
    .sort((a, b) => b.mark.length - a.mark.length || isArchived(a.memory) - isArchived(b.memory));
  const headLength = Math.min(opening.length + HEAD_LENGTH, marks.at(-1)?.mark.length ?? 0);
  const byHead = new Map<string, typeof marks>();
  for (const entry of marks) {
    const head = entry.mark.slice(0, headLength);
    if (!byHead.get(head)?.push(entry)) byHead.set(head, [entry]);
  }

  const splitsWord = (at: number): boolean => isWordAt(text, at - 1) && isWordAt(text, at);
  const cited = new Set<T>();
  for (let at = text.indexOf(opening); at >= 0 && at < text.length; ) {
    const start = at;
    const found = byHead
      .get(text.slice(start, start + headLength))
      ?.find(({ mark }) => text.startsWith(mark, start) && !splitsWord(start) && !splitsWord(start + mark.length));
    if (found) cited.add(found.memory);
    at = text.indexOf(opening, start + (found?.mark.length || 1));
  }
  return [...cited];
}

/** Drops what a model changes when it copies a mark. A space stays only between two words. */
function fold(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/\\+([!-/:-@[\]-`{-~])?/g, (run, escaped?: string) => escaped ?? run.slice(0, 1))
    .replace(/\s+/g, (run, at: number, all: string) =>
      isWordAt(all, at - 1) && isWordAt(all, at + run.length) ? " " : "",
    );
}

function isWordAt(text: string, at: number): boolean {
  return WORD_CHARACTER.test(text[at] ?? "");
}

function isArchived({ type }: Titled): number {
  return Number(type === "archived");
}
