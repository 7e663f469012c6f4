import { MemError } from "../errors.js";
import { parseJson } from "../files/json.js";
import { readText } from "../files/text-files.js";
import type { Storage } from "../storage/storage.js";
import type { Config } from "./config.js";
import { CONFIG_PATH } from "./config-path.js";
import { createConfig, EXPECTED_STRUCTURE, parseConfig, salvageConfig } from "./parse-config.js";

/** Reads `.crux/crux-memories.json`: `undefined` when there is none, and `invalid_config` when it is malformed. */
export function loadConfig(storage: Storage): Promise<Config | undefined> {
  return readConfig(storage, false);
}

/** The config as hooks and the SDK read it: with memories on unless the file turns them off. */
export async function loadLibraryConfig(storage: Storage): Promise<Config> {
  return (await readConfig(storage, true)) ?? createConfig();
}

/** What can still be used of a config that `loadLibraryConfig` refused. */
export async function loadSalvagedConfig(storage: Storage): Promise<ReturnType<typeof salvageConfig>> {
  try {
    return salvageConfig(parseJson((await readText(storage, CONFIG_PATH)) ?? "", CONFIG_PATH));
  } catch {
    return undefined;
  }
}

async function readConfig(storage: Storage, memoriesByDefault: boolean): Promise<Config | undefined> {
  let json: unknown;
  try {
    const text = await readText(storage, CONFIG_PATH);
    if (text === undefined) return undefined;
    json = parseJson(text, CONFIG_PATH);
  } catch (cause) {
    if (!MemError.is(cause) || cause.code.startsWith("storage_")) throw cause;
    throw new MemError("invalid_config", `${cause.message} ${EXPECTED_STRUCTURE}`, {
      cause,
      file: CONFIG_PATH,
      line: cause.line,
    });
  }
  return parseConfig(json, CONFIG_PATH, memoriesByDefault);
}

export function assertMemoriesEnabled(config: Config): void {
  if (config.flags.enableMemories) return;
  const message = `Memories are disabled. Set flags.enableMemories to "true" in ${CONFIG_PATH}, or run \`mem init\`.`;
  throw new MemError("memories_disabled", message, { file: CONFIG_PATH });
}
