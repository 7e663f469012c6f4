import { type Config, MemError, type Storage } from "@mem/core";
import { isSummary, leftOpen } from "../candidates/history.js";
import { listWorkItems, type WorkItemLocation } from "./list-items.js";
import { readWorkItem } from "./read-item.js";
import { verifyExecution } from "./verify.js";

/**
 * The items, among the `latest`, that are complete and whose review is missing or left a decision open.
 * With `unworded`, also those whose review left passages that need words.
 */
export async function findFinishedWork(
  storage: Storage,
  config: Config,
  { latest = 50, unworded = false } = {},
): Promise<WorkItemLocation[]> {
  const known = await listWorkItems(storage, config);
  const finished: WorkItemLocation[] = [];
  for (const location of known.slice(-latest)) {
    try {
      const item = await readWorkItem(storage, config, location.paths, known);
      const open = leftOpen(item.files.filter(isSummary));
      const isDue = !open || open.decisions || (unworded && open.words);
      if (isDue && verifyExecution(item, config.cruxMemories.dream.stateFile).completion.complete)
        finished.push(location);
    } catch (error) {
      // `mem extract` says what is wrong with this one.
      if (!MemError.is(error)) throw error;
    }
  }
  return finished;
}
