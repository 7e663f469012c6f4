/** Fetched on use, so that a bundle of the matcher alone needs no Node built-in. */
export function nodePath(): typeof import("node:path") {
  return process.getBuiltinModule("node:path");
}
