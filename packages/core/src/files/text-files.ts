import type { Storage } from "../storage/storage.js";
import { checkSize, decodeText, encodeText } from "./encoding.js";

/** The file's text with `\n` line ends and no byte order mark, or `undefined` when it is missing. */
export async function readText(storage: Storage, path: string): Promise<string | undefined> {
  const bytes = await storage.read(path);
  return bytes && decodeText(bytes, path).text;
}

/** `Storage.update` on normalised text. The file keeps its encoding and line ends. */
export function updateText(
  storage: Storage,
  path: string,
  change: (current: string | undefined) => string | undefined,
): Promise<void> {
  return storage.update(path, (bytes) => {
    const current = bytes && decodeText(bytes, path);
    const next = change(current?.text);
    if (next === current?.text) return bytes;
    if (next === undefined) return undefined;
    // A NUL would make the file read as binary.
    const encoded = encodeText(next.replaceAll("\0", "\uFFFD"), current?.style);
    checkSize(encoded.length, path);
    return encoded;
  });
}
