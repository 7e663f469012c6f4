import { createInMemoryStorage, MemError } from "@mem/core";
import { storageConformance } from "@mem/core/testing";
import { describe, expect, test } from "vitest";

describe("in-memory storage", () => {
  const cases = storageConformance(() => {
    const storage = createInMemoryStorage();
    return { open: () => storage };
  });
  for (const { name, run } of cases) test(name, run);
});

describe("the conformance suite", () => {
  async function failuresOf(spoil) {
    const failed = [];
    const cases = storageConformance(() => {
      const storage = createInMemoryStorage();
      return { open: () => ({ ...storage, ...spoil(storage) }) };
    });
    for (const { name, run } of cases) await run().catch(() => failed.push(name));
    return failed;
  }

  test("catches an update that is not atomic", async () => {
    const failed = await failuresOf((storage) => ({
      async update(path, change) {
        const next = change(await storage.read(path));
        await storage.update(path, () => next);
      },
    }));
    expect(failed).toContain("racing updates lose no increment");
  });

  test("catches a readMany that leaves out a missing file", async () => {
    const failed = await failuresOf((storage) => ({
      readMany: async ({ files, folders }) => ({
        files: (await Promise.all(files.map((path) => storage.read(path)))).filter(Boolean),
        folders: await Promise.all(folders.map((path) => storage.list(path, { recursive: true }))),
      }),
    }));
    expect(failed).toEqual(["readMany, if there is one, agrees with read and list"]);
  });

  test.each([
    ["a wrong result", "read gives undefined", { read: async () => new Uint8Array() }, /^After read\("missing"\): /],
    ["a missing error", "every method refuses", { append: async () => {} }, /^After append\("..\/x"\): .*invalid_path/],
    [
      "an error",
      "move takes",
      { move: () => Promise.reject(new Error("no")) },
      /^move\("file", "new\/place"\) failed: no/,
    ],
  ])("names the method and the path of %s", async (_, check, spoiled, message) => {
    const cases = storageConformance(() => ({ open: () => ({ ...createInMemoryStorage(), ...spoiled }) }));
    await expect(cases.find(({ name }) => name.startsWith(check)).run()).rejects.toThrow(message);
  });

  test("catches a stamp made from the size alone", async () => {
    const failed = await failuresOf((storage) => ({
      list: async (...args) => (await storage.list(...args)).map((entry) => ({ ...entry, stamp: String(entry.size) })),
    }));
    expect(failed).toEqual(["the stamp changes with every change of content, and not on reading"]);
  });
});

test("errors are recognised by code, and subclasses stay distinct", async () => {
  const error = await createInMemoryStorage()
    .read("../x")
    .catch((caught) => caught);
  class Narrower extends MemError {}
  expect([MemError.is(error, "invalid_path"), MemError.is(error, "other"), MemError.is(new Error("x"))]).toEqual([
    true,
    false,
    false,
  ]);
  expect([error instanceof MemError, error instanceof Narrower, new Narrower("a", "b") instanceof Narrower]).toEqual([
    true,
    false,
    true,
  ]);
});
