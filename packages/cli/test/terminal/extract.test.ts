import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { endedWith, inTerminal, KEY } from "./terminal.js";

const NOTES = `## Lessons learned

- Never run \`terraform destroy\` here, because it deletes the shared staging database.
- Webhook handlers must be idempotent, because the same event can be delivered twice.
`;

function start(files = {}, ...flags) {
  const project = scratchProject({
    ...ENABLED_CONFIG,
    "specs/item/_execution-state.yml": "status: completed\n",
    "specs/item/review.md": NOTES,
    ...files,
  });
  project.commit();
  const saved = () => project.memJson(["list"]).json.memories;
  return { project, saved, terminal: inTerminal(project, ["extract", "specs/item", ...flags]) };
}

test("shows each candidate with its source, and saves only the accepted one", async () => {
  const { project, saved, terminal } = start();
  expect(await terminal.asks("Candidate 1")).toMatch(/terraform destroy.*review\.md:3/s);
  await terminal.choose("Candidate 1", "Accept");
  expect(await terminal.asks("Keep these triggers?")).toContain("calls like `terraform destroy`");
  await terminal.press("Keep these triggers?", "y");
  await terminal.choose("Candidate 2", "Skip");
  expect((await terminal.ends()).status).toBe(0);
  expect(saved()).toMatchObject([{ title: expect.stringContaining("terraform destroy") }]);
  expect(project.read(saved()[0].path)).toMatch(/^(?:when|trigger_pretool):/m);
});

test("saves an edit, refuses an empty title, and leaves out declined triggers", async () => {
  const { project, saved, terminal } = start();
  await terminal.choose("Candidate 1", "Edit, then accept");
  await terminal.type("Title", "");
  await terminal.type("A title has 1 to 120 characters.", "Never run `terraform destroy`");
  await terminal.type("Description", "Staging is shared.");
  await terminal.choose("Type", "core");
  await terminal.type("Tags", "infra, staging");
  await terminal.press("Keep these triggers?", "n");
  await terminal.choose("Candidate 2", "Skip");
  expect((await terminal.ends()).status).toBe(0);
  expect(saved()).toMatchObject([
    {
      title: "Never run `terraform destroy`",
      description: "Staging is shared.",
      type: "core",
      tags: ["infra", "staging"],
    },
  ]);
  expect(project.read(saved()[0].path)).not.toMatch(/^(?:when|trigger_pretool):/m);
});

test("Ctrl+C after an accepted candidate writes nothing", async () => {
  const { project, terminal } = start({}, "--no-triggers");
  expect(await terminal.asks("Candidate 1")).not.toContain("Fires on");
  await terminal.choose("Candidate 1", "Accept");
  await terminal.press("Candidate 2", KEY.ctrlC);
  expect(await terminal.ends()).toEqual(endedWith(1, "Nothing was changed."));
  expect(project.git("status", "--porcelain")).toBe("");
});

describe("work that is not known to be finished", () => {
  const QUESTION = "Cannot confirm that draft is finished";
  function startDraft() {
    const project = scratchProject({ ...ENABLED_CONFIG, "specs/draft/review.md": NOTES });
    project.commit();
    return { project, terminal: inTerminal(project, ["extract", "specs/draft", "--yolo"]) };
  }

  test("Abort writes nothing", async () => {
    const { project, terminal } = startDraft();
    await terminal.choose(QUESTION, "Abort");
    expect(await terminal.ends()).toEqual(endedWith(1, "Nothing was changed."));
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("Proceed reads it", async () => {
    const { project, terminal } = startDraft();
    await terminal.choose(QUESTION, "Proceed anyway");
    expect(await terminal.ends()).toEqual(endedWith(0, "Top 2 candidate facts"));
    expect(project.memJson(["list"]).json.memories).toHaveLength(2);
  });
});

describe("--yolo asks only about a conflict", () => {
  const CONFLICT = {
    "specs/item/review.md": "## Lessons learned\n\n- Never use pnpm here, because the deploy image only ships npm.\n",
    "memories/core/pnpm.memory.md": "---\ntitle: Use pnpm here\n---\n",
  };

  test.each([
    ["Keep existing", /^Use pnpm here$/],
    ["Replace", /^Never use pnpm here/],
  ])("%s", async (option, title) => {
    const { saved, terminal } = start(CONFLICT, "--yolo", "--no-triggers");
    await terminal.choose("Candidate 1", "Settle its conflict");
    await terminal.choose("How do you want to settle this?", option);
    expect((await terminal.ends()).status).toBe(0);
    expect(saved()).toMatchObject([{ title: expect.stringMatching(title) }]);
  });

  test("Merge, with the conflict shown once", async () => {
    const { saved, terminal } = start(CONFLICT, "--yolo", "--no-triggers");
    await terminal.choose("Candidate 1", "Settle its conflict");
    expect((await terminal.asks("How do you want to settle this?")).match(/Conflict detected/g)).toHaveLength(1);
    await terminal.choose("How do you want to settle this?", "Merge");
    await terminal.type("Title of the merged memory", "Use pnpm, except in the deploy image");
    expect((await terminal.ends()).status).toBe(0);
    expect(saved()).toMatchObject([{ slug: "pnpm", title: "Use pnpm, except in the deploy image" }]);
  });

  test("Keep both", async () => {
    const { project, saved, terminal } = start(CONFLICT, "--yolo", "--no-triggers");
    await terminal.choose("Candidate 1", "Settle its conflict");
    await terminal.choose("How do you want to settle this?", "Keep both");
    await terminal.type("When does the new lesson apply?", "In the deploy image");
    await terminal.type("When does the existing memory apply?", "On a laptop");
    expect((await terminal.ends()).status).toBe(0);
    expect(project.read("memories/core/pnpm.memory.md")).toContain("On a laptop");
    expect(project.read(saved().find(({ slug }) => slug !== "pnpm").path)).toContain("In the deploy image");
  });
});
