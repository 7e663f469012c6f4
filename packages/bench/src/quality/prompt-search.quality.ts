import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { indexForPrompts, searchPrompt } from "@mem/triggers/internal/search";
import { readTree } from "../data-files.js";

type Half = "development" | "heldOut";
type Event = { kind: string; text?: string };
type Span = { file: string; from: number; to: number };
type Memory = Span & { title: string; details: string; tags: string[] };
interface Project {
  files: Record<string, string>;
  rules: (Span & { gist: string; fire: Event; quiet: Event })[];
  ordinary: Event[];
}
/** One prompt against one store. `count` is the number of memories shown, or 1 if the prompt's own rule was. */
interface Trial {
  measure: string;
  prompt: string;
  shown: Memory[];
  count: number;
}

const SHOWN = 2;

/**
 * The folder holds one JSON file per project: its rule `files`, labelled `rules` and `ordinary` events.
 * Real prompts come from a `conversations` folder beside it, if there is one.
 */
export async function score(folder: string): Promise<Record<string, number>> {
  const scores: Record<string, number> = {};
  for (const half of ["development", "heldOut"] as const) {
    for (const [measure, { count, of }] of Object.entries(tally(runTrials(folder, half)))) {
      scores[`${half}.${measure}`] = count / of;
      scores[`${half}.${measure}.of`] = of;
    }
  }
  return scores;
}

export function tally(trials: Iterable<Trial>): Record<string, { count: number; of: number }> {
  const totals: Record<string, { count: number; of: number }> = {};
  for (const { measure, count } of trials) {
    const total = totals[measure] ?? { count: 0, of: 0 };
    totals[measure] = { count: total.count + count, of: total.of + 1 };
  }
  return totals;
}

export function* runTrials(folder: string, half: Half): Generator<Trial> {
  const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
  const projects = takeHalf(names, half).map((name): Project => JSON.parse(readFileSync(join(folder, name), "utf8")));
  const real = readRealPrompts(join(folder, "../conversations"), half);
  for (const project of projects) {
    const foreign = projects.flatMap((other) => (other === project ? [] : promptsOf(other.ordinary)));
    for (const [size, memories] of storesOf(project)) {
      const index = indexForPrompts(memories);
      const trial = (kind: string, prompt: string, rule?: Span): Trial => {
        const hits = searchPrompt(index, prompt).slice(0, SHOWN);
        const shown = hits.flatMap(({ place }) => memories[place] ?? []);
        const count = rule ? Number(shown.some((memory) => overlap(memory, rule))) : shown.length;
        return { measure: `${size}.${kind}`, prompt, shown, count };
      };
      for (const prompt of promptsOf(project.ordinary)) yield trial("ordinary", prompt);
      for (const prompt of foreign) yield trial("foreign", prompt);
      for (const prompt of real) yield trial("real", prompt);
      for (const rule of project.rules.filter((rule) => memories.some((memory) => overlap(memory, rule)))) {
        for (const prompt of promptsOf([rule.quiet])) yield trial("quiet", prompt, rule);
        for (const prompt of promptsOf([rule.fire])) yield trial("fire", prompt, rule);
        if (size !== "gists") yield trial("gist", rule.gist, rule);
      }
    }
  }
}

/** Every second name is held out. */
function takeHalf(names: string[], half: Half): string[] {
  return names.toSorted().filter((_, place) => place % 2 === (half === "heldOut" ? 1 : 0));
}

function readRealPrompts(folder: string, half: Half): string[] {
  if (!existsSync(folder)) return [];
  const projects = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entry.name : [],
  );
  const events = takeHalf(projects, half)
    .flatMap((name) => readTree(join(folder, name)).filter(({ path }) => path.endsWith(".jsonl")))
    .flatMap(({ text }) => text.split("\n").filter(Boolean))
    .map((line): { role: string; text: string } => JSON.parse(line));
  return [...new Set(events.filter(({ role }) => role === "user").map(({ text }) => text))];
}

/** Every bullet and paragraph; the labelled rules; their gists as titles; and each labelled rule alone. */
function storesOf({ files, rules }: Project): [size: string, memories: Memory[]][] {
  const toMemory = ({ file, from, to }: Span): Memory => {
    const lines = (files[file] ?? "").split("\n").slice(from - 1, to);
    const text = lines.join(" ").replace(/^\s*(?:[-*+]|\d+\.)\s+/, "");
    const title = /^.{20,}?(?:[.!?](?=\s)|。)/.exec(text)?.[0] ?? text;
    return { file, from, to, title, details: text.slice(title.length), tags: [] };
  };
  const labelled = rules.map(toMemory);
  const blocks = Object.entries(files).flatMap(([file, text]) => blocksOf(file, text));
  return [
    ["full", blocks.map(toMemory)],
    ["small", labelled],
    ["gists", rules.map(({ file, from, to, gist }) => ({ file, from, to, title: gist, details: "", tags: [] }))],
    ...labelled.map((memory): [string, Memory[]] => ["single", [memory]]),
  ];
}

/** Bullets, table rows and paragraphs, without front matter and headings. Fenced code stays with the text before it. */
function blocksOf(file: string, text: string): Span[] {
  const blocks: Span[] = [];
  const frontMatterLines = /^---\n.*?\n---/s.exec(text)?.[0].split("\n").length ?? 0;
  let inFence = false;
  for (const [place, line] of text.split("\n").entries()) {
    const isFence = /^\s*```/.test(line);
    if (isFence) inFence = !inFence;
    const isCode = isFence || inFence;
    if (place < frontMatterLines || (!isCode && /^\s*(?:#|$)/.test(line))) continue;
    const last = blocks.at(-1);
    const continues = last?.to === place && !/^\s*(?:[-*+|]|\d+\.)\s/.test(line);
    if (last && (isCode || continues)) last.to = place + 1;
    else blocks.push({ file, from: place + 1, to: place + 1 });
  }
  return blocks;
}

function promptsOf(events: Event[]): string[] {
  return events.flatMap(({ kind, text }) => (kind === "prompt" && text ? text : []));
}

function overlap(a: Span, b: Span): boolean {
  return a.file === b.file && a.from <= b.to && b.from <= a.to;
}
