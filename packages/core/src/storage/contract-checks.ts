import { MemError } from "../errors.js";
import { isInside, normalizePath } from "./paths.js";

export const LINE_FEED = 0x0a;

/** The bytes that `append` adds, given the file's last byte. Throws `invalid_line` for a line break. */
export function appendedBytes(line: string, lastByte: number | undefined): Uint8Array {
  if (/[\r\n]/.test(line)) {
    throw new MemError("invalid_line", "append takes one line. Remove or escape the line breaks in it.");
  }
  const tornTail = lastByte !== undefined && lastByte !== LINE_FEED;
  return new TextEncoder().encode(`${tornTail ? "\n" : ""}${line}\n`);
}

/** The offset of a `read`, which defaults to 0. Throws `invalid_argument` unless it is a whole number from 0. */
export function checkedOffset(offset = 0): number {
  if (Number.isSafeInteger(offset) && offset >= 0) return offset;
  throw new MemError("invalid_argument", `The offset must be a whole number of bytes from 0, not ${offset}.`);
}

/** Both paths of a `move`, normalised. Throws `invalid_path` when a folder would move into itself. */
export function normalizeMove(from: string, to: string): [from: string, to: string] {
  const [source, destination] = [normalizePath(from), normalizePath(to)];
  if (isInside(source, destination)) {
    throw new MemError("invalid_path", `Cannot move ${source} into itself. Choose a destination outside it.`);
  }
  return [source, destination];
}

/** The `not_found` error of a `move` whose source is missing. */
export function missingSourceError(path: string): MemError {
  return new MemError("not_found", `Cannot move ${path}: it does not exist.`, { file: path });
}

/** The `destination_exists` error of a `move` whose destination is taken. */
export function destinationExistsError(path: string): MemError {
  return new MemError("destination_exists", `${path} already exists. Move it away or choose another name.`, {
    file: path,
  });
}

/** The `path_conflict` error of a write to a folder, or to a path below a file. */
export function pathConflictError(path: string, cause?: unknown): MemError {
  const message = `Cannot write ${path}: it is a folder, or one of its parents is a file. Move that away first.`;
  return new MemError("path_conflict", message, { file: path, cause });
}
