import { createMem } from "@mem/sdk";
import { describe, expect, test } from "vitest";
import { scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { inMemory } from "./support.js";

const FAX = "- Never fax the customer ledger to a supplier.";
const TAX = "- Always round tax amounts on the server.";
const FAX_ENTRY = { file: "AGENTS.md", from: 1, to: 1, when: { runs: ["fax"] } };

function project(lines = [FAX, TAX], options = {}) {
  const opened = inMemory({ "AGENTS.md": `${lines.join("\n")}\n` }, options);
  const write = (path: string, ...next: string[]) =>
    opened.storage.update(path, () => (next.length > 0 ? new TextEncoder().encode(`${next.join("\n")}\n`) : undefined));
  return { ...opened, write };
}
const statuses = ({ memories }) => memories.map(({ status, source }) => `${status} ${source.file}:${source.from}`);

describe("importing again", () => {
  test("follows moves, within a file and to another, and keeps the agent's answer", async () => {
    const { mem, write, run } = project();
    const first = await mem.import({ rules: [{ ...FAX_ENTRY, title: "Send no faxes" }] });
    await write("AGENTS.md", "# Rules", "", "1. Always round tax amounts", "   on the server.");
    await write("GEMINI.md", FAX);
    const again = await mem.import();
    expect(statuses(again)).toEqual(["moved AGENTS.md:3", "moved GEMINI.md:1"]);
    expect(again.memories.map(({ slug }) => slug)).toEqual(first.memories.map(({ slug }) => slug).reverse());
    expect((await run("fax a")).context).toContain("Send no faxes");
  });

  test("follows an edit, and keeps the answer only while the rule says the same", async () => {
    const { mem, write, run } = project();
    await mem.import({ rules: [FAX_ENTRY] });
    await write("AGENTS.md", "- Never fax the customer ledger to any outside supplier.", TAX);
    expect(statuses(await mem.import())).toEqual(["updated AGENTS.md:1", "unchanged AGENTS.md:2"]);
    expect((await run("fax a")).context).toContain("any outside supplier");
    await write("AGENTS.md", "- Always fax the customer ledger to any outside supplier.", TAX);
    await mem.import();
    expect([(await run("fax a")).context, (await mem.list()).length]).toEqual(["", 2]);
  });

  test("removes what went, and brings it back with its rule", async () => {
    const { mem, write } = project();
    await mem.import();
    await write("AGENTS.md", TAX);
    expect((await mem.import()).removed).toMatchObject([{ archived: false, merged: false }]);
    await write("AGENTS.md", TAX, FAX);
    expect(statuses(await mem.import())).toEqual(["unchanged AGENTS.md:1", "created AGENTS.md:2"]);
    await write("AGENTS.md");
    await mem.import();
    expect(await mem.list({ includeArchived: true })).toEqual([]);
  });

  test("keeps what a person changed, and archives it when the rule goes", async () => {
    const { mem, write, run } = project();
    const [{ slug }] = (await mem.import({ rules: [FAX_ENTRY] })).memories;
    await mem.update(slug, { title: "No faxes", block: true, tags: ["legal"] });
    await write("AGENTS.md", "- Never fax the customer ledger to a supplier or a bank.", TAX);
    const wider = { ...FAX_ENTRY, when: { runs: ["fax", "ls"] } };
    expect((await mem.import({ rules: [wider] })).memories[0].kept).toEqual(["title", "when"]);
    expect(await mem.show(slug)).toMatchObject({
      title: "No faxes",
      body: expect.stringContaining("bank"),
      tags: ["legal"],
    });
    expect([(await run("fax")).block, (await run("ls")).block]).toEqual([expect.any(String), undefined]);

    await mem.import({ rules: [{ ...wider, to: 2 }] });
    expect((await run("fax")).block).toContain("No faxes");
    await write("AGENTS.md", TAX);
    expect((await mem.import()).removed).toContainEqual(
      expect.objectContaining({ slug, archived: true, blocked: true }),
    );
    await mem.restore(slug);
    await mem.import();
    expect((await run("fax")).block).not.toContain("out of date");
  });

  test("does not bring back a memory that was forgotten", async () => {
    const { mem, write } = project();
    await mem.forget((await mem.import()).memories[0].slug);
    await write("AGENTS.md", "", TAX, FAX);
    for (const rules of [[], [{ ...FAX_ENTRY, from: 3, to: 3 }]])
      expect(await mem.import({ rules })).toMatchObject({ forgotten: 1, memories: [{ source: { from: 2 } }] });
  });

  test("loses nothing when a file cannot be read", async () => {
    const { mem, storage } = project();
    await mem.import();
    await storage.update("AGENTS.md", () => Uint8Array.of(0x63, 0x61, 0x66, 0xe9));
    expect(await mem.import()).toMatchObject({
      removed: [],
      diagnostics: [{ file: "AGENTS.md", code: "invalid_encoding" }],
    });
    expect(await mem.list()).toHaveLength(2);
  });

  test("keeps the rules of an import when the file that brings it in cannot be read", async () => {
    const { mem, write } = project(["@more.md"]);
    await write("more.md", FAX);
    await mem.import();
    await write("AGENTS.md", "<<<<<<< ours", "@more.md", "=======", TAX, ">>>>>>> theirs");
    expect(await mem.import()).toMatchObject({
      removed: [],
      diagnostics: [{ message: expect.stringContaining("conflict") }],
    });
    expect(await mem.list()).toHaveLength(1);
  });

  test("follows a named list to its new name, and makes no twin of a stored rule", async () => {
    const { mem, write } = project([TAX]);
    await write("old.md", FAX);
    await mem.import();
    await mem.import({ paths: ["old.md"] });
    await write("old.md");
    await write("new.md", FAX, TAX);
    expect(statuses(await mem.import({ paths: ["new.md"] }))).toEqual(["moved new.md:1"]);
    expect(await mem.list()).toHaveLength(2);
  });

  test("remembers what was forgotten through a rewrap, an absence, and a twin in another folder", async () => {
    const { mem, write } = project([TAX]);
    for (const folder of ["a", "b"]) await write(`${folder}/AGENTS.md`, FAX);
    await mem.forget((await mem.import()).memories[1].slug);
    await write("a/AGENTS.md");
    await mem.import();
    await write("a/AGENTS.md", "- Never fax the customer", "  ledger to a supplier.");
    expect(statuses(await mem.import())).toEqual(["unchanged AGENTS.md:1", "unchanged b/AGENTS.md:1"]);
  });

  test("twice at once makes each memory once", async () => {
    const { mem } = project();
    await Promise.all([mem.import(), mem.import()]);
    expect(await mem.list()).toHaveLength(2);
  });
});

describe("a model's conditions", () => {
  test.each([
    [{ file: "LOST.md" }, /not among the rule files/],
    [{ file: "../AGENTS.md" }, /not among the rule files/],
    [{ to: 9 }, /only 2 lines/],
    [{ file: "README.md", to: 9 }, /only 1 lines/],
    [{ from: 0 }, /line numbers/],
    [{ when: undefined }, /has no when/],
    [{ when: { runs: ["^fax.*"] } }, /regex/],
    [{ when: { always: true } }, /already shows/],
    [{ when: { runs: [`fax --token ghp_${"a1B2".repeat(9)}`] } }, /holds a secret/],
    [{ fires: ["Bash: telex"] }, /does not fire on its example/],
    [{ silent: ["Bash: fax --dry-run"] }, /should be silent/],
  ])("an entry with %j costs only itself", async (fault, reason) => {
    const { mem, write } = project();
    await write("README.md", "- Never read this file aloud.");
    const good = {
      file: "./AGENTS.md",
      from: 2,
      to: 2,
      when: { edits: ["tax.ts"] },
      fires: ["Edit: src/tax.ts <<< a"],
    };
    const { rejected, memories } = await mem.import({ rules: [{ ...FAX_ENTRY, ...fault }, good, null] });
    expect(rejected).toMatchObject([{ entry: 1, reason: expect.stringMatching(reason) }, { entry: 3 }]);
    expect(memories.map(({ byAgent }) => byAgent)).toEqual([false, true]);
  });

  test("never block, and never enter the briefing", async () => {
    const { mem, run } = project();
    await mem.import({
      rules: [{ ...FAX_ENTRY, block: true, enforce: "block", when: { runs: ["fax"], always: true } }],
    });
    expect(await run("fax")).not.toHaveProperty("block");
    expect([(await run("fax")).memories.length, (await mem.session().start()).context]).toEqual([1, ""]);
  });

  test("must be quiet on the user's past calls", async () => {
    const { root, env, home } = scratchProject({ "AGENTS.md": `${FAX}\n${TAX}\n` });
    const rows = Array.from({ length: 20 }, (_, i) =>
      [
        ["assistant", { type: "tool_use", id: `t${i}`, name: "Bash", input: { command: i % 2 ? "git status" : "ls" } }],
        ["user", { type: "tool_result", tool_use_id: `t${i}`, content: "ok" }],
      ].map(([type, part]) =>
        JSON.stringify({ type, sessionId: "s", cwd: root, message: { role: type, content: [part] } }),
      ),
    );
    writeFiles(home, {
      [`.claude/projects/${root.replace(/[^a-z0-9]/gi, "-")}/s.jsonl`]: `${rows.flat().join("\n")}\n`,
    });
    const rules = [FAX_ENTRY, { ...FAX_ENTRY, from: 2, to: 2, when: { runs: ["git"] } }];
    expect((await createMem({ dir: root, env }).import({ rules })).rejected).toMatchObject([
      { entry: 2, reason: expect.stringContaining("10 of your last 20 calls") },
    ]);
  });

  test("are asked for once, and again only when a rule is new", async () => {
    const prompts: string[] = [];
    const model = async ({ prompt }) => prompts.push(prompt) && JSON.stringify([FAX_ENTRY]);
    const { mem, write, run } = project([FAX, TAX], { model });
    expect([(await mem.import()).leftForAgent, (await mem.import()).changes, prompts.length]).toEqual([0, [], 1]);
    expect((await run("fax")).context).toContain("customer ledger");
    await write("AGENTS.md", FAX, TAX, "- Never ship on a holiday.");
    await mem.import();
    expect(prompts[1]).toContain("holiday");
  });
});

describe("a memory says that it may be out of date", () => {
  const warningsOf = async (mem) => (await mem.doctor()).findings.filter(({ check }) => check === "sources");

  test("when its rule changes or goes, and not when it only moves", async () => {
    const { mem, write, run } = project();
    await mem.import({ rules: [FAX_ENTRY] });
    await write("AGENTS.md", "# Rules", TAX, "- Never fax the customer", "  ledger to a supplier.");
    expect([(await run("fax")).context.includes("out of date"), await warningsOf(mem)]).toEqual([false, []]);
    await write("AGENTS.md", TAX, "- Faxes are fine now.");
    expect((await run("fax")).context).toContain("the rule has changed in AGENTS.md");
    expect((await mem.recall("fax ledger")).results[0].outdated).toContain("AGENTS.md");
    expect(await warningsOf(mem)).toMatchObject([{ status: "warning", code: "outdated_memory" }]);
    await write("AGENTS.md");
    expect((await run("fax")).context).toContain("its source AGENTS.md is gone");
  });

  test("when a file that it names changes or goes, in a block and in the briefing too", async () => {
    const { mem, write, run } = project();
    await write("db/seed.sql", "insert 1");
    const when = { runs: ["seed"], always: true };
    const { slug } = await mem.remember("Load `db/seed.sql` by hand, and never create db/new.sql", {
      when,
      block: true,
    });
    expect((await run("seed")).block).not.toContain("out of date");
    await write("db/seed.sql", "insert 2");
    expect((await run("seed")).block).toContain("db/seed.sql has changed");
    await mem.update(slug, {});
    expect(await warningsOf(mem)).toEqual([]);
    await write("db/seed.sql");
    expect((await mem.session().start()).context).toContain("db/seed.sql is gone");
  });

  test("when the note that it was crystallized from changes or goes", async () => {
    const { root, env, home } = scratchProject();
    const folder = `.claude/projects/${root.replace(/[^a-z0-9]/gi, "-")}/memory`;
    const note = (text: string) => ({
      [`${folder}/push.md`]: `---\nname: push\ndescription: Never run \`git push --force\`\ntype: feedback\n---\n${text}\n`,
    });
    writeFiles(home, note("Never run `git push --force`."));
    const mem = createMem({ dir: root, env });
    await mem.triggers.createStore();
    await mem.crystallize({ yolo: true });
    const told = async () => (await mem.session().beforeTool({ name: "bash", input: "git push --force" })).context;
    expect(await told()).toMatch(/^(?!.*out of date).*git push/s);
    writeFiles(home, note("It is fine on your own branch."));
    expect(await told()).toContain("its source push.md has changed");
  });
});
