import { type Config, MemError, type Storage } from "@mem/core";
import { isSummaryPath, listWorkItems } from "./list-items.js";
import { readWorkItem } from "./read-item.js";
import { verifyExecution } from "./verify.js";

const MOST_OPENED = 50;

/** The ids and paths of the latest work items that are complete, and whose lessons no one has reviewed. */
export async function findFinishedWork(storage: Storage, config: Config): Promise<{ id: string; paths: string[] }[]> {
  const finished: { id: string; paths: string[] }[] = [];
  for (const { id, paths } of (await listWorkItems(storage, config)).slice(-MOST_OPENED)) {
    try {
      const item = await readWorkItem(storage, config, paths);
      const { completion } = verifyExecution(item, config.cruxMemories.dream.stateFile);
      if (completion.complete && !item.files.some(({ path }) => isSummaryPath(path))) finished.push({ id, paths });
    } catch (error) {
      // `mem extract` says what is wrong with this one.
      if (!MemError.is(error)) throw error;
    }
  }
  return finished;
}
