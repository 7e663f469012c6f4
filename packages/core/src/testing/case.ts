import assert from "node:assert/strict";
import { MemError } from "../errors.js";
import type { Storage } from "../storage/storage.js";

/** One check. `open` gives a further handle on the same data. */
export type Check = (storage: Storage, open: () => Promise<Storage>) => Promise<void>;

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
export const textOf = (bytes: Uint8Array | undefined): string | undefined => bytes && new TextDecoder().decode(bytes);

export async function write(storage: Storage, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) await storage.update(path, () => bytesOf(text));
}

export async function read(storage: Storage, path: string): Promise<string | undefined> {
  return textOf(await storage.read(path));
}

export async function pathsIn(storage: Storage, prefix = "", recursive = true): Promise<string[]> {
  return (await storage.list(prefix, { recursive })).map(({ path }) => path);
}

export function rejectsWith(code: string, action: () => Promise<unknown>): Promise<void> {
  return assert.rejects(action, (error) => MemError.is(error, code), `expected a MemError with the code ${code}`);
}
