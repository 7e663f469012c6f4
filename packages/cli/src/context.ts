import { join } from "node:path";
import { type Config, createConfig, loadConfig, MemError } from "@mem/core";
import { CONFIG_PATH } from "@mem/core/internal";
import { assertMemoriesEnabled } from "@mem/core/internal/formats";
import { createMem, type Mem } from "@mem/sdk";
import { type Machine, openMachine, openOnPostgres } from "@mem/sdk/internal";

/** The project and the machine, as a command or an MCP tool sees them. */
export interface Context extends Machine {
  mem: Mem;
  /** Whether there is a person at a terminal to ask. */
  interactive: boolean;
  /** The project's config, or the defaults when it has none. */
  config(): Promise<Config>;
  /** `mem`, for the memory commands, which refuse to run without a config that enables them. */
  memories(): Promise<Mem>;
}

export async function createContext({
  cwd,
  env,
  interactive,
  postgres = env.MEM_POSTGRES_URL || undefined,
}: {
  cwd: string;
  env: Machine["env"];
  interactive: boolean;
  /** The address of the store that holds mem's files. Default: `MEM_POSTGRES_URL`, else the project's folder. */
  postgres?: string | undefined;
}): Promise<Context> {
  const { machine, mem } =
    postgres === undefined
      ? { machine: openMachine(cwd, env), mem: createMem({ dir: cwd, env }) }
      : await openOnPostgres(postgres, cwd, env);
  return {
    ...machine,
    mem,
    interactive,
    config: async () => (await loadConfig(machine.storage)) ?? createConfig(),

    async memories() {
      // A store that the SDK filled has no config, and naming it already says that memories are wanted.
      const config = (await loadConfig(machine.storage)) ?? (postgres === undefined ? undefined : createConfig());
      if (!config) {
        const message = `There is no config at ${join(machine.project.root, CONFIG_PATH)}. Run \`mem init\` to make one.`;
        throw new MemError("config_missing", message);
      }
      assertMemoriesEnabled(config);
      return mem;
    },
  };
}
