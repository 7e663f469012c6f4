import type { Storage } from "@mem/core";
import { isRecord, shortHash } from "@mem/core/internal";

const VERSION = 1;

export const PROJECTS_FOLDER = "hooks/projects";

/** A project's folder in the user's state. Its worktrees share it. */
export function projectFolder(mainRoot: string): string {
  return `${PROJECTS_FOLDER}/${shortHash(mainRoot)}`;
}

/** A state file that is missing, damaged or from another version reads as empty. */
export async function readState<T>(state: Storage, path: string): Promise<Partial<T>> {
  return decode<T>(await state.read(path));
}

/** Edits a state file atomically across processes. `edit` may run again, and its last result is returned. */
export async function updateState<T, Result = void>(
  state: Storage,
  path: string,
  edit: (value: Partial<T>) => Result,
): Promise<Result> {
  let result: Result | undefined;
  await state.update(path, (bytes) => {
    let value = decode<T>(bytes);
    try {
      result = edit(value);
    } catch {
      // Valid JSON of the wrong shape is damage too.
      value = {};
      result = edit(value);
    }
    return new TextEncoder().encode(`${JSON.stringify({ version: VERSION, ...value })}\n`);
  });
  return result as Result;
}

function decode<T>(bytes: Uint8Array | undefined): Partial<T> {
  try {
    const value: unknown = bytes && JSON.parse(new TextDecoder().decode(bytes));
    return isRecord(value) && value.version === VERSION ? (value as Partial<T>) : {};
  } catch {
    return {};
  }
}

export function sessionsFolder(mainRoot: string): string {
  return `${projectFolder(mainRoot)}/sessions`;
}
