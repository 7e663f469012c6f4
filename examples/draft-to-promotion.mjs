// One task, worded four ways, becomes one published skill. A task that only shares words stays apart.
import { createInMemoryStorage } from "@mem/core";
import { createSkillLifecycle } from "@mem/skill-lifecycle";

const storage = createInMemoryStorage();
const skills = createSkillLifecycle({ storage });

const procedure = {
  description: "Draft release notes from merged pull requests. Use when a version is about to ship.",
  steps: ["List the pull requests merged since the last tag.", "Group them by label, breaking changes first."],
  pitfalls: ["A shallow clone has no tags, so fetch them first."],
};
const runs = [
  { summary: "Draft the release notes for 2.1", procedure },
  { summary: "Wrote release notes for version 2.2 from the merged PRs" },
  { summary: "Delete the old release branches" },
  { summary: "Prepare notes for the 2.3 release" },
  { summary: "Generated the v3 release notes and listed the breaking changes" },
];

for (const [i, run] of runs.entries()) {
  const { reason, publications } = await skills.report({ status: "success", toolCalls: 7, runId: `run-${i}`, ...run });
  console.log(`${run.summary}\n  ${reason}`);
  for (const { status, path } of publications) console.log(`  ${status}: ${path}`);
}

const [promoted] = await skills.candidates();
console.log(`\n${new TextDecoder().decode(await storage.read(`.claude/skills/${promoted.name}/SKILL.md`))}`);
