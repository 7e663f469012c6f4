import type { Config, Storage } from "@mem/core";
import type { Model } from "@mem/extract";
import type { BlockPolicies } from "@mem/hooks/internal";
import type { Embed } from "@mem/refs";
import type { Environment } from "./machine.js";
import type { ToolMap } from "./session/tool-map.js";

/** Options of `createMem`. Give `dir` or `storage`. */
export interface MemOptions extends BlockPolicies {
  /** A folder of the project. Its root is the nearest folder with a mem config or a `.git`, else this one. */
  dir?: string;
  /** The project's files anywhere else. With this, mem touches no disk. */
  storage?: Storage;
  /** Personal lessons, what each conversation has been told, counts and faults. Default: the user's state folder with `dir`, else memory. */
  state?: Storage;
  /** Default: the project's config file as it is at each call. Memories are on unless it turns them off. */
  config?: Config;
  /**
   * `auto` saves safe lessons and proposes the rest, `propose` leaves every one to a person, and `off` keeps nothing.
   * Default: `hooks.learn` in the config, else `auto`. `MEM_OFF=1` in `env` turns it off.
   */
  learn?: "auto" | "propose" | "off";
  /** Your agent's own tools, by their names. The usual ones need no entry. */
  tools?: ToolMap;
  /** Finds lessons for `extract`, writes `when` for `crystallize`, and words what `learn` finds. Default: none. */
  model?: Model;
  /** Lets `recall` rank by meaning too. Default: none. */
  embed?: Embed;
  /** Where `MEM_OFF` is read. With `dir`, also where the user's folders are found, and what git and guards run with. Default: `process.env`. */
  env?: Environment;
  /** Default: the system clock. */
  now?: () => Date;
}
