import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Storage } from "@mem/core";
import { createSearchIndex } from "@mem/core/text";
import { relate } from "@mem/extract";
import { createFsStorage } from "@mem/fs-store";
import { createRecall, createReferenceTracker, createUpkeep } from "@mem/refs";
import MiniSearch from "minisearch";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";

const random = seededRandom(5);
const now = (): Date => new Date("2026-07-01");
const vocabulary = Array.from({ length: 8000 }, () =>
  Array.from({ length: 3 }, () => `${"bdfgklmnprtvz"[random(13)]}${"aiou"[random(4)]}`).join(""),
);

/** A few words are common and most are rare, as in real text. */
function words(count: number): string {
  return Array.from({ length: count }, () => vocabulary[Math.floor(vocabulary.length ** (random(1000) / 1000))]).join(
    " ",
  );
}

/** A third of the memories have a tracker, and a tenth are long idle. */
function makeStore(root: string, size: number): Storage {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (let i = 0; i < size; i++) {
    const day = i % 10 === 9 ? "2025-01-01" : "2026-06-01";
    const fields = `title: "${words(7)}"\ndescription: "${words(20)}"\nstrength: 1\ncreated: ${day}`;
    write(`memories/learning/m${i}.memory.md`, `---\n${fields}\n---\n${words(60)}\n`);
    const list = `recent_references:\n  - spec: "a"\n    count: 1\n    last: ${day}`;
    if (i % 3 === 0)
      write(
        `.crux/reference-tracking/m${i}.refs.yml`,
        `slug: m${i}\nreferences: 1\nlast_referenced: ${day}\nstrength: 1\n${list}\n`,
      );
  }
  return createFsStorage({ root, durable: false });
}

async function compare(
  name: string,
  task: () => unknown,
  baselineName: string,
  baseline: () => unknown,
  atMost: number,
  rounds?: number,
): Promise<Figure> {
  const times = await timeInTurns({ task, baseline }, rounds);
  return {
    name,
    ratio: times.task / times.baseline,
    baseline: `${baselineName} (${formatMs(times.baseline)})`,
    atMost,
  };
}

function compareQueries(): Promise<Figure> {
  const documents = Array.from({ length: 2500 }, (_, i) => ({ id: String(i), text: `${words(7)}\n${words(50)}` }));
  const queries = Array.from({ length: 50 }, () => words(6));
  const index = createSearchIndex(documents);
  const miniSearch = new MiniSearch({ fields: ["text"] });
  miniSearch.addAll(documents);
  const all = (search: (query: string) => unknown) => () => queries.map((query) => search(query));
  return compare(
    "50 queries over 2,500 texts",
    all(index.search),
    "MiniSearch",
    all(miniSearch.search.bind(miniSearch)),
    1,
    7,
  );
}

export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const [small, medium, large] = [100, 1000, 10_000].map((size) => makeStore(join(folder, String(size)), size)) as [
      Storage,
      Storage,
      Storage,
    ];
    const record = (storage: Storage): (() => unknown) => {
      const refs = createReferenceTracker({ storage, now });
      return () => refs.record("m0", { conversation: "bench" });
    };
    const sleep = (storage: Storage) => () => createUpkeep({ storage, now, relate }).plan();
    const recall = (storage: Storage) => () => createRecall({ storage })(words(4));
    return [
      await compare("record among 10,000 memories", record(large), "100 memories", record(small), 2, 100),
      await compareQueries(),
      await compare("plan a sleep over 10,000 memories", sleep(large), "1,000 memories", sleep(medium), 15, 1),
      await compare("first recall over 10,000 memories", recall(large), "1,000 memories", recall(medium), 15, 1),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
