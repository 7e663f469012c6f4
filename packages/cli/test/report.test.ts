import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COUNTED_SINCE_2001, ENABLED_CONFIG, scratchProject } from "../../../scripts/test-support/scratch.js";
import { livedInProject, memoryFile } from "./report-project.js";

test("it reports on every library, from any folder, and leaves git status clean", async () => {
  const project = await livedInProject();
  project.commit();
  const { status, json } = project.memJson(["report"], { cwd: "memories" });
  expect([status, project.git("status", "--porcelain", "--ignored")]).toEqual([0, ""]);
  expect(json.path.startsWith(join(project.home, ".cache/mem/reports/shop-"))).toBe(true);
  expect(json).toMatchObject({
    memories: {
      active: 17,
      cited: 6,
      by_type: expect.arrayContaining([{ type: "redflag", count: 3, cited: 2 }]),
      idle: { items: [{ next: "archive", reason: "idle for 210 days" }, { next: "demote" }, { next: "review" }] },
      pairs: {
        items: [
          { relation: "conflict", titles: ["Use OFFSET for paging", "Never use OFFSET for paging"] },
          { relation: "near-duplicate", slugs: ["migrate-before-seed", "memory-1"] },
        ],
      },
    },
    triggers: { loaded: 4, fired: 19, blocked: 6, silent: { items: ["rotate-keys-first"] }, overrides: { total: 1 } },
    skills: {
      risks: { items: [{ skill: "deploy" }] },
      drafts: { items: [{ successes: 2, needed: 3 }, { successes: 1 }] },
    },
    diagnostics: [],
  });
  expect(json.skills.timeline).toHaveLength(14);
  const page = readFileSync(json.path, "utf8");
  for (const text of ["Keep prices in integer cents", "no-force-push", "<polyline"]) expect(page).toContain(text);
  expect(page).not.toMatch(/NaN|undefined|Invalid Date|<script|https?:/);
});

test("a project with nothing, not even a config, gets a page that says where to start", () => {
  const project = scratchProject();
  const { status, stdout } = project.mem(["report", "--out", "out/report.html"]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/0 memories.*\nfile:.*out\/report\.html/)]);
  const page = project.read("out/report.html");
  for (const command of ["mem init", "mem triggers init", "mem log"]) expect(page).toContain(`<code>${command}</code>`);
});

test("markup, control characters and secrets in a title do not reach the page, and a bad file is listed", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const project = scratchProject({
    ...ENABLED_CONFIG,
    ...COUNTED_SINCE_2001,
    "memories/idea/a.memory.md": memoryFile(`<b>"bold"</b>\u202e ${token}`, new Date(0)),
    "memories/idea/broken.memory.md": "---\ntitle: [\n---\n",
  });
  const { json } = project.memJson(["report"]);
  const page = readFileSync(json.path, "utf8");
  expect(page).toContain("&#60;b&#62;&#34;bold&#34;");
  for (const text of ["<b>", "\u202e", token]) expect(page).not.toContain(text);
  expect(json.diagnostics).toHaveLength(1);
  expect(page).toContain("broken.memory.md");
});

test("the page does not grow with the project", () => {
  const sizes = [30, 300].map((count) => {
    const files = Array.from({ length: count }, (_, i) => [
      `memories/idea/m${i}.memory.md`,
      memoryFile(`${i} ${"long ".repeat(count * 2)}`, new Date(0)),
    ]);
    const { json } = scratchProject({ ...ENABLED_CONFIG, ...COUNTED_SINCE_2001, ...Object.fromEntries(files) }).memJson(
      ["report"],
    );
    expect(json.memories.idle.total).toBe(count);
    return readFileSync(json.path).length;
  });
  expect(sizes[1]).toBeLessThan(sizes[0] * 1.1);
});

test("--out replaces an earlier report and nothing else", () => {
  const project = scratchProject({ "index.html": "mine" });
  const write = (out) => project.mem(["report", "--out", out]);
  expect([write("r.html").status, write("r.html").status]).toEqual([0, 0]);
  expect(write("index.html")).toMatchObject({ status: 1, stderr: expect.stringContaining("not a mem report") });
  expect(write(".")).toMatchObject({ status: 2, stderr: expect.stringContaining("file name") });
  expect(write("index.html/r.html")).toMatchObject({ status: 1, stderr: expect.stringContaining("Cannot write") });
  expect(project.read("index.html")).toBe("mine");
});
