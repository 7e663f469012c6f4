import assert from "node:assert/strict";
import { bytesOf, type Check, pathsIn, read, rejectsWith, textOf, write } from "./case.js";

export const writeChecks: Record<string, Check> = {
  "update creates, changes and deletes": async (storage, open) => {
    const extend = (current: Uint8Array | undefined): Uint8Array => bytesOf(`${textOf(current) ?? "new"}+`);
    await storage.update("a/b/c", extend);
    await storage.update("./a//b/c", extend);
    assert.equal(await read(await open(), "a/b/c"), "new++");
    await storage.update("a/b/c", () => undefined);
    await storage.update("never/there", () => undefined);
    assert.deepEqual(await pathsIn(storage), []);
  },

  "a folder goes with its last file": async (storage) => {
    await write(storage, { "a/b/c": "x" });
    await storage.update("a/b/c", () => undefined);
    await write(storage, { a: "now a file" });
    assert.deepEqual(await pathsIn(storage), ["a"]);
  },

  "when the change throws, its error comes back and nothing is written": async (storage) => {
    await write(storage, { file: "old" });
    const failing = (current: Uint8Array | undefined): never => {
      current?.fill(0);
      throw new Error("refused");
    };
    await assert.rejects(storage.update("file", failing), /refused/);
    assert.equal(await read(storage, "file"), "old");
    await write(storage, { file: "new" });
    assert.equal(await read(storage, "file"), "new");
  },

  "a path cannot be both a file and a folder": async (storage) => {
    await write(storage, { "folder/file": "x", other: "y" });
    await rejectsWith("path_conflict", () => storage.update("folder", () => bytesOf("x")));
    await rejectsWith("path_conflict", () => storage.update("folder/file/below", () => bytesOf("x")));
    await rejectsWith("path_conflict", () => storage.append("folder", "x"));
    await rejectsWith("path_conflict", () => storage.move("other", "folder/file/below"));
    assert.deepEqual(await pathsIn(storage), ["folder/file", "other"]);
  },

  "append makes the file and adds whole lines, which update then sees": async (storage) => {
    for (const line of ["one", "", "둘"]) await storage.append("logs/a", line);
    await storage.update("logs/a", (current) => bytesOf(`${textOf(current)}end\n`));
    assert.equal(await read(storage, "logs/a"), "one\n\n둘\nend\n");
  },

  "append starts a new line after a torn tail": async (storage) => {
    await write(storage, { log: "whole\ntor" });
    await storage.append("log", "next");
    assert.equal(await read(storage, "log"), "whole\ntor\nnext\n");
  },

  "append refuses a line break": async (storage) => {
    await rejectsWith("invalid_line", () => storage.append("log", "a\nb"));
    assert.equal(await storage.read("log"), undefined);
  },

  "move takes a file, or a folder with all below it": async (storage) => {
    await write(storage, { file: "1", "a/x": "2", "a/sub/y": "3", "ab/z": "4" });
    await storage.append("a/log", "5");
    await storage.move("file", "new/place");
    await storage.move("a", "deep/b");
    assert.deepEqual(await pathsIn(storage), ["ab/z", "deep/b/log", "deep/b/sub/y", "deep/b/x", "new/place"]);
    assert.deepEqual([await read(storage, "new/place"), await read(storage, "deep/b/log")], ["1", "5\n"]);
  },

  "move refuses a missing source, an existing destination and a move into itself": async (storage) => {
    await write(storage, { one: "1", two: "2", "a/x": "3", "b/y": "4" });
    await rejectsWith("not_found", () => storage.move("missing", "new"));
    for (const [from, to] of [
      ["one", "two"],
      ["one", "a"],
      ["a", "b"],
      ["a", "one"],
      ["one", "one"],
    ] as const) {
      await rejectsWith("destination_exists", () => storage.move(from, to));
    }
    await rejectsWith("invalid_path", () => storage.move("a", "a/inner"));
    assert.deepEqual(await pathsIn(storage), ["a/x", "b/y", "one", "two"]);
  },
};
