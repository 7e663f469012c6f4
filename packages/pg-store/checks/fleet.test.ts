import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createMemoryStore } from "@mem/core";
import { createPgStorage } from "@mem/pg-store";
import { createReferenceTracker } from "@mem/refs";
import { expect, onTestFinished, test } from "vitest";
import { useServer } from "./server.js";

const server = useServer();

/** Runs 8 processes of 50 references each. `midway` is called once a quarter of their work is acknowledged. */
async function runFleet(midway = async (_outcomes) => {}) {
  const namespace = randomUUID();
  const storage = createPgStorage({ pool: server.pool(), namespace });
  const { slug } = await createMemoryStore({ storage }).create({ type: "learning", title: "Run migrations first" });
  // With this setting a plain commit is acknowledged before it is on disk.
  const url = `${server.url()}&options=${encodeURIComponent("-c synchronous_commit=off")}`;
  const outcomes = [];
  let interruption: Promise<void> | undefined;
  const exits = Array.from({ length: 8 }, (_, agent) => {
    const args = [join(import.meta.dirname, "cite.mjs"), url, namespace, slug, `agent-${agent}`];
    const child = spawn(process.execPath, args, { env: {}, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void child.kill());
    createInterface(child.stdout).on("line", (line) => {
      if (outcomes.push(JSON.parse(line)) === 200) interruption = midway(outcomes);
    });
    return once(child, "close");
  });
  expect((await Promise.all(exits)).map(([status]) => status)).toEqual(Array(8).fill(0));
  await interruption;
  return {
    errors: outcomes.filter(({ code }) => code),
    references: (await createReferenceTracker({ storage }).get(slug)).references,
    lines: new TextDecoder()
      .decode(await storage.read("log"))
      .trimEnd()
      .split("\n"),
  };
}

test("8 processes with 50 references each give exactly 400", async () => {
  const { errors, references, lines } = await runFleet();
  expect([errors, references, lines.length, new Set(lines).size]).toEqual([[], 400, 400, 400]);
});

test.each(["fast", "immediate"])(
  "a restart (%s) midway gives clear errors and loses nothing acknowledged",
  async (mode) => {
    const { errors, references, lines } = await runFleet(async (outcomes) => {
      await server.stop(mode);
      await expect.poll(() => outcomes.some(({ code }) => code), { timeout: 30_000 }).toBe(true);
      await server.start();
    });
    expect(errors.length).toBeGreaterThan(0);
    for (const { code, message, file } of errors) {
      expect([code, message, file]).toEqual([
        expect.stringMatching(/^(?:storage_unavailable|storage_unconfirmed)$/),
        expect.stringMatching(/PostgreSQL.*\(.+\)\./),
        undefined,
      ]);
    }
    // The agents repeat whatever failed, so only an unconfirmed write can count twice.
    const unconfirmed = (step) =>
      errors.filter((error) => error.step === step && error.code === "storage_unconfirmed").length;
    expect(references).toBeGreaterThanOrEqual(400);
    expect(references).toBeLessThanOrEqual(400 + unconfirmed("record"));
    expect(new Set(lines).size).toBe(400);
    expect(lines.length).toBeLessThanOrEqual(400 + unconfirmed("append"));
  },
);

test("an outage between listing and reading fails the load, and does not pass for bad files", async () => {
  const storage = createPgStorage({ pool: server.pool(), namespace: randomUUID() });
  await createMemoryStore({ storage }).create({ type: "idea", title: "Split the tests" });
  let stopping: Promise<void> | undefined;
  async function read(path) {
    stopping ??= server.stop("fast");
    await stopping;
    return storage.read(path);
  }
  const store = createMemoryStore({ storage: { ...storage, read } });
  await expect(store.list()).rejects.toMatchObject({ code: "storage_unavailable" });
  await server.start();
  expect(await store.list()).toMatchObject({ memories: [{ title: "Split the tests" }], diagnostics: [] });
});
