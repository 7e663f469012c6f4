import { spawnSync } from "node:child_process";
import { createInMemoryStorage } from "@mem/core";
import { createReferenceTracker } from "@mem/refs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";
import { daysAgo, memoryFile, trackerAt } from "./project.js";

/** The tracker after these sources cited the memory, one a day. */
async function cite(text: string, sources: number[], attributes = "*.refs.yml merge=union\n") {
  const storage = createInMemoryStorage();
  const files = { ...memoryFile("m"), ".gitattributes": attributes, ...(text && { [trackerAt("m")]: text }) };
  for (const [path, content] of Object.entries(files)) await storage.update(path, () => Buffer.from(content));
  let day = 0;
  const refs = createReferenceTracker({ storage, now: () => new Date(daysAgo(--day)) });
  for (const source of sources)
    await refs.record("m", { work: `w${source}`, context: source % 3 ? "" : `Use ${source}` });
  return { text: Buffer.from((await storage.read(trackerAt("m"))) ?? []).toString(), tracker: await refs.get("m") };
}

function union(folder: string, versions: { ours: string; base: string; theirs: string }) {
  writeFiles(folder, versions);
  const env = { PATH: process.env.PATH, HOME: folder };
  return spawnSync("git", ["merge-file", "--union", "-p", "ours", "base", "theirs"], {
    cwd: folder,
    env,
    encoding: "utf8",
  }).stdout;
}

test("git's union merge loses no reference, and the next one tidies the file", async () => {
  const folder = scratchFolder();
  const sources = (minLength: number, maxLength: number) => fc.array(fc.nat(15), { minLength, maxLength, size: "max" });
  await fc.assert(
    fc.asyncProperty(sources(0, 40), sources(1, 12), sources(1, 12), sources(1, 5), async (first, ...branches) => {
      const base = (await cite("", first)).text;
      let ours = base;
      for (const branch of branches) ours = union(folder, { base, ours, theirs: (await cite(base, branch)).text });
      const total = first.length + branches.flat().length;
      expect((await cite(ours, [])).tracker?.references).toBe(total);
      const { text, tracker } = await cite(ours, [0]);
      expect(text.match(/^references: \d+/gm)).toEqual([`references: ${total + 1}`]);
      expect(new Set(tracker?.recentReferences.map(({ id }) => id)).size).toBe(tracker?.recentReferences.length);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("branches whose writers left no marks are counted by their sources", async () => {
  const base = (await cite("", [1], "")).text;
  const [ours, theirs] = [(await cite(base, [2], "")).text, (await cite(base, [4], "")).text];
  expect((await cite(union(scratchFolder(), { base, ours, theirs }), [])).tracker).toMatchObject({
    references: 3,
    recentReferences: [{ id: "w1" }, { id: "w2" }, { id: "w4" }],
  });
});
