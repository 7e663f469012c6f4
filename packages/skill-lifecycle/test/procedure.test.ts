import fc from "fast-check";
import { expect, test } from "vitest";
import { PROCEDURE, withPromoted, workspace } from "./support.js";

const bash = (command, error?) => ({ name: "Bash", input: { command }, error });

async function distilled(toolCalls, summary = "Add a database migration. It was for Acme.") {
  const { complete, read } = workspace({ distill: true });
  const { skill } = await complete(summary, { toolCalls, force: true });
  return { skill, text: await read(skill.path) };
}

test("distilling keeps what worked as steps and what failed as pitfalls", async () => {
  const { skill, text } = await distilled([
    bash("ls -la"),
    { name: "TodoWrite", input: {} },
    { name: "Read", input: { file_path: "/home/ann/shop/db/schema.sql" } },
    { name: "Edit", input: { file_path: "/home/ann/shop/db/schema.sql", new_string: "private content" } },
    bash("npm run migrate", "Exit code 1\nnpm error Missing script: migrate"),
    bash("DB_PASSWORD=hunter2abc pnpm migrate --config /home/kim/db.json"),
    bash("pnpm test", "Error: client is out of date"),
    bash("pnpm generate"),
    bash("pnpm test"),
  ]);
  expect(skill).toMatchObject({ needsProcedure: false, description: "Add a database migration." });
  expect(text.slice(text.indexOf("## Steps")).trim().split("\n")).toEqual([
    "## Steps",
    "",
    "1. Edit `db/schema.sql`.",
    "2. Run `DB_PASSWORD=[REDACTED] pnpm migrate --config ~/db.json`.",
    "3. Run `pnpm generate`.",
    "4. Run `pnpm test`.",
    "",
    "## Pitfalls",
    "",
    "- `npm run migrate` failed with `npm error Missing script: migrate`. `DB_PASSWORD=[REDACTED] pnpm migrate --config ~/db.json` worked instead.",
    "- `pnpm test` failed with `Error: client is out of date`. It worked after this step: Run `pnpm generate`.",
  ]);
});

test("a failure that passed by itself is no pitfall", async () => {
  const { text } = await distilled([bash("npm run e2e", "chromium: not found"), bash("npm run e2e")]);
  expect(text).toContain("1. Run `npm run e2e`.");
  expect(text).not.toContain("chromium");
});

test("written content stays out, and a command stays inside its code span", async () => {
  const patch = "*** Begin Patch\n*** Update File: a.ts\n+private\n*** End Patch";
  const { text } = await distilled([
    { name: "apply_patch", input: { command: patch } },
    bash("tee a <<EOF\nprivate\nEOF"),
    bash("make !`id`"),
  ]);
  expect(text).toContain("1. Edit `a.ts`.\n2. Run `tee a <<EOF …`.\n3. Run `` make ! `id` ``.");
});

test("a run that only looked around has no procedure", async () => {
  expect((await distilled([bash("ls"), { name: "Read", input: "a.md" }])).skill.needsProcedure).toBe(true);
});

test("without a procedure a skill is promoted but not published, until one is supplied", async () => {
  const { complete, change, paths } = workspace();
  await complete("Draft the release notes", { name: "notes", procedure: { description: "Only a description." } });
  await change("promote", "notes");
  await change();
  expect(await paths(".claude")).toEqual([]);
  await change("describe", "notes", { procedure: PROCEDURE });
  expect(await paths(".claude")).toContain(".claude/skills/notes/SKILL.md");
});

test("steps written by hand count, and no later run overwrites a person's edit", async () => {
  const { complete, read, write, skills } = workspace();
  const { skill } = await complete("Draft the release notes");
  const edited = `${await read(skill.path)}\nMy half-finished thought.\n`;
  await write(skill.path, edited);
  await complete("Write the release notes", { procedure: PROCEDURE });
  expect(await read(skill.path)).toBe(edited);
  await write(skill.path, edited.replace(/^This skill needs.*$/m, "1. Ask Kim."));
  expect((await skills.candidates())[0].needsProcedure).toBe(false);
});

test("describing saves a hand-edited text, keeps its other front matter, and refuses a stale plan", async () => {
  const { read, write, skills, change, paths } = await withPromoted();
  const path = "skills/auto/release-notes/SKILL.md";
  const plan = await skills.plan({ action: "describe", name: "release-notes", procedure: { steps: ["New."] } });
  const edited = (await read(path)).replace("---\n", "---\nlicense: MIT\n");
  await write(path, edited);
  expect((await skills.apply(plan)).diagnostics).toMatchObject([{ code: "stale_plan" }]);
  await change("describe", "release-notes", { procedure: { steps: ["New."] } });
  expect(await read(path)).toMatch(/license: MIT[\s\S]*merged pull requests[\s\S]*1\. New\./);
  expect(await read((await paths()).find((file) => file.endsWith(".bak")))).toBe(edited);
  expect((await paths(".claude")).filter((file) => file.endsWith(".bak"))).toEqual([]);
});

test("any description reads back, within the Agent Skills limit", async () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("a: b # c", "\n---\nname: x", "long ".repeat(400)),
  );
  const property = fc.asyncProperty(text, async (words) => {
    const description = `Use ${words}`;
    const { skill } = await workspace().complete("x", { procedure: { description, steps: [`Do ${words}`] } });
    expect(skill.needsProcedure).toBe(false);
    expect(skill.description.length).toBeLessThanOrEqual(1024);
    expect(skill.description.slice(0, 1000)).toBe(description.replace(/\s+/g, " ").trim().slice(0, 1000));
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});
