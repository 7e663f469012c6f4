import type { AutoSkill, CompletionReport, Publication } from "@mem/skill-lifecycle";

export function skillJson(skill: AutoSkill): Record<string, unknown> {
  return {
    name: skill.name,
    description: skill.description,
    stage: skill.stage,
    path: skill.path,
    needs_procedure: skill.needsProcedure,
    invocation_count: skill.invocationCount,
    failure_count: skill.failureCount,
    complexity: skill.complexityScore,
    tags: skill.tags,
    pinned: skill.pinned,
    created: skill.created,
    last_used: skill.lastUsed ?? null,
  };
}

/** The original's reply, with our own fields after its. */
export function reportJson(report: CompletionReport): Record<string, unknown> {
  const { skill } = report;
  return {
    action: report.action,
    skill_name: skill?.name ?? null,
    session_id: report.sessionHash,
    tool_calls: report.toolCalls,
    complexity_score: report.complexityScore,
    timestamp: new Date().toISOString(),
    ...(report.action === "skip" ? { code: report.code } : { trigger_reason: report.reason }),
    reason: report.reason,
    ...(skill && { path: skill.path, invocation_count: skill.invocationCount, needs_procedure: skill.needsProcedure }),
    look_alikes: report.lookAlikes?.map(({ name }) => name),
    publications: report.publications,
    demotion_proposal: report.demotionProposal,
    diagnostics: report.diagnostics,
  };
}

export function publicationLines(publications: readonly Publication[]): string[] {
  return publications.map(({ path, status, message }) => {
    const lines = {
      published: `Published to ${path}`,
      unchanged: `${path} is up to date`,
      removed: `Removed ${path}`,
      foreign: `Left ${path} alone: it is another skill`,
      edited: `Left ${path} alone: it was edited`,
      failed: `Could not update ${path}: ${message}`,
    };
    return `  ${lines[status]}`;
  });
}

export function procedureHint(skill: AutoSkill | undefined): string[] {
  if (!skill?.needsProcedure) return [];
  return [`${skill.name} needs a procedure before it is published: mem skills describe ${skill.name} --step "…"`];
}

export function demotionHint(name: string, reason: string | undefined): string[] {
  return reason === undefined ? [] : [`${name} keeps failing (${reason}). To take it back: mem skills demote ${name}`];
}
