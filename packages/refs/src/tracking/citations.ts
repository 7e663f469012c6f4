import { type Config, createConfig } from "@mem/core";

const PLACEHOLDER = "{title}";
const HEAD_LENGTH = 8;
// Scripts written without spaces have no word edges to respect.
const WORD_CHARACTER = /[\d_a-z\u00c0-\u052f]/;

const withoutBackticks = (title: string): string => title.replaceAll("`", "");
const withoutStop = (title: string): string => title.replace(/[.。]$/, "");
const SPELLINGS: readonly ((memory: Titled) => string)[] = [
  ({ title }) => title,
  ({ title }) => withoutBackticks(title),
  ({ title }) => withoutStop(title),
  ({ title }) => withoutStop(withoutBackticks(title)),
  ({ slug = "" }) => slug,
];

interface Titled {
  title: string;
  slug?: string;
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
 * Letter case, line wrapping, Markdown escapes and the style of quotes and dashes are ignored, and a title may have
 * lost its backticks or its full stop, or given way to the slug. Where one indicator starts another, the longer counts.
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

  const byMark = new Map<string, T>();
  // Exact titles go first, so that a loose spelling never takes another memory's mark.
  for (const spell of SPELLINGS) {
    for (const memory of memories) {
      const title = spell(memory);
      if (title.trim() === "" || (spell !== SPELLINGS[0] && title === memory.title)) continue;
      const mark = fold(parts.join(title));
      const holder = byMark.get(mark);
      if (!holder || holder.type === "archived") byMark.set(mark, memory);
    }
  }
  // Titles may hold any character, so the end of a mark is found by trying the lengths of those that start alike.
  const marks = [...byMark.keys()].sort((a, b) => b.length - a.length);
  const headLength = Math.min(opening.length + HEAD_LENGTH, marks.at(-1)?.length ?? 0);
  const lengthsByHead = new Map<string, Set<number>>();
  for (const mark of marks) {
    const head = mark.slice(0, headLength);
    lengthsByHead.set(head, (lengthsByHead.get(head) ?? new Set<number>()).add(mark.length));
  }

  const splitsWord = (at: number): boolean => isWordAt(text, at - 1) && isWordAt(text, at);
  function markAt(start: number): string | undefined {
    for (const length of lengthsByHead.get(text.slice(start, start + headLength)) ?? []) {
      const mark = text.slice(start, start + length);
      if (mark.length === length && byMark.has(mark) && !splitsWord(start) && !splitsWord(start + length)) return mark;
    }
    return undefined;
  }

  const cited = new Set<T>();
  for (let at = text.indexOf(opening); at >= 0 && at < text.length; ) {
    const mark = markAt(at);
    if (mark) cited.add(byMark.get(mark) as T);
    at = text.indexOf(opening, at + (mark?.length || 1));
  }
  return [...cited];
}

/** Drops what a model changes when it copies a mark. A space stays only between two words. */
function fold(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010-\u2014]/g, "-")
    .replace(/\\+([!-/:-@[\]-`{-~])?/g, (run, escaped?: string) => escaped ?? run.slice(0, 1))
    .replace(/\s+/g, (run, at: number, all: string) =>
      isWordAt(all, at - 1) && isWordAt(all, at + run.length) ? " " : "",
    );
}

function isWordAt(text: string, at: number): boolean {
  return WORD_CHARACTER.test(text[at] ?? "");
}
