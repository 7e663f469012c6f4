import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { MemError } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";

const bytes = () => Buffer.from("new");

function setUp(links) {
  const folder = scratchFolder();
  writeFiles(folder, { "root-outside/secret": "secret", "root/real/file": "old", "root/.git/config": "git" });
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, "root", path));
  return { folder, storage: createFsStorage({ root: join(folder, "root") }) };
}

test.each([
  ["a folder outside", "../root-outside", "link/secret"],
  ["a new file in a folder outside", "../root-outside", "link/new/file"],
  ["a file outside", "../root-outside/secret", "link"],
  ["a missing file outside", "../root-outside/missing", "link"],
  ["the repository's own .git", ".git/config", "link"],
])("a link to %s is refused by every method", async (_, target, path) => {
  const { folder, storage } = setUp({ link: target });
  const calls = [
    () => storage.read(path),
    () => storage.list(path),
    () => storage.update(path, bytes),
    () => storage.update(path, () => undefined),
    () => storage.append(path, "x"),
    () => storage.move("real/file", path),
    () => storage.move(path, "taken"),
  ];
  for (const call of calls) {
    const error = await call().catch((caught) => caught);
    expect([error instanceof MemError, error?.code]).toEqual([true, "invalid_path"]);
  }
  expect(readdirSync(join(folder, "root-outside"))).toEqual(["secret"]);
  expect(readFileSync(join(folder, "root-outside/secret"), "utf8")).toBe("secret");
  expect((await storage.list("", { recursive: true })).map((entry) => entry.path)).toEqual(["real/file"]);
});

test("links inside the root are followed and marked, and loops end", async () => {
  const { storage } = setUp({ alias: "real", "real/up": "..", loop: "loop" });
  await storage.update("alias/file", bytes);
  expect(Buffer.from(await storage.read("real/file"))).toEqual(bytes());
  const listed = await storage.list("", { recursive: true });
  expect(listed.map(({ path, linked }) => [path, linked])).toEqual([
    ["alias/file", true],
    ["real/file", undefined],
  ]);
});

test("deleting or moving a link leaves its target alone", async () => {
  const { storage } = setUp({ one: "real/file", two: "real" });
  await storage.update("one", () => undefined);
  await storage.move("two", "three");
  expect((await storage.list("", { recursive: true })).map(({ path }) => path)).toEqual(["real/file", "three/file"]);
});

test("a link in place of the lock folder is refused", async () => {
  const { storage } = setUp({ ".mem-lock": "../root-outside" });
  await expect(storage.append("log", "x")).rejects.toThrow(/must be a folder/);
});

test("an update keeps the file's mode, and empty folders are no obstacle to a move", async () => {
  const { folder, storage } = setUp({});
  chmodSync(join(folder, "root/real/file"), 0o700);
  mkdirSync(join(folder, "root/empty/inner"), { recursive: true });
  await storage.update("real/file", bytes);
  await storage.move("real", "empty");
  expect(statSync(join(folder, "root/empty/file")).mode & 0o777).toBe(0o700);
});
