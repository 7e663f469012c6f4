import { randomUUID } from "node:crypto";
import { createMemoryStore } from "@mem/core";
import { createHookHandler } from "@mem/hooks";
import { createPgStorage } from "@mem/pg-store";
import { createMem } from "@mem/sdk";
import pg from "pg";
import { beforeAll, describe, expect, test } from "vitest";
import { useServer } from "./server.js";

const server = useServer();
const MOST_QUERIES = 15;

const bytesOf = (text) => new TextEncoder().encode(text);

/** Each memory has a tracker, and blocks a command of its own. */
async function fill(namespace, count) {
  const pool = new pg.Pool({ connectionString: server.url() });
  const storage = createPgStorage({ pool, namespace });
  const write = (path, text) => storage.update(path, () => bytesOf(text));
  await Promise.all(
    Array.from({ length: count }, async (_, i) => {
      const fields = `title: Never run tool${i}\nwhen: { runs: [tool${i}] }\nenforce: block`;
      await write(`memories/learning/tool${i}.memory.md`, `---\n${fields}\n---\n`);
      await write(`.crux/reference-tracking/tool${i}.refs.yml`, `references: ${i + 1}\n`);
    }),
  );
  await pool.end();
}

/** Opens the store as a new process does, and counts every call of `query`. */
async function countQueries(name, namespace, use) {
  const pool = server.pool();
  let queries = 0;
  pool.on("connect", (client) => {
    const query = client.query.bind(client);
    client.query = (...args) => {
      queries++;
      return query(...args);
    };
  });
  await use(createPgStorage({ pool, namespace }));
  console.log(`${name}: ${queries} queries`);
  return queries;
}

describe.each([20, 2000])("with %i memories", (count) => {
  const namespace = randomUUID();
  beforeAll(() => fill(namespace, count));
  const call = { name: "bash", input: { command: `tool${count - 1}` } };

  async function wholeTurn(mem) {
    const session = mem.session();
    const steps = [
      await session.start(),
      await session.prompt("Tidy up"),
      await session.beforeTool(call),
      await session.afterTool({ name: "bash", input: "ls", output: "a.txt" }),
      await session.endTurn({ replies: ["Done. [memory:Never run tool3]"] }),
    ];
    expect(steps.flatMap(({ faults }) => faults)).toEqual([]);
    expect([steps[2].block, steps[4].cited]).toMatchObject([expect.any(String), [{ slug: "tool3" }]]);
  }

  async function save(mem, program) {
    const saved = await mem.remember(`Run \`${program} --check\` before editing deploy.yml or config/app.json`);
    expect(saved.status).toBe("created");
  }

  test.each([
    ["a cold session", (storage) => wholeTurn(createMem({ storage }))],
    ["a tenant's cold session", (storage) => wholeTurn(createMem({ storage }).tenant("acme"))],
    ["a cold save", (storage) => save(createMem({ storage }), "lint")],
    [
      "a tenant's cold save",
      async (storage) =>
        expect((await createMem({ storage }).tenant("acme").remember("Invoices are in euros")).status).toBe("created"),
    ],
    ["a cold create", (storage) => createMemoryStore({ storage }).create({ type: "idea", title: "Split the tests" })],
    [
      "a cold handler",
      async (storage) => {
        const payload = { hook_event_name: "PreToolUse", session_id: "s", tool_name: "Bash", tool_input: call.input };
        expect(await createHookHandler({ storage }).handle(payload)).toMatchObject({ block: expect.any(String) });
      },
    ],
  ])("%s takes at most 15 queries", async (name, use) => {
    expect(await countQueries(`${name}, ${count} memories`, namespace, use)).toBeLessThanOrEqual(MOST_QUERIES);
  });

  test("the index has every tracker's count", async () => {
    const index = await createPgStorage({ pool: server.pool(), namespace }).read(".crux/memory-index.yml");
    expect(new TextDecoder().decode(index)).toContain(`references: ${count}\n`);
  });
});

test("a session sees a block that another process saves between two of its steps", async () => {
  const namespace = randomUUID();
  const open = () => createMem({ storage: createPgStorage({ pool: server.pool(), namespace }) });
  const session = open().session();
  const call = { name: "bash", input: "make clean" };
  expect((await session.beforeTool(call)).block).toBeUndefined();
  await open().remember("Never run `make clean`", { block: true });
  expect((await session.beforeTool(call)).block).toContain("make clean");
});

test("an update never rests on what this handle saw earlier", async () => {
  const namespace = randomUUID();
  const [ours, theirs] = [0, 1].map(() => createPgStorage({ pool: server.pool(), namespace }));
  const textOf = (bytes) => bytes && new TextDecoder().decode(bytes);
  const afterTheirWrite = async (change) => {
    await ours.update("file", () => bytesOf("old"));
    await theirs.update("file", () => bytesOf("new"));
    await ours.update("file", (bytes) => change(textOf(bytes)));
    return textOf(await theirs.read("file"));
  };
  const refuseOld = (text) => {
    if (text === "old") throw new Error("stale");
    return bytesOf("accepted");
  };
  expect(await afterTheirWrite((text) => bytesOf(`${text}+`))).toBe("new+");
  expect(await afterTheirWrite(() => bytesOf("old"))).toBe("old");
  expect(await afterTheirWrite(refuseOld)).toBe("accepted");
});

test("a wrapper made by spreading the storage still sees every read", async () => {
  const storage = createPgStorage({ pool: server.pool(), namespace: randomUUID() });
  for (const title of ["One", "Two"]) await createMemoryStore({ storage }).create({ type: "idea", title });
  const seen = [];
  const read = (path) => seen.push(path) && storage.read(path);
  await createMemoryStore({ storage: { ...storage, read } }).list();
  expect(seen).toEqual(["memories/idea/one.memory.md", "memories/idea/two.memory.md"]);
});

test("an outage before a batch read fails the load", async () => {
  const namespace = randomUUID();
  await fill(namespace, 3);
  const storage = createPgStorage({ pool: server.pool(), namespace });
  const readMany = (request) => server.stop("fast").then(() => storage.readMany(request));
  const listing = createMemoryStore({ storage: { ...storage, readMany } }).list();
  await expect(listing).rejects.toMatchObject({ code: "storage_unavailable" });
  await server.start();
});
