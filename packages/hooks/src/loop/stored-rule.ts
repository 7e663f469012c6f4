import type { Evidence } from "@mem/learn";
import type { TriggerMemory } from "@mem/triggers";

/** Lines of a rule file, 1-based and inclusive, and the hash of their words. A path in the home folder starts with `~/`. */
export interface Passage {
  file: string;
  from: number;
  to: number;
  hash: string;
}

/** What a memory was made from or speaks of, as that was when it was saved. */
export interface Basis {
  passage?: Passage;
  /** The note that it was crystallized from. */
  note?: { source: string; hash: string };
  /** The hash of each file that it names. An empty one asks only that the file exists. */
  files?: Record<string, string>;
}

/** A rule as the loop keeps it. `slug` is set where two memories share a name. */
export type StoredRule = TriggerMemory & { slug?: string; tags?: string[]; evidence?: Evidence[]; basis?: Basis };
