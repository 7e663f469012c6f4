import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";

const STORE = ".workflow/synapsys";
const note = (name, description) =>
  `---\nname: ${name}\ndescription: ${description}\ntype: feedback\n---\n${description}\n`;
const NOTES = {
  "force.md": note("force", "Never force-push to shared branches"),
  "okta.md": note("okta", "Logins move to Okta"),
};
const MEMORY = {
  name: "canary",
  description: "Use a canary",
  events: ["UserPromptSubmit"],
  trigger_prompt: "(canary)",
  body: "Slowly.",
};

const notesFolder = (project, root = project.root) =>
  join(project.home, ".claude/projects", root.replace(/[^a-zA-Z0-9]/g, "-"), "memory");

function setUp(notes = NOTES, name = "shop") {
  const project = scratchProject({ [`${STORE}/.synapsys.json`]: "{}" }, name);
  writeFiles(notesFolder(project), notes);
  return project;
}

describe("mem crystallize", () => {
  it("previews, writes on --yes, and does nothing the second time", () => {
    const project = setUp();
    const preview = project.mem(["crystallize"]);
    expect(preview.status).toBe(3);
    expect(preview.stdout).toMatch(/^N +name +events +inject\n1 +force +PreToolUse +full/);
    expect(project.exists(`${STORE}/force.md`)).toBe(false);
    const closing = (written, skipped) =>
      `Crystallized ${written} memories into local store. Sample fired correctly: okta. ${skipped} skipped (already exist). Auto-memory originals preserved.`;
    expect(project.mem(["crystallize", "--yes"]).stdout.trimEnd().split("\n").at(-1)).toBe(closing(2, 0));
    expect(project.mem(["crystallize"])).toMatchObject({ status: 0, stdout: `${closing(0, 2)}\n` });
  });

  it("stops without notes, and without a store", () => {
    const project = scratchProject();
    expect(project.memJson(["crystallize"])).toMatchObject({ status: 0, json: { status: "no_notes" } });
    writeFiles(notesFolder(project), NOTES);
    expect(project.mem(["crystallize"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("mem triggers init"),
    });
  });

  it("takes every answer from flags", () => {
    const project = setUp({
      ...NOTES,
      "c.md": note("careful", "Be careful"),
      "p.md": note("push", "Before git push, run Semgrep"),
    });
    writeFiles(project.home, { ".workflow/synapsys-shared/.synapsys.json": "{}" });
    const flags = ["crystallize"];
    const answers = {
      store: ["--store=shared"],
      examples: ["--example", "careful=truncate it"],
      clusters: ["--cluster", "keep-one:force"],
      confirm: ["-y"],
    };
    for (const [id, answer] of Object.entries(answers)) {
      expect(project.memJson(flags)).toMatchObject({
        status: 3,
        json: { status: "needs_user_input", question: { id } },
      });
      flags.push(...answer);
    }
    expect(project.memJson(flags)).toMatchObject({
      status: 0,
      json: { store: "shared", counts: { written: 3 }, left_out: [{ name: "push" }] },
    });
  });

  it("blocks only when told to by name", () => {
    const [trusting, strict] = [setUp(), setUp()];
    expect(trusting.memJson(["crystallize", "--yolo"]).json.suggest_block).toEqual(["force"]);
    expect(trusting.read(`${STORE}/force.md`)).not.toContain("enforce");
    strict.mem(["crystallize", "--yolo", "--block", "force"]);
    expect(strict.read(`${STORE}/force.md`)).toMatch(/enforce: block.*examples_silent.*echo/s);
    expect(strict.mem(["triggers", "test"]).status).toBe(0);
  });

  it("goes by manifest: --dry-run, lint, write, staleness", () => {
    const project = setUp();
    project.commit();
    const manifest = project.mem(["crystallize", "--dry-run"]).stdout;
    expect(project.git("status", "--short")).toBe("");
    const lint = project.mem(["crystallize", "lint", "--json"], { input: manifest });
    expect(Object.keys(JSON.parse(lint.stdout))).toEqual(["manifest", "warnings", "errors"]);
    expect(project.memJson(["crystallize", "write", "--store=local"], { input: lint.stdout })).toEqual({
      status: 0,
      json: {
        store: "local",
        storeDir: join(project.root, STORE),
        written: ["force", "okta"].map((name) => ({ name, path: join(project.root, STORE, `${name}.md`) })),
        skipped: [],
        errors: [],
        counts: { written: 2, skipped: 0, errors: 0 },
      },
    });
    expect(project.mem(["crystallize", "staleness"]).status).toBe(0);
    writeFiles(notesFolder(project), { "okta.md": note("okta", "Logins move to Keycloak") });
    expect(project.memJson(["crystallize", "staleness", "--store=local"])).toMatchObject({
      status: 1,
      json: {
        results: [
          { status: "fresh" },
          { status: "drifted", stored_hash: expect.any(String), current_hash: expect.any(String), memories: ["okta"] },
        ],
        summary: { drifted: 1, orphan: 0, fresh: 1, memories_affected: 1, fresh_memories: 1 },
      },
    });
    // A teammate has the store but not the notes.
    expect(project.memJson(["crystallize", "staleness"], { env: { HOME: scratchFolder() } })).toMatchObject({
      status: 0,
      json: { summary: { unverifiable: 2 } },
    });
  });

  it.each([
    [["lint"], "{ not json", 1],
    [["lint"], { memories: [{ ...MEMORY, trigger_prompt: "(push)" }] }, 1],
    [["lint", "missing.json"], "", 2],
    [["write"], "{ not json", 2],
    [["write"], { memories: [{ ...MEMORY, name: "Bad Name" }] }, 1],
    [["write", "--store", "global"], { memories: [MEMORY] }, 1],
    [["staleness", "--store", "global"], "", 2],
    [["--cluster", "keep-one"], "", 2],
  ])("%j on %j exits %i", (args, input, status) => {
    const text = typeof input === "string" ? input : JSON.stringify(input);
    expect(setUp().memJson(["crystallize", ...args], { input: text }).status).toBe(status);
  });
});

describe("mem crystallize discover", () => {
  it("finds the notes of my_app.v2 from a subfolder, without counting the index", () => {
    const project = setUp({ ...NOTES, "MEMORY.md": "" }, "my_app.v2");
    project.write({ "src/a.ts": "" });
    expect(project.memJson(["crystallize", "discover"], { cwd: "src" }).json).toMatchObject({
      repo: "my_app.v2",
      current: { dir: notesFolder(project), exists: true, count: 2 },
      siblings: [],
      existingStores: [{ kind: "local", dir: join(project.root, STORE) }],
    });
  });

  it("tells a worktree from another project of the same name, which is never read unasked", () => {
    const project = setUp({});
    project.commit();
    project.git("worktree", "add", "--quiet", "-b", "fix/cart", "../hotfix");
    const parent = dirname(project.root);
    writeFiles(notesFolder(project, join(parent, "other/shop")), NOTES);
    expect(project.memJson(["crystallize", "--yolo"]).json.written).toEqual([]);
    writeFiles(notesFolder(project, join(parent, "hotfix")), { "k.md": note("kafka", "Kafka topics are compacted") });
    expect(project.memJson(["crystallize", "discover"], { cwd: "../hotfix" }).json).toMatchObject({
      current: { dir: notesFolder(project), exists: false, count: 0 },
      siblings: [
        { count: 2, worktree: false },
        { branch: "fix/cart", count: 1, worktree: true },
      ],
    });
    expect(project.memJson(["crystallize", "--yolo"]).json.written).toMatchObject([{ name: "kafka" }]);
  });

  it("follows a link, CLAUDE_CONFIG_DIR and autoMemoryDirectory, but not a repository's way out", () => {
    const project = setUp({});
    const count = (env) => project.memJson(["crystallize", "discover"], { env }).json.current.count;
    writeFiles(project.home, {
      "one/a.md": "A",
      "two/a.md": "A",
      "two/b.md": "B",
      "cfg/settings.json": '{ "autoMemoryDirectory": "~/two" }',
    });
    mkdirSync(dirname(notesFolder(project)), { recursive: true });
    symlinkSync(join(project.home, "one"), notesFolder(project));
    expect([count(), count({ CLAUDE_CONFIG_DIR: join(project.home, "cfg") })]).toEqual([1, 2]);
    project.write({ ".claude/settings.local.json": '{ "autoMemoryDirectory": "~/two" }' });
    expect(count()).toBe(2);
    project.commit();
    expect(project.memJson(["crystallize", "discover"]).json).toMatchObject({
      current: { count: 1 },
      diagnostics: [{ code: "untrusted_setting" }],
    });
  });
});
