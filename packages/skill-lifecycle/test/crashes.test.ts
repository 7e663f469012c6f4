import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createInMemoryStorage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";
import { PROCEDURE, withDraft, workspace } from "./support.js";

const WORKER = fileURLToPath(new URL("worker.mjs", import.meta.url));
const NAME = "release-notes";
const WORDINGS = [
  "Draft the release notes",
  "Write release notes",
  "Prepared the release notes",
  "Generate release notes",
];
const WHOLE = [
  ...[".agents", ".claude"].flatMap((host) =>
    [".mem-published.json", "SKILL.md", "notes/a.md"].map((file) => `${host}/skills/${NAME}/${file}`),
  ),
  ...["SKILL.md", "meta.json", "notes/a.md", "promotion.json"].map((file) => `skills/auto/${NAME}/${file}`),
];

const onDisk = (root) => createFsStorage({ root, durable: false });

async function almostPromoted(storage) {
  const made = await withDraft({}, storage);
  await made.write(`skills/auto-draft/${NAME}/notes/a.md`, "Extra");
  for (let i = 0; i < 2; i++) await made.skills.invoke(NAME);
  return made;
}

/** Runs `before` ahead of every call. */
function intercepted(storage, before) {
  const wrap =
    (method) =>
    async (...args) => {
      await before(method);
      return storage[method](...args);
    };
  return Object.fromEntries(["read", "list", "update", "append", "move"].map((method) => [method, wrap(method)]));
}

test("a process killed at each step of a promotion leaves one whole skill after the next run", async () => {
  // The first write is the count that makes the promotion due.
  let step = 2;
  for (; ; step++) {
    const root = scratchFolder();
    const { change, paths, read, skills } = await almostPromoted(onDisk(root));
    const text = await read(`skills/auto-draft/${NAME}/SKILL.md`);
    const { signal, status } = spawnSync(process.execPath, [WORKER, root, `${step}`, `invoke:${NAME}`], { env: {} });
    expect(await skills.list()).toMatchObject({ skills: [{ name: NAME, invocationCount: 3 }], diagnostics: [] });
    // Any command that writes finishes the job.
    await (step % 2 === 0 ? change() : skills.invoke(NAME));
    expect(await paths(), `step ${step}`).toEqual(WHOLE);
    expect([await read(WHOLE[1]), await read(WHOLE[6]), await read(WHOLE[8])]).toEqual([text, text, "Extra"]);
    if (status === 0) break;
    expect(signal).toBe("SIGKILL");
  }
  expect(step).toBeGreaterThan(15);
});

test.each([
  ["extraction", ({ complete }) => complete("Export sales", { runId: "r", name: "sales" })],
  ["describing", ({ change }) => change("describe", NAME, { procedure: { steps: ["New."] } })],
  ["demotion", ({ change }) => change("demote", NAME)],
])("a write error at each step of %s is mended by running it again", async (_, job) => {
  const outcomes = new Set();
  let failAt = 1;
  for (let failed = true; failed; failAt++) {
    const storage = createInMemoryStorage();
    const healthy = await almostPromoted(storage);
    await healthy.skills.invoke(NAME);
    let writes = 0;
    const full = intercepted(storage, (method) => {
      if ((method === "update" || method === "move") && ++writes >= failAt) throw new Error("The disk is full.");
    });
    await job(workspace({}, full)).catch(() => {});
    failed = writes >= failAt;
    await job(healthy);
    await healthy.change();
    outcomes.add(JSON.stringify([await healthy.skills.list(), await healthy.paths()]));
  }
  expect(failAt).toBeGreaterThan(4);
  expect([...outcomes]).toHaveLength(1);
});

test("parallel processes make one skill and lose no count", async () => {
  const root = scratchFolder();
  const run = (summary) =>
    promisify(execFile)(process.execPath, [WORKER, root, "0", ...Array(5).fill(summary)], { env: {} });
  await Promise.all([...WORDINGS, ...WORDINGS].map(run));
  expect(await workspace({}, onDisk(root)).skills.list()).toMatchObject({
    skills: [{ stage: "promoted", invocationCount: 39 }],
    diagnostics: [],
  });
});

test("no interleaving of completions and upkeep loses a count or leaves a second copy", async () => {
  for (let seed = 1; seed <= Number(process.env.INTERLEAVINGS ?? 60); seed++) {
    let state = seed;
    const storage = intercepted(createInMemoryStorage(), async () => {
      state = (state * 48271) % 2147483647;
      // Mostly short pauses, and now and then one that lets the others finish whole steps.
      for (let turn = state % (state % 11 === 0 ? 3000 : 20); turn > 0; turn--) await null;
    });
    const { complete, change, skills, paths } = workspace({}, storage);
    await Promise.all([
      ...[...WORDINGS, ...WORDINGS].map((summary) => complete(summary, { procedure: PROCEDURE })),
      change(),
      change(),
    ]);
    expect(await skills.list(), `seed ${seed}`).toMatchObject({
      skills: [{ stage: "promoted", invocationCount: 7 }],
      diagnostics: [],
    });
    expect(await paths(), `seed ${seed}`).toHaveLength(7);
  }
});
