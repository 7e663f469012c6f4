import type { MemoryScope, MemoryType } from "@mem/core";
import * as z from "zod/mini";
import { choice, lessonShape, listOf, prose, validate } from "../candidates/schemas.js";
import type { Resolution } from "../extraction.js";

/** How to settle a lesson against a stored memory. */
export interface Settlement {
  /** `update` is `replace`, under the name that a near-duplicate's suggestion uses. */
  action: Resolution | "update";
  /** The slug or path of the stored memory. Default: each conflict, else the nearest duplicate. */
  memory?: string;
  /** With `keep-both`: when the new lesson applies. */
  note?: string;
  /** With `keep-both`: when the stored memory applies. */
  existingNote?: string;
}

/** What to do with one candidate. A candidate with several conflicts may have one decision for each. */
export interface CandidateDecision extends Omit<Settlement, "action"> {
  /** Its id. */
  candidate: string;
  action: "accept" | "skip" | Settlement["action"];
  /** Wording to save instead of the candidate's. With `merge`, it is the wording of the merged memory. */
  edit?: {
    type?: Exclude<MemoryType, "archived">;
    title?: string;
    description?: string;
    tags?: readonly string[];
    scope?: MemoryScope;
  };
  /** `false` saves it without the proposed triggers. Default: `true`. */
  triggers?: boolean;
}

/** What to do with one resolved bug. */
export interface BugDecision {
  /** The red flag's slug or path. */
  memory: string;
  action: "forget" | "keep";
}

/** One answer of a review. */
export type Decision = CandidateDecision | BugDecision;

const candidateDecision: z.ZodMiniType<CandidateDecision> = z.strictObject(
  {
    candidate: prose(40),
    action: choice(["accept", "skip", "keep-existing", "replace", "update", "merge", "keep-both"]),
    memory: z.optional(prose(1000)),
    edit: z.optional(z.partial(z.strictObject(lessonShape, "an object"))),
    note: z.optional(prose(1000)),
    existingNote: z.optional(prose(1000)),
    triggers: z.optional(z.boolean("true or false")),
  },
  "an object",
);

const bugDecision: z.ZodMiniType<BugDecision> = z.strictObject(
  { memory: prose(1000), action: choice(["forget", "keep"]) },
  "an object",
);

const ADVICE =
  'A decision looks like {"candidate": "ID", "action": "accept"} or {"memory": "SLUG", "action": "forget"}.';

export function checkDecisions(decisions: unknown): { onCandidates: CandidateDecision[]; onBugs: BugDecision[] } {
  const fault = (name: string) => ({ code: "invalid_input", name, advice: ADVICE });
  const checked = { onCandidates: [] as CandidateDecision[], onBugs: [] as BugDecision[] };
  for (const [i, decision] of validate(
    listOf(z.looseObject({}, "an object"), 1000),
    decisions,
    fault("decisions"),
  ).entries()) {
    if ("candidate" in decision || !("memory" in decision))
      checked.onCandidates.push(validate(candidateDecision, decision, fault(`decisions.${i}`)));
    else checked.onBugs.push(validate(bugDecision, decision, fault(`decisions.${i}`)));
  }
  return checked;
}
