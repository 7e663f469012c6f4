// A Storage on a Map, checked by the conformance suite. No method awaits, which is what makes each one atomic here.
// On a database, use a transaction or a compare-and-swap for that.
import { randomUUID } from "node:crypto";
import {
  appendedBytes,
  checkedOffset,
  compareText,
  destinationExistsError,
  folderOf,
  isInside,
  missingSourceError,
  normalizeFolder,
  normalizeMove,
  normalizePath,
  parentsOf,
  pathConflictError,
} from "@mem/core/adapter";
import { storageConformance } from "@mem/core/testing";

function createMapStorage(files) {
  const below = (folder) => [...files.keys()].filter((path) => isInside(folder, path)).sort(compareText);
  function checkFree(path) {
    if (below(path).length > 0 || parentsOf(path).some((parent) => files.has(parent))) throw pathConflictError(path);
  }
  const storage = {
    read: async (path, { offset } = {}) => files.get(normalizePath(path))?.bytes.slice(checkedOffset(offset)),
    list: async (prefix, { recursive } = {}) =>
      below(normalizeFolder(prefix))
        .filter((path) => recursive || folderOf(path) === normalizeFolder(prefix))
        .map((path) => ({ path, ...files.get(path).entry })),
    async update(path, change) {
      const name = normalizePath(path);
      const next = change(files.get(name)?.bytes.slice());
      if (next === undefined) return void files.delete(name);
      checkFree(name);
      const entry = { stamp: randomUUID(), size: next.length, modifiedAt: new Date() };
      files.set(name, { bytes: new Uint8Array(next), entry });
    },
    append: (path, line) =>
      storage.update(path, (old = Buffer.of()) => Buffer.concat([old, appendedBytes(line, old.at(-1))])),
    async move(source, destination) {
      const [from, to] = normalizeMove(source, destination);
      const moving = files.has(from) ? [from] : below(from);
      if (moving.length === 0) throw missingSourceError(from);
      if (files.has(to) || below(to).length > 0) throw destinationExistsError(to);
      checkFree(to);
      for (const path of moving) files.set(to + path.slice(from.length), files.get(path));
      for (const path of moving) files.delete(path);
    },
    // Optional. On a database, make this one query.
    readMany: async (asked) => ({
      files: await Promise.all(asked.files.map((path) => storage.read(path))),
      folders: await Promise.all(asked.folders.map((path) => storage.list(path, { recursive: true }))),
    }),
  };
  return storage;
}

// With a test runner: for (const { name, run } of cases) test(name, run);
const cases = storageConformance(() => {
  const files = new Map();
  return { open: () => createMapStorage(files) };
});
for (const { name, run } of cases) {
  await run();
  console.log(`ok  ${name}`);
}
