import type { Config, Storage } from "@mem/core";

/** What every factory of this package takes. */
export interface RefsOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Default: `createConfig()`. */
  config?: Config;
  /** Default: the system clock. */
  now?: () => Date;
}

export type Settings = Config["cruxMemories"];
