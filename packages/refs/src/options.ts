import type { Config, MemoryStore, Storage } from "@mem/core";

/** What every factory of this package takes. */
export interface RefsOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
  /** Where the memories come from. Default: the `*.memory.md` files in `storage`. */
  store?: Store;
}

export type Settings = Config["cruxMemories"];

export type Store = Pick<MemoryStore, "list" | "get" | "plan" | "apply">;
