// A Storage on a Map, checked by the conformance suite. No method awaits, which is what makes each one atomic here.
// On a database, use a transaction or a compare-and-swap for that.
import { randomUUID } from "node:crypto";
import { MemError } from "@mem/core";
import { storageConformance } from "@mem/core/testing";

function refuse(code, subject) {
  throw new MemError(code, `${code.replace("_", " ")}: ${JSON.stringify(subject)}`);
}

function clean(path) {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  return /^\/|^[a-z]:\/|[\\\0]/i.test(path) || parts.includes("..") ? refuse("invalid_path", path) : parts.join("/");
}

function createMapStorage(files) {
  const fileName = (path) => clean(path) || refuse("invalid_path", path);
  const below = (folder) => [...files.keys()].filter((path) => folder === "" || path.startsWith(`${folder}/`)).sort();
  function checkFree(path) {
    const belowAFile = [...files.keys()].some((file) => path.startsWith(`${file}/`));
    if (belowAFile || below(path).length > 0) refuse("path_conflict", path);
  }
  const storage = {
    read: async (path, { offset } = {}) => files.get(fileName(path))?.bytes.slice(offset),
    list: async (prefix, { recursive } = {}) =>
      below(clean(prefix))
        .filter((path) => recursive || !path.includes("/", clean(prefix).length + 1))
        .map((path) => ({ path, ...files.get(path).entry })),
    async update(path, change) {
      const name = fileName(path);
      const next = change(files.get(name)?.bytes.slice());
      if (next === undefined) return void files.delete(name);
      checkFree(name);
      const entry = { stamp: randomUUID(), size: next.length, modifiedAt: new Date() };
      files.set(name, { bytes: new Uint8Array(next), entry });
    },
    async append(path, line) {
      if (/[\r\n]/.test(line)) refuse("invalid_line", line);
      const lineStart = (old) => (old.length > 0 && old.at(-1) !== 0x0a ? "\n" : "");
      await storage.update(path, (old = Buffer.of()) =>
        Buffer.concat([old, Buffer.from(`${lineStart(old)}${line}\n`)]),
      );
    },
    async move(source, destination) {
      const [from, to] = [fileName(source), fileName(destination)];
      if (to.startsWith(`${from}/`)) refuse("invalid_path", to);
      const moving = files.has(from) ? [from] : below(from);
      if (moving.length === 0) refuse("not_found", from);
      if (files.has(to) || below(to).length > 0) refuse("destination_exists", to);
      checkFree(to);
      for (const path of moving) files.set(to + path.slice(from.length), files.get(path));
      for (const path of moving) files.delete(path);
    },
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
