import { createConfig, loadConfig } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createGuards, discoverSkills } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import type { Context } from "../../../context.js";
import { plural } from "../../../terminal/layout.js";
import { type Finding, listed, ok, warning } from "./finding.js";

/** Finds what the hooks pass over in silence: guards that are not approved, and skills that cannot be published. */
export async function checkSkills(context: Context): Promise<Finding[]> {
  const { storage, run, project } = context;
  // A bad config has its own finding.
  const config = (await loadConfig(storage).catch(() => undefined)) ?? createConfig();
  const { skills, diagnostics } = await discoverSkills({ storage, config });
  const managed = await createSkillLifecycle({ storage, config }).list();
  const findings = listed([...diagnostics, ...managed.diagnostics], warning, "Correct the file.");
  if (skills.length === 0) return findings;

  const state = createFsStorage({ root: context.userFolders().state });
  const guards = createGuards({ storage, state, run, config, mainRoot: project.mainRoot });
  for (const { name } of skills) {
    const fix = `Read it with \`mem harness ${name} --show\`, then use --approve.`;
    for (const { path, approved } of await guards.list(name))
      if (!approved) findings.push(warning("guard_unapproved", `${path} is not approved, so it does not run.`, fix));
  }
  for (const { name, stage, needsProcedure } of managed.skills) {
    if (stage !== "promoted" || !needsProcedure) continue;
    const fix = `Run \`mem skills describe ${name} --step "…"\`.`;
    findings.push(warning("needs_procedure", `${name} has proved itself, but has no steps to publish.`, fix));
  }
  return [ok(`Found ${plural(skills.length, "skill")}.`), ...findings];
}
