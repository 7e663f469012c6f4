import { createSearchIndex } from "@mem/core/text";
import MiniSearch from "minisearch";
import { readRows } from "../data-files.js";
import { timeInTurns } from "../measure.js";

/** The folder holds docs.jsonl (`{ id, text }`) and queries.jsonl (`{ query, relevant: [id] }`). */
export async function score(folder: string): Promise<Record<string, number>> {
  const documents = readRows<{ id: string; text: string }>(folder, "docs.jsonl");
  const queries = readRows<{ query: string; relevant: string[] }>(folder, "queries.jsonl");
  const index = createSearchIndex(documents);
  const baseline = new MiniSearch({ fields: ["text"] });
  baseline.addAll(documents);

  const recallAt5 = (search: (query: string) => { id: string }[]): number => {
    const shares = queries.map(
      ({ query, relevant }) => search(query).filter(({ id }) => relevant.includes(id)).length / relevant.length,
    );
    return shares.reduce((sum, share) => sum + share, 0) / shares.length;
  };
  const ours = (): number => recallAt5((query) => index.search(query, { limit: 5 }));
  const miniSearch = (): number => recallAt5((query) => baseline.search(query).slice(0, 5));
  const times = await timeInTurns({ ours, miniSearch }, 7);
  return { recallAt5: ours(), miniSearchRecallAt5: miniSearch(), queryTimeToMiniSearch: times.ours / times.miniSearch };
}
