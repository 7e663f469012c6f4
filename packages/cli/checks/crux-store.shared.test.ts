import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, scratchProject } from "../../../scripts/test-support/scratch.js";
import { readTree } from "../../bench/src/data-files.js";

test("a real store opens unchanged, and its work item gives cited lessons", () => {
  const files = readTree(join(REPOSITORY, "../shared/data/crux-store"));
  const { memJson, commit, git, read } = scratchProject(
    Object.fromEntries(files.map(({ path, text }) => [path, text])),
  );
  commit();

  const { memories, diagnostics } = memJson(["list"]).json;
  expect(memories).toHaveLength(26);
  expect(diagnostics.map(({ code }) => code)).toEqual(["duplicate_slug"]);

  const { status, candidates, resolved_bugs } = memJson(["extract", "specs/20260406-crux-forget"]).json;
  expect([status, resolved_bugs]).toEqual(["ok", []]);
  // The spec plans to add a command to `standard_files`, which a memory of this store forbids.
  expect(
    candidates.flatMap(({ conflicts, evidence }) => conflicts.map(({ slug }) => [slug, evidence[0].quote])),
  ).toEqual([
    ["install-py-release-files-vs-standard-files", expect.stringMatching(/will be added to .*standard_files/)],
  ]);
  expect(candidates.map(({ title }) => title).join("\n")).toMatch(/confirmation/i);
  const squeeze = (text) => text.replace(/\s+/g, " ").trim();
  for (const { file, from, to, quote } of candidates.flatMap(({ evidence }) => evidence)) {
    expect(
      squeeze(
        read(file)
          .split("\n")
          .slice(from - 1, to)
          .join(" "),
      ),
    ).toContain(squeeze(quote));
  }
  expect(git("status", "--porcelain")).toBe("");
});
