import type { Storage } from "@mem/core";
import { MemError, maskSecrets, messageOf } from "@mem/core/internal";
import { readState, updateState } from "./state-files.js";

/** Something that went wrong in a hook, which carried on regardless. */
export interface HookFault {
  code: string;
  message: string;
}

/** A fault as it is kept for `mem doctor`. */
export interface KeptFault extends HookFault {
  mainRoot: string;
  count: number;
  /** Milliseconds since 1970. */
  lastAt: number;
}

const FILE = "hooks/faults.json";
const MOST_FAULTS = 50;
const LONGEST_MESSAGE = 500;

export function toFault(error: unknown): HookFault {
  const message = maskSecrets(messageOf(error)).slice(0, LONGEST_MESSAGE);
  return { code: MemError.is(error) ? error.code : "unexpected", message };
}

/** A fault that repeats is counted, not listed again. Never rejects. */
export async function keepFaults(
  state: Storage,
  mainRoot: string,
  faults: readonly HookFault[],
  now: Date,
): Promise<void> {
  if (faults.length === 0) return;
  await updateState<{ faults: KeptFault[] }>(state, FILE, (file) => {
    for (const fault of faults) {
      const earlier = file.faults?.find((kept) => kept.mainRoot === mainRoot && kept.message === fault.message);
      const others = (file.faults ?? []).filter((kept) => kept !== earlier);
      file.faults = [...others, { ...fault, mainRoot, count: (earlier?.count ?? 0) + 1, lastAt: +now }].slice(
        -MOST_FAULTS,
      );
    }
  }).catch(() => {});
}

export async function readFaults({ state, mainRoot }: { state: Storage; mainRoot: string }): Promise<KeptFault[]> {
  const { faults } = await readState<{ faults: KeptFault[] }>(state, FILE);
  return Array.isArray(faults) ? faults.filter((fault) => fault?.mainRoot === mainRoot) : [];
}

export async function clearFaults({ state, mainRoot }: { state: Storage; mainRoot: string }): Promise<void> {
  await updateState<{ faults: KeptFault[] }>(state, FILE, (file) => {
    file.faults = file.faults?.filter((fault) => fault.mainRoot !== mainRoot);
  });
}
