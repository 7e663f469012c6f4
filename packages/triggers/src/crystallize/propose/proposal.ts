import type { Diagnostic, Question, When } from "@mem/core";
import type { Cluster } from "../cluster/find-clusters.js";
import type { Manifest } from "../manifest/manifest.js";
import type { Staleness } from "../sources/staleness.js";

/** What to do with a cluster. An installed memory is never deleted. */
export type ClusterChoice =
  | {
      action: "merge";
      /** Default: the name of the member that is in the target store already, else of the first. */
      name?: string;
      /** Default: that member's. */
      description?: string;
    }
  | { action: "keep-all" }
  | { action: "keep-one"; name: string }
  | { action: "skip" };

/** The answers so far. Each field answers the question of the same id, and an absent one is asked when it matters. */
export interface Choices {
  /** The `hash` of each auto-memory folder to read. */
  sources?: readonly string[];
  /** The kind of store to write to. */
  store?: string;
  drift?: "rederive" | "continue" | "abort";
  /** Prompts that should fire a memory, by its name. */
  examples?: Readonly<Record<string, readonly string[]>>;
  /** Asked for each note that has no `examples`. What it returns takes the place of derived triggers. */
  whenFor?: (note: {
    name: string;
    description: string;
    body: string;
  }) => { when: When; fires: readonly string[]; silent: readonly string[] } | undefined;
  /** By the name of any member; `*` answers for all other clusters. */
  clusters?: Readonly<Record<string, ClusterChoice>>;
  /** Names of notes to leave out. Default: none. */
  skip?: readonly string[];
  /** Names of memories that get `enforce: block`. Nothing else sets it. Default: none. */
  block?: readonly string[];
  /** Also read the notes that `MEMORY.md` does not list. Default: `false`. */
  unlisted?: boolean;
  /** Give each open question the answer that changes least, and list it in `assumed`. Default: `false`. */
  useDefaults?: boolean;
}

/** An open question, with what a person needs to see to answer it. */
export interface OpenQuestion {
  /** Its id is `sources`, `store`, `drift`, `examples` or `clusters`. */
  question: Question;
  /** The note or the cluster that it is about. */
  name?: string;
  staleness?: Staleness;
  cluster?: Cluster;
}

/** The batch to write, once every question has its answer. */
export interface ReadyProposal {
  status: "ready";
  store: string;
  manifest: Manifest;
  /** The memories that replace a file: those derived again, and those merged into. Pass it to `planWrite`. */
  force: string[];
  /** The installed memories that already cover a note. */
  existing: { name: string; path: string }[];
  leftOut: { name: string; reason: string }[];
  /** Prohibitions that only `enforce: block` would prevent. */
  suggestBlock: string[];
  assumed: OpenQuestion[];
  diagnostics: Diagnostic[];
}

/** The outcome of `Crystallizer.propose`. `decisions` holds every question of this step; `question` is the first. */
export type Proposal =
  | ReadyProposal
  | { status: "needs_user_input"; question: Question; decisions: OpenQuestion[] }
  | { status: "no_notes" | "aborted" };

/** A batch while it is being put together. */
export interface Batch extends Pick<ReadyProposal, "store" | "force" | "leftOut" | "suggestBlock"> {
  memories: Manifest["memories"];
  existing: string[];
  open: OpenQuestion[];
}

/** Looks up an answer by name. It reads own keys only, so a name such as `constructor` is safe. */
export function answerFor<T>(answers: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return answers && Object.hasOwn(answers, name) ? answers[name] : undefined;
}
