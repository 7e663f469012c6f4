// The main path through each library, written once for every adapter.
import { copyStorage, createInMemoryStorage, createMemoryStore, type Storage } from "@mem/core";
import { applyReview, extract, planReview } from "@mem/extract";
import { createHookHandler } from "@mem/hooks";
import { createRecall, createReferenceTracker, createUpkeep } from "@mem/refs";
import { createRouter } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { expect } from "vitest";

const on = (day: string) => () => new Date(`${day}T12:00:00Z`);
const write = (storage: Storage, path: string, text: string) =>
  storage.update(path, () => new TextEncoder().encode(text));
const pathsIn = async (storage: Storage, folder = "") =>
  (await storage.list(folder, { recursive: true })).map(({ path }) => path);

async function references(storage: Storage) {
  const store = createMemoryStore({ storage, now: on("2026-01-01") });
  const used = await store.create({ type: "idea", title: "Run migrations before the tests" });
  const unused = await store.create({ type: "learning", title: "The old logo is blue" });
  await store.update(used.slug, { strength: 4 });

  // Idle days count only from the first citation on, which shows that use was being recorded.
  await createReferenceTracker({ storage, now: on("2026-01-02") }).record(used.slug, { conversation: "a" });

  const now = on("2026-09-01");
  const { results } = await createRecall({ storage })("tests fail after a migration");
  expect(results.map(({ memory }) => memory.slug)).toEqual([used.slug]);
  const refs = createReferenceTracker({ storage, now });
  await Promise.all(["b", "c"].map((conversation) => refs.record(used.slug, { conversation })));
  expect(await refs.get(used.slug)).toMatchObject({ references: 3, lastReferenced: "2026-09-01" });

  const upkeep = createUpkeep({ storage, now });
  await upkeep.apply(await upkeep.plan());
  expect(await pathsIn(storage, "memories")).toEqual([
    `memories/archived/${unused.slug}.memory.md`,
    `memories/learning/${used.slug}.memory.md`,
  ]);
  expect((await upkeep.plan()).actions).toEqual([]);
}

async function routing(storage: Storage) {
  const skills = [
    { name: "deploy", description: "Deploy the service to production" },
    { name: "invoices", description: "Create and send invoices" },
  ];
  const [writer, reader] = [await createRouter({ storage, skills }), await createRouter({ storage, skills })];
  const best = async () => (await reader.route("chase the overdue Acme payment")).ranking[0];
  const before = await best();
  expect(before.skill).toBe("deploy");

  const run = { skill: "invoices", task: "chase an overdue payment", outcome: "success" } as const;
  const [first] = await Promise.all(Array.from({ length: 6 }, () => writer.log(run)));
  expect((await best()).skill).toBe("invoices");
  await writer.correct(first.id, { outcome: "failure" });
  expect(await reader.health()).toMatchObject({ overall: { success: 5, failure: 1 }, dead: ["deploy"] });
  await reader.saveProfiles(["invoices"]);
  expect(await pathsIn(storage, ".claude/memento/profiles")).toHaveLength(1);
  expect(reader.diagnostics).toEqual([]);
}

async function skills(storage: Storage) {
  const procedure = { description: "Draft release notes.", steps: ["List the merged pull requests."] };
  const actions = [];
  for (const runId of ["1", "2", "2", "3", "4"]) {
    const completion = {
      status: "success",
      toolCalls: 7,
      summary: "Draft the release notes",
      runId,
      procedure,
    } as const;
    actions.push((await createSkillLifecycle({ storage }).report(completion)).action);
  }
  expect(actions).toEqual(["extract", "reinvoke", "skip", "reinvoke", "promote"]);

  const lifecycle = createSkillLifecycle({ storage });
  const [{ name }] = await lifecycle.candidates();
  expect(await pathsIn(storage)).toEqual(
    expect.arrayContaining([`skills/auto/${name}/SKILL.md`, `.claude/skills/${name}/SKILL.md`]),
  );
  expect(await pathsIn(storage, "skills/auto-draft")).toEqual([]);
  await lifecycle.apply(await lifecycle.plan({ action: "demote", name }));
  expect(await lifecycle.list()).toMatchObject({ skills: [{ name, stage: "draft" }], diagnostics: [] });
  expect(await pathsIn(storage, ".claude/skills")).toEqual([]);
}

async function extraction(storage: Storage) {
  const store = createMemoryStore({ storage });
  await store.create({ type: "learning", title: "Use OFFSET for paging" });
  const text = `## Lessons learned

- Run migrations before seeding, because the seed script fails on missing tables.
- Never use OFFSET for paging, because deep pages scan every skipped row.
`;
  async function review() {
    const found = await extract({ storage, source: "search", files: [{ path: "review.md", text }] });
    const plan = await planReview({ storage, extraction: found, yolo: true });
    await applyReview({ storage, plan });
    return plan;
  }
  expect((await review()).questions).toHaveLength(1);
  await review();
  const { memories, diagnostics } = await store.list();
  expect(memories.map(({ title }) => title).sort()).toEqual([
    expect.stringMatching(/^Run migrations before seeding/),
    "Use OFFSET for paging",
  ]);
  expect(diagnostics).toEqual([]);
}

async function hooks(storage: Storage, state: Storage) {
  const rule = (enforce: string) =>
    `---\nname: no-force\ndescription: No force pushes\nevents: PreToolUse\ntrigger_pretool: Bash:push --force\ninject: full\nenforce: ${enforce}\n---\nOthers share this branch.\n`;
  await write(storage, ".workflow/synapsys/.synapsys.json", "{}");
  await write(storage, ".workflow/synapsys/no-force.md", rule("advise"));
  const fields = { events: ["UserPromptSubmit"], trigger_prompt: "deploy" };
  const { slug } = await createMemoryStore({ storage }).create({ type: "core", title: "Deploy on weekdays", fields });

  // A new handler for each event, as in a fleet: only the storages remember.
  const handle = (event: object) =>
    createHookHandler({ storage, state, cache: state }).handle({ session_id: "s", ...event });
  const bash = (command: string) =>
    handle({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
  expect(await bash("git status")).toMatchObject({ fired: [], faults: [] });
  expect(await bash("git push --force")).toMatchObject({
    fired: ["no-force"],
    text: expect.stringContaining("Others share"),
  });
  await write(storage, ".workflow/synapsys/no-force.md", rule("block"));
  expect(await bash("git push --force")).toMatchObject({ block: expect.stringContaining("Others share"), faults: [] });

  expect(await handle({ hook_event_name: "UserPromptSubmit", prompt: "deploy it" })).toMatchObject({ fired: [slug] });
  const stop = await handle({ hook_event_name: "Stop", last_assistant_message: "Done. [memory:Deploy on weekdays]" });
  expect(stop.faults).toEqual([]);
  expect(await createReferenceTracker({ storage }).get(slug)).toMatchObject({ references: 1 });
}

async function moving(storage: Storage, other: Storage) {
  const from = createInMemoryStorage();
  for (const scenario of [references, routing, skills]) await scenario(from);
  await hooks(from, createInMemoryStorage());
  await copyStorage({ from, to: storage });
  await copyStorage({ from: storage, to: other });
  expect(await pathsIn(other)).toEqual(await pathsIn(from));
  for (const path of await pathsIn(from)) expect(await other.read(path)).toEqual(await from.read(path));
}

/** Each takes two empty storages. */
export const scenarios: [name: string, run: (storage: Storage, second: Storage) => Promise<void>][] = [
  ["references promote one memory, and idleness archives another", references],
  ["a router learns from the runs that another one logs", routing],
  ["a repeated task becomes a published skill, and is demoted", skills],
  ["extraction saves a lesson once, and holds back a conflict", extraction],
  ["the hook handler advises, blocks after an edit, and counts a citation", hooks],
  ["everything that the libraries wrote moves in and out", moving],
];
