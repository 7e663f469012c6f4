import { type Lesson, type Relation, relate } from "@mem/extract";
import { readRows } from "../data-files.js";

type Label = "duplicate" | "conflict" | "related" | "unrelated";

interface Pair {
  existing: Lesson;
  candidate: Lesson;
  relation: Label;
}

const LABELS: Record<Relation, Label> = {
  duplicate: "duplicate",
  "near-duplicate": "duplicate",
  conflict: "conflict",
  related: "related",
  novel: "unrelated",
};

function share<T>(items: readonly T[], test: (item: T) => boolean): number {
  return items.filter(test).length / (items.length || 1);
}

/** Scores `relate` on the labelled pairs in the folder's `pairs.jsonl`. */
export async function score(folder: string): Promise<Record<string, number>> {
  const results = readRows<Pair>(folder, "pairs.jsonl").map(({ existing, candidate, relation: wanted }) => {
    const { relation } = relate(existing, candidate);
    const copy = { ...existing, title: `${existing.title.toLowerCase()}.` };
    return { wanted, relation, got: LABELS[relation], findsCopy: relate(existing, copy).relation === "duplicate" };
  });
  const labelled = (...labels: Label[]): typeof results => results.filter(({ wanted }) => labels.includes(wanted));
  const alarms = results.filter(({ got }) => got === "conflict");
  return {
    pairs: results.length,
    accuracy: share(results, ({ wanted, got }) => got === wanted),
    conflictRecall: share(labelled("conflict"), ({ got }) => got === "conflict"),
    conflictPrecision: share(alarms, ({ wanted }) => wanted === "conflict"),
    surfaced: share(labelled("duplicate", "conflict"), ({ got }) => got !== "unrelated"),
    noise: share(labelled("unrelated"), ({ got }) => got !== "unrelated"),
    dropped: results.filter(({ wanted, relation }) => relation === "duplicate" && wanted !== "duplicate").length,
    missedCopies: results.filter(({ findsCopy }) => !findsCopy).length,
  };
}
