import type { StoredSkill } from "./files/load-skills.js";

/** A draft, promoted or archived skill. */
export interface AutoSkill {
  /** Its folder's name, which stays the same from draft to publication. */
  name: string;
  description: string;
  stage: "draft" | "promoted" | "archived";
  /** Its `SKILL.md`. */
  path: string;
  /** It has no steps yet, so it is not published. */
  needsProcedure: boolean;
  /** Successful uses, not counting the run that made it. Demotion resets it. */
  invocationCount: number;
  failureCount: number;
  complexityScore: number;
  tags: string[];
  /** Never archived or proposed for demotion. */
  pinned: boolean;
  /** ISO 8601, in UTC. */
  created: string;
  /** ISO 8601, in UTC. */
  lastUsed?: string;
}

export function toSkill({ name, description, stage, path, needsProcedure, meta }: StoredSkill): AutoSkill {
  return {
    name,
    description,
    stage,
    path,
    needsProcedure,
    invocationCount: meta.invocationCount,
    failureCount: meta.failureCount,
    complexityScore: meta.complexity,
    tags: meta.tags,
    pinned: meta.pinned,
    created: meta.created.toISOString(),
    ...(meta.lastUsed && { lastUsed: meta.lastUsed.toISOString() }),
  };
}
