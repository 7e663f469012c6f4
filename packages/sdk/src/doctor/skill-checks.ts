import { createConfig } from "@mem/core";
import { plural } from "@mem/core/internal";
import { openGuards, openLifecycle } from "@mem/hooks/internal/handlers";
import { discoverSkills } from "@mem/router";
import type { Workspace } from "../workspace.js";
import { type Finding, listed, ok, warning } from "./finding.js";

/** Finds what the hooks pass over in silence: guards that are not approved, and skills that cannot be published. */
export async function checkSkills(workspace: Workspace): Promise<Finding[]> {
  // A bad config has its own finding.
  const configured = await workspace.configured().catch(() => ({ ...workspace.deps, config: createConfig() }));
  const { skills, diagnostics } = await discoverSkills({ storage: configured.storage, config: configured.config });
  const managed = await openLifecycle(configured).list();
  const findings = listed([...diagnostics, ...managed.diagnostics], warning, "Correct the file.");
  if (skills.length === 0) return findings;

  const guards = openGuards(configured);
  for (const { name } of skills) {
    const fix = `Read it with \`mem harness ${name} --show\`, then use --approve.`;
    for (const { path, approved } of (await guards?.list(name)) ?? [])
      if (!approved) findings.push(warning("guard_unapproved", `${path} is not approved, so it does not run.`, fix));
  }
  for (const { name, stage, needsProcedure } of managed.skills) {
    if (stage !== "promoted" || !needsProcedure) continue;
    const fix = `Run \`mem skills describe ${name} --step "…"\`.`;
    findings.push(warning("needs_procedure", `${name} has proved itself, but has no steps to publish.`, fix));
  }
  return [ok(`Found ${plural(skills.length, "skill")}.`), ...findings];
}
