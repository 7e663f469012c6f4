import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { loadTriggers } from "@mem/triggers";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";
import { fileOf } from "./support.js";

const RULE = fileOf("events: Stop");
const store = (dir: string, ...names: string[]) =>
  Object.fromEntries([[`${dir}/.synapsys.json`, ""], ...names.map((name) => [`${dir}/${name}.md`, RULE])]);

async function load(files, places = {}, prepare = (_top: string) => {}) {
  const top = scratchFolder();
  writeFiles(top, files);
  prepare(top);
  const before = readdirSync(top, { recursive: true });
  const given = Object.entries({ cwd: "work/trees/shop", home: "home", ...places }).map(([key, path]) => [
    key,
    join(top, path),
  ]);
  const loaded = await loadTriggers({ open: createFsStorage, ...Object.fromEntries(given) });
  expect(readdirSync(top, { recursive: true })).toEqual(before);
  return { ...loaded, top, found: loaded.memories.map(({ store, name }) => `${store}:${name}`) };
}

test.each([".workflow", ".claude"])("all four kinds load from %s, in order", async (parent) => {
  const { found, diagnostics } = await load({
    ...store(`home/${parent}/synapsys-shared`, "a"),
    ...store(`home/${parent}/synapsys/shop`, "a"),
    ...store(`home/${parent}/synapsys/other`, "elsewhere"),
    ...store(`work/${parent}/synapsys`, "farther"),
    ...store(`work/trees/${parent}/synapsys`, "b"),
    ...store(`work/trees/shop/${parent}/synapsys`, "c", "INDEX", "README", "sub/deep"),
  });
  expect(found).toEqual(["local:c", "worktree:b", "global:a", "shared:a"]);
  expect(diagnostics).toEqual([]);
});

test("a store in both locations is read from both, and the new file wins", async () => {
  const { memories, top } = await load({
    ...store("work/trees/shop/.claude/synapsys", "both", "old"),
    ...store("work/trees/shop/.workflow/synapsys", "both"),
  });
  const expected = [".workflow/synapsys/both.md", ".claude/synapsys/old.md"];
  expect(memories.map(({ path }) => path)).toEqual(expected.map((path) => join(top, "work/trees/shop", path)));
});

test("from a subfolder of a worktree, the project's store is local and the global one is the main checkout's", async () => {
  const files = { ...store("work/fix/.workflow/synapsys", "a"), ...store("home/.workflow/synapsys/shop", "b") };
  const { found } = await load(files, { cwd: "work/fix/src", root: "work/fix", mainRoot: "work/shop" });
  expect(found).toEqual(["local:a", "global:b"]);
});

test("a folder without the marker is no store", async () => {
  expect((await load({ "work/trees/shop/.workflow/synapsys/a.md": RULE })).stores).toEqual([]);
});

test("a bad file costs one diagnostic, UTF-16 is read, and a link out of the project is not followed", async () => {
  const dir = "work/trees/shop/.workflow/synapsys";
  const files = {
    ...store(dir, "good"),
    [`${dir}/binary.md`]: new Uint8Array([45, 45, 255, 254, 253]),
    [`${dir}/open.md`]: "---\nname: open\n",
    [`${dir}/wide é.md`]: Buffer.from(`\uFEFF${RULE}`, "utf16le"),
    "home/private.md": RULE,
  };
  const { found, diagnostics, top } = await load(files, {}, (root) =>
    symlinkSync(join(root, "home/private.md"), join(root, dir, "link.md")),
  );
  expect(found).toEqual(["local:good", "local:wide é"]);
  expect(diagnostics).toMatchObject([
    { file: join(top, dir, "binary.md"), code: "invalid_encoding" },
    { file: join(top, dir, "open.md"), code: "invalid_front_matter", line: 1 },
    { file: join(top, dir, "link.md"), code: "invalid_path" },
  ]);
});
