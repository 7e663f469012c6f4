import { expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject } from "../../../scripts/test-support/scratch.js";

const SHARED = "Never run `prisma migrate reset` here, because it wipes the staging database.";
const UNWORDED = "A shared pipeline template should go a long way to resolve this pain point.";
const item = (name, box, ...lessons) => ({
  [`specs/${name}/tasks.md`]: `- [${box}] Ship\n`,
  [`specs/${name}/review.md`]: `## Lessons learned\n\n${lessons.map((lesson) => `- ${lesson}\n`).join("")}`,
});

function project() {
  return scratchProject({
    ...ENABLED_CONFIG,
    ...item("a", "x", SHARED, UNWORDED),
    ...item("b", "x", "Never run `prisma migrate reset`, because it wipes the shared staging database."),
    ...item("routine", "x"),
    ...item("unfinished", " ", "Never call `flushAll()`, because it ends every session."),
  });
}

test("--finished takes each finished item once, with progress, and joins what several teach", () => {
  const { mem, memJson, git } = project();
  const { status, stdout, stderr } = mem(["extract", "--finished", "--yolo"]);
  expect([status, stderr]).toEqual([0, "[1/3] a\n[2/3] b\n[3/3] routine\n"]);
  expect(stdout).toContain("for want of words: 1 passage");
  const [{ slug }, ...others] = memJson(["list"]).json.memories;
  expect(others).toEqual([]);
  expect(mem(["show", slug]).stdout).toMatch(/specs\/a\/review.md:3.*specs\/b\/review.md:3/s);

  git("add", "--all");
  expect(mem(["extract", "--finished", "--yolo"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Every finished"),
  });
  expect(memJson(["extract", "b"]).json.status).toBe("already_captured");
  expect(git("diff", "--stat")).toBe("");

  const { items, candidates } = memJson(["extract", "--finished"]).json;
  expect([items, candidates]).toMatchObject([[{ source: "a" }], [{ needs_words: true }]]);
  const input = JSON.stringify([{ candidate: candidates[0].id, action: "skip" }]);
  mem(["extract", "--finished", "--decisions", "-"], { input });
  expect(memJson(["extract", "--finished"]).json.items).toEqual([]);
});

test("an unfinished item beside a finished one is named, and nothing of it is saved", () => {
  const { memJson, mem } = project();
  expect(memJson(["extract", "specs/b", "specs/unfinished", "--yolo"])).toMatchObject({
    status: 3,
    json: { status: "needs_user_input", items: [{ status: "ok" }, { question: { id: "unverified" } }] },
  });
  expect(memJson(["list"]).json.memories).toMatchObject([{ title: expect.stringContaining("prisma") }]);
  expect(mem(["extract", "specs/b", "--finished"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not both"),
  });
});

test("a passage that needs words is saved by --yolo only once it has them", () => {
  const { memJson } = project();
  const passage = memJson(["extract", "a"]).json.candidates.find(({ needs_words }) => needs_words);
  const yolo = (candidate) =>
    memJson(["extract", "a", "--yolo", "--candidates", "-"], { input: JSON.stringify([candidate]) }).json.review;
  expect(yolo(passage)).toMatchObject({ outcomes: [], unworded: [passage.id] });
  expect(yolo({ ...passage, title: "Share one pipeline template" }).outcomes).toMatchObject([{ outcome: "created" }]);
});

test("the triggers are shown before anything is saved, and a when that fires on everyday work is dropped", () => {
  const { mem, exists } = project();
  expect(mem(["extract", "b"]).stdout).toMatch(/If saved: Fires on .*prisma/);
  const preview = (when) => {
    const candidate = {
      type: "redflag",
      title: "Keep staging",
      description: SHARED,
      when,
      evidence: [{ quote: SHARED }],
    };
    return mem(["extract", "a", "--candidates", "-", "--yolo", "--dry-run"], { input: JSON.stringify([candidate]) });
  };
  expect(preview({ runs: ["prisma db push"] }).stdout).toMatch(/"Keep staging"\n {2}Fires on .*prisma db push/);
  expect(preview({ runs: ["git"] }).stderr).toContain("git status");
  expect(preview({ run: ["git"] }).status).toBe(2);
  expect(exists("memories")).toBe(false);
});

test("of two like memories the cited one comes first, with its count, and is not to be overwritten", () => {
  const { mem, memJson } = project();
  const remember = (title) => memJson(["remember", "--type", "redflag", "--title", title]).json.slug;
  const slugs = [remember("Never run prisma migrate reset"), remember("Never run prisma migrate reset on staging")];
  const nearest = () => memJson(["extract", "b"]).json.candidates[0].nearest;
  const [first, second] = nearest();
  expect([first.slug, second.slug].sort()).toEqual(slugs);
  expect([first.references, second.suggestion]).toEqual([undefined, "update"]);
  for (const conversation of ["one", "two"]) mem(["refs", "record", second.slug, "--conversation", conversation]);
  expect(nearest()[0]).toMatchObject({ slug: second.slug, references: 2, suggestion: "merge" });
});
