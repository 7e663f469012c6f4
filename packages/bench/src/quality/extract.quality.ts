import { extract } from "@mem/extract";
import { readLabelledItems, scoreItems, TOP } from "../extract/labelled-items.js";

/** Scores the shipped weights. For items that they were fitted on, `npm run fit:extract` gives the fair figures. */
export async function score(folder: string): Promise<Record<string, number>> {
  const results = [];
  for (const item of readLabelledItems(folder))
    results.push({ item, candidates: (await extract({ files: item.files, limit: TOP })).candidates });
  return scoreItems(results);
}
