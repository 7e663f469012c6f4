import type { RunResult } from "@mem/core";
import type { Environment } from "../../machine.js";

/** How to start an agent for one answer. */
interface Launch {
  args: string[];
  env?: Record<string, string>;
  /** Written to the temporary folder first, by their paths in it. */
  files?: Record<string, string>;
  /** Links to make beside those files, with their targets. */
  links?: Record<string, string>;
}

/** What mem knows about one coding agent's headless mode. */
export interface Agent {
  name: string;
  /** Finishes the sentence "… is not logged in." */
  login: string;
  /** `systemFile` holds the system prompt. `run` starts the agent in the same folder, and rejects if that fails. */
  prepare(setting: {
    env: Environment;
    systemFile: string;
    run(args: string[]): Promise<string>;
  }): Launch | Promise<Launch>;
  /** The answer, or the agent's own words for why there is none. */
  read(result: RunResult): { reply?: string; error?: string };
}
