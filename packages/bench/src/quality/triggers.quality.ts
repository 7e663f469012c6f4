import { join } from "node:path";
import { createMatcher, type HookPayload, parseTriggerMemory } from "@mem/triggers";
import { isTriggerFile } from "@mem/triggers/internal";
import { readRows, readTree } from "../data-files.js";

/** The folder holds `store/`, with trigger files, and `cases.jsonl`, with a `payload` and the names that it `fires`. */
export async function score(folder: string): Promise<Record<string, number>> {
  const files = readTree(join(folder, "store")).filter(({ path }) => isTriggerFile(path));
  const matcher = createMatcher(files.flatMap(({ path, text }) => parseTriggerMemory(text, { path }).memory ?? []));
  const cases = readRows<{ payload: HookPayload; fires: string[] }>(folder, "cases.jsonl");
  const wrong = cases.filter(({ payload, fires }) => {
    const names = matcher.match(payload).map(({ name }) => name);
    return names.sort().join() !== fires.toSorted().join();
  });
  return { memories: files.length, cases: cases.length, wrong: wrong.length };
}
