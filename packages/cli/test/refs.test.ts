import { expect, test } from "vitest";
import { COUNTED_SINCE_2001, ENABLED_CONFIG, scratchProject } from "../../../scripts/test-support/scratch.js";

const TRACKER = ".crux/reference-tracking/pnpm.refs.yml";
const memory = (title: string, more = "") => `---\ntitle: ${title}\n${more}---\nDetails of it.\n`;
const PNPM = { ...ENABLED_CONFIG, "memories/core/pnpm.memory.md": memory("Use pnpm here") };

test("recall finds a memory from any folder and changes nothing", () => {
  const project = scratchProject({ ...PNPM, "src/a.ts": "" });
  project.commit();
  const { json } = project.memJson(["recall", "using", "pnpm", "--type", "core,idea"], { cwd: "src" });
  expect(json.results).toMatchObject([{ slug: "pnpm", title: "Use pnpm here", body: "Details of it." }]);
  expect(project.mem(["recall", "pnpm", "--full"]).stdout).toContain("Details of it.");
  expect(project.mem(["recall", "pnpm", "--type", "nope"]).status).toBe(2);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("record counts and flags, list shows it, and a rule is written on request", () => {
  const project = scratchProject({ ...PNPM, [TRACKER]: "references: 30\n" });
  expect(project.mem(["refs", "record", "pnpm"]).status).toBe(2);
  expect(project.mem(["refs", "record", "pnp", "--work", "w"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("mean pnpm"),
  });
  expect(project.mem(["refs", "record", "pnpm", "--work", "w"]).stdout).toContain(
    'Memory "Use pnpm here" has been referenced 31 times',
  );
  expect(project.memJson(["refs", "list"]).json.trackers).toMatchObject([
    { slug: "pnpm", references: 31, rule_suggested: true, recent_references: [{ spec: "w", count: 1 }] },
  ]);
  expect(project.exists(".claude")).toBe(false);
  project.mem(["refs", "rule", "pnpm", "--host", "claude"]);
  expect(project.read(".claude/rules/pnpm.md")).toContain("# Use pnpm here");
});

test("sleep needs a decision, leaves conflicts alone, and can be undone", () => {
  const project = scratchProject({
    ...PNPM,
    ...COUNTED_SINCE_2001,
    "memories/core/no-pnpm.memory.md": memory("Never use pnpm here"),
    "memories/redflag/old.memory.md": memory("Fax the report", "created: 2001-01-01\n"),
  });
  project.commit();
  expect(project.memJson(["sleep"])).toMatchObject({ status: 3, json: { status: "needs_user_input" } });
  expect(project.mem(["sleep", "--dry-run", "--yolo"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("redflag → archived"),
  });
  expect(project.git("status", "--porcelain")).toBe("");

  const { json } = project.memJson(["sleep", "--yolo"]);
  expect(json).toMatchObject({
    status: "applied",
    actions: [{ action: "archive", slug: "old" }],
    conflicts: [{ slugs: ["no-pnpm", "pnpm"] }],
  });
  expect(project.mem(["recall", "fax"]).stdout).toContain("Add --archived");
  expect(project.mem(["sleep"]).stdout).toContain("coexists_with");
  expect(project.memJson(["restore", "old"]).json.path).toBe("memories/redflag/old.memory.md");
  expect(project.memJson(["sleep"])).toMatchObject({ status: 0, json: { actions: [] } });
});

test("git sums both branches' references, and leaves markers when a side is damaged", () => {
  const project = scratchProject({ ...PNPM, ".gitattributes": "*.png binary" }, "my shop");
  project.mem(["refs", "setup-merge"]);
  project.mem(["refs", "setup-merge"]);
  expect(project.read(".gitattributes")).toBe("*.png binary\n*.refs.yml merge=mem-refs\n");
  const record = (id: string) => () => project.mem(["refs", "record", "pnpm", "--conversation", id]);
  const merge = (branch: string, theirs: () => unknown, ours: () => unknown) => {
    project.git("switch", "--quiet", "--create", branch);
    theirs();
    project.commit("Theirs");
    project.git("switch", "--quiet", "main");
    ours();
    project.commit("Ours");
    project.git("merge", "--no-edit", branch);
  };
  project.commit();
  merge("both-create", record("a"), record("b"));
  merge("both-raise", record("a"), record("c"));
  expect(project.read(TRACKER)).toMatch(/^references: 4\n[\s\S]*"a"\n {4}count: 2/m);

  expect(() => merge("damaged", () => project.write({ [TRACKER]: "oops\n" }), record("d"))).toThrow(TRACKER);
  expect(project.read(TRACKER)).toMatch(/<<<<<<< ours[\s\S]*references: 5[\s\S]*oops/);
});

test("record takes a memory's file for its slug", () => {
  const project = scratchProject(PNPM);
  project.mem(["refs", "record", "memories/core/pnpm.memory.md", "--work", "w"]);
  project.mem(["refs", "record", "pnpm.memory.crux.md", "--work", "w"]);
  expect(project.read(TRACKER)).toContain("references: 2");
});
