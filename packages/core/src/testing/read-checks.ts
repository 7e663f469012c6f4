import assert from "node:assert/strict";
import { crc32 } from "../hash.js";
import type { FastStorage } from "../storage/on-disk.js";
import type { StorageEntry } from "../storage/storage.js";
import { bytesOf, type Check, pathsIn, read, rejectsWith, textOf, write } from "./case.js";

export const readChecks: Record<string, Check> = {
  "read gives undefined for a missing file, a folder and a path below a file": async (storage) => {
    await write(storage, { "a/b": "x" });
    for (const path of ["missing", "a", "a/b/c"]) assert.equal(await storage.read(path), undefined);
  },

  "read gives back every byte value, and tells an empty file from none": async (storage) => {
    const all = Uint8Array.from({ length: 256 }, (_, i) => i);
    await storage.update("all", () => all);
    await write(storage, { empty: "" });
    assert.deepEqual([...((await storage.read("all")) ?? [])], [...all]);
    assert.equal((await storage.read("empty"))?.length, 0);
  },

  "read starts at a byte offset, and is empty past the end": async (storage) => {
    await write(storage, { log: "é1\n" });
    await storage.append("log", "2");
    const from = async (offset: number): Promise<string | undefined> => textOf(await storage.read("log", { offset }));
    assert.deepEqual([await from(2), await from(4), await from(6), await from(99)], ["1\n2\n", "2\n", "", ""]);
  },

  "stored bytes are not shared with the caller": async (storage) => {
    const given = bytesOf("abc");
    await storage.update("file", () => given);
    given.fill(0);
    (await storage.read("file"))?.fill(0);
    assert.equal(await read(storage, "file"), "abc");
  },

  "list gives a folder's own files, or all below it, in path order": async (storage) => {
    await write(storage, { "a/z": "", "a/B": "", "a/b-1": "", "a/sub/c": "", "ab/d": "", top: "" });
    assert.deepEqual(await pathsIn(storage, "a", false), ["a/B", "a/b-1", "a/z"]);
    assert.deepEqual(await pathsIn(storage, "a/"), ["a/B", "a/b-1", "a/sub/c", "a/z"]);
    assert.deepEqual(
      (await storage.list("")).map(({ path }) => path),
      ["top"],
    );
    assert.deepEqual([await pathsIn(storage, "missing"), await pathsIn(storage, "top")], [[], []]);
  },

  "list gives the size in bytes and the time of the write": async (storage) => {
    await write(storage, { file: "é" });
    const [entry] = await storage.list("");
    assert.equal(entry?.size, 2);
    assert.ok(Math.abs(entry.modifiedAt.getTime() - Date.now()) < 10 * 60_000);
  },

  "the stamp changes with every change of content, and not on reading": async (storage) => {
    const stamp = async (): Promise<string | undefined> => (await storage.list(""))[0]?.stamp;
    const stamps = new Set<string | undefined>();
    for (let digit = 0; digit < 10; digit++) {
      await write(storage, { file: String(digit) });
      stamps.add(await stamp());
    }
    await storage.append("file", "more");
    stamps.add(await stamp());
    await storage.read("file");
    stamps.add(await stamp());
    assert.equal(stamps.size, 11);
  },

  "names are taken literally": async (storage) => {
    const names = ["%/a", "_/a", "a b/메모 é.md", "it's/[x].md", "x/.hidden"];
    await write(storage, Object.fromEntries(names.map((name) => [name, name])));
    for (const name of names) {
      assert.equal(await read(storage, name), name);
      assert.deepEqual(await pathsIn(storage, name.split("/")[0]), [name]);
    }
  },

  "readMany, if there is one, agrees with read and list": async (storage) => {
    if (!storage.readMany) return;
    await write(storage, { "a/z": "1", "a/B": "é", "a/sub/c": "", "ab/d": "2", "%/it's": "3" });
    await storage.append("a/z", "more");
    const files = ["ab/d", "missing", "a", "./a//z", "a/sub/c", "%/it's", "a/B", "ab/d"];
    const folders = ["a/", "missing", "", "a/z", "%", "a/sub"];
    const texts: (string | undefined)[] = [];
    const listings: StorageEntry[][] = [];
    for (const path of files) texts.push(await read(storage, path));
    for (const folder of folders) listings.push(await storage.list(folder, { recursive: true }));
    const found = await storage.readMany({ files, folders });
    assert.deepEqual([found.files.length, found.folders.length], [files.length, folders.length]);
    for (const [i, path] of files.entries()) assert.equal(textOf(found.files[i]), texts[i], `wrong bytes for ${path}`);
    for (const [i, path] of folders.entries())
      assert.deepEqual(found.folders[i], listings[i], `wrong listing of ${path}`);
    found.files[0]?.fill(0);
    assert.equal(await read(storage, "ab/d"), "2");
    assert.deepEqual(await storage.readMany({ files: [], folders: [] }), { files: [], folders: [] });
    await rejectsWith("invalid_path", async () => storage.readMany?.({ files: ["../x"], folders: [] }));
    await rejectsWith("invalid_path", async () => storage.readMany?.({ files: [], folders: ["../x"] }));
  },

  "exists and fingerprint, if there are any, follow every change": async (storage: FastStorage) => {
    if (!storage.fingerprint || !storage.exists) return;
    const seen = new Set<string | undefined>();
    const changes = [
      () => write(storage, { "a/b": "1" }),
      () => write(storage, { "a/b": "2" }),
      () => write(storage, { "a/sub/c": "1" }),
      () => storage.append("a/sub/c", "more"),
      () => storage.move("a/b", "a/d"),
      () => storage.update("a/d", () => undefined),
    ];
    assert.equal(storage.exists("a"), false);
    for (const change of changes) {
      await change();
      const print: string | undefined = storage.fingerprint("a", true);
      assert.equal(storage.fingerprint("a", true), print, "the fingerprint of a changed by itself");
      assert.ok(print === undefined || !seen.has(print), "the fingerprint of a missed a change");
      seen.add(print);
    }
    assert.deepEqual(
      ["a", "a/sub/c", "a/d"].map((path) => storage.exists?.(path)),
      [true, true, false],
    );
    await rejectsWith("invalid_path", async () => storage.exists?.("../x"));
    await rejectsWith("invalid_path", async () => storage.fingerprint?.("../x", false));
  },

  "crcOfStart, if there is one, sums just the bytes asked for": async (storage: FastStorage) => {
    if (!storage.crcOfStart) return;
    const text = "0123456789".repeat(20_000);
    await write(storage, { log: text });
    for (const length of [1, 70_000, text.length])
      assert.equal(storage.crcOfStart("log", length), crc32(new TextEncoder().encode(text.slice(0, length))));
    assert.deepEqual(
      [storage.crcOfStart("log", text.length + 1), storage.crcOfStart("none", 1)],
      [undefined, undefined],
    );
    await rejectsWith("invalid_path", async () => storage.crcOfStart?.("../x", 1));
  },

  "overwrite, if there is one, replaces a file and leaves no other": async (storage: FastStorage) => {
    if (!storage.overwrite) return;
    for (const text of ["first", "2"]) {
      storage.overwrite("a/b/c", new TextEncoder().encode(text));
      assert.equal(await read(storage, "a/b/c"), text);
    }
    assert.deepEqual(
      (await storage.list("", { recursive: true })).map(({ path }) => path),
      ["a/b/c"],
    );
    await rejectsWith("invalid_path", async () => storage.overwrite?.("../x", new Uint8Array()));
  },

  "every method refuses a path that could leave the root": async (storage) => {
    await write(storage, { file: "x" });
    for (const path of ["../x", "a/../../x", "/x", "C:/x", "a\\..\\x", "a\0b"]) {
      await rejectsWith("invalid_path", () => storage.read(path));
      await rejectsWith("invalid_path", () => storage.list(path));
      await rejectsWith("invalid_path", () => storage.update(path, () => bytesOf("x")));
      await rejectsWith("invalid_path", () => storage.append(path, "x"));
      await rejectsWith("invalid_path", () => storage.move("file", path));
      await rejectsWith("invalid_path", () => storage.move(path, "other"));
    }
    assert.deepEqual(await pathsIn(storage), ["file"]);
  },
};
