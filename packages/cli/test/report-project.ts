// A project with some months of use, for the report's tests and its screenshot.
import { join } from "node:path";
import { createMemoryStore } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createHookHandler } from "@mem/hooks";
import { createExperienceLog } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { ENABLED_CONFIG, type Scratch, scratchProject } from "../../../scripts/test-support/scratch.js";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

/** Type, title, age in days and references. */
const MEMORIES = [
  ["core", "Keep prices in integer cents", 140, 34],
  ["core", "Run migrations before seeding", 120, 21],
  ["redflag", "Webhooks arrive twice, so key them by event id", 90, 17],
  ["redflag", "The staging cache survives a deploy", 60, 6],
  ["redflag", "Safari drops the session cookie in frames", 130, 0],
  ["goal", "Bring checkout under 300 ms", 110, 0],
  ["learning", "Mock the clock in discount tests", 70, 12],
  ["learning", "Never use OFFSET for paging", 20, 4],
  ["learning", "Use OFFSET for paging", 80, 0],
  ["learning", "Trigram indexes need three characters", 30, 0],
  ["learning", "Tax is rounded per line", 10, 0],
  ["idea", "Prerender the category pages", 210, 0],
  ["idea", "Split the suite across machines", 5, 0],
  ["archived", "The old logo is blue", 300, 0],
] as const;

/** Name, pattern, enforcement and the sessions in which an agent runs into it. */
const TRIGGERS = [
  ["migrate-before-seed", "db:seed", "advise", 14],
  ["no-force-push", "push --force", "block", 6],
  ["use-pnpm", "npm install", "advise", 4],
  ["rotate-keys-first", "vault write", "advise", 0],
] as const;

export const memoryFile = (title: string, created: Date) =>
  `---\ntitle: ${JSON.stringify(title)}\ncreated: ${created.toISOString().slice(0, 10)}\n---\nDetails.\n`;

/** `suffix` is added to each piece of free text. */
export async function livedInProject(suffix = "", name = "shop"): Promise<Scratch> {
  const project = scratchProject({ ...ENABLED_CONFIG, ".workflow/synapsys/.synapsys.json": "{}" }, name);
  const { root, home } = project;
  const storage = createFsStorage({ root, durable: false });

  for (const [i, [type, title, age, references]] of MEMORIES.entries()) {
    const store = createMemoryStore({ storage, now: () => daysAgo(age) });
    const { slug } = await store.create({ type, title: title + suffix, description: title, slug: `memory-${i}` });
    const [first, last] = [220, 2].map((days) => daysAgo(days).toISOString().slice(0, 10));
    const tracker = `references: ${references}\nlast_referenced: ${last}\nrecent_references:\n  - spec: a\n    count: 1\n    last: ${first}\n`;
    if (references > 0) project.write({ [`.crux/reference-tracking/${slug}.refs.yml`]: tracker });
  }

  const state = createFsStorage({ root: join(home, ".local/state/mem"), durable: false });
  const hooks = createHookHandler({ storage, state, project: { root, mainRoot: root } });
  const bash = (session: number, command: string) =>
    hooks.handle({
      hook_event_name: "PreToolUse",
      session_id: `s${session}`,
      tool_name: "Bash",
      tool_input: { command },
    });
  for (const [trigger, pattern, enforce, sessions] of TRIGGERS) {
    const fields = `name: ${trigger}\ndescription: ${trigger}\nevents: PreToolUse\ntrigger_pretool: Bash:${pattern}\nenforce: ${enforce}`;
    project.write({ [`.workflow/synapsys/${trigger}.md`]: `---\n${fields}\n---\nIt watches ${pattern}.\n` });
    for (let session = 0; session < sessions; session++) await bash(session, pattern);
  }
  const reason = `The user asked to rewrite their own branch${suffix.replaceAll('"', "")}`;
  await bash(0, `git push --force # synapsys:override=no-force-push reason="${reason}"`);

  let runs = 0;
  for (let week = 0; week < 14; week++) {
    for (let run = 0; run < 7 + ((week * 5) % 7); run++) {
      const skill = ["fix-bug", "write-tests", "fix-bug", "review-pr", "write-tests", "review-pr", "deploy"][run % 7];
      // The golden ratio spreads the outcomes evenly. All skills improve, but for one that breaks.
      const luck = (++runs * 0.618) % 1;
      const chance = skill === "deploy" ? Number(week < 9) : 0.45 + week * 0.045;
      const outcome = luck < chance ? "success" : runs % 3 === 0 ? "partial" : "failure";
      const log = createExperienceLog({ storage, now: () => daysAgo(7 * (13 - week)) });
      await log.log({ skill, task: "fix the cart total", outcome });
    }
  }

  const skills = createSkillLifecycle({ storage });
  const procedure = { description: `Draft release notes from merged pull requests.${suffix}`, steps: ["List them."] };
  const done = { status: "success", toolCalls: 7 } as const;
  for (const runId of ["1", "2", "3"])
    await skills.report({ ...done, summary: "Draft release notes", runId, procedure });
  for (const runId of ["4", "5"]) await skills.report({ ...done, summary: "Export the sales ledger", runId });
  return project;
}
