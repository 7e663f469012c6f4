import type * as z from "zod/mini";
import { HOST_SKILL_FOLDERS } from "../../skill-folders.js";
import { count, listOf, oneOf, section, toggle } from "../schema-parts.js";

/** The `skills` section of the config. */
export interface SkillSettings {
  /** The complexity score from which a run makes or counts for a draft. Default: 4. */
  complexityThreshold: number;
  /** The tool calls from which a run makes or counts for a draft. Default: 3. */
  minToolCalls: number;
  /** Successful re-invocations before promotion. Default: 3. */
  promoteThreshold: number;
  /** Idle days before a draft is archived. Default: 7. */
  archiveAgeDays: number;
  /** How many extractions may be pending, queued or as drafts. Default: 50. */
  maxQueueSize: number;
  /** Demotion is proposed once this many recent uses failed, and they outnumber the successes. Default: 3. */
  demoteThreshold: number;
  /** Write a run's masked commands, paths, errors and summary into its draft as a procedure. Default: `false`. */
  distill: boolean;
  /** The host folders that promoted skills are copied to. Default: `.claude/skills` and `.agents/skills`. */
  publishTo: (typeof HOST_SKILL_FOLDERS)[number][];
}

export const skillsSection = (): z.ZodMiniType<SkillSettings> =>
  section({
    complexityThreshold: count(4),
    minToolCalls: count(3),
    promoteThreshold: count(3, 1),
    archiveAgeDays: count(7, 1),
    maxQueueSize: count(50, 1),
    demoteThreshold: count(3, 1),
    distill: toggle(false),
    publishTo: listOf(oneOf(HOST_SKILL_FOLDERS), [".claude/skills", ".agents/skills"]),
  });
