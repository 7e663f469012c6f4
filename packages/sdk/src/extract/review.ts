import { MemError, type Storage, type When } from "@mem/core";
import { isRecord } from "@mem/core/internal";
import {
  type BugDecision,
  type CandidateDecision,
  type CandidateOutcome,
  type Extraction,
  type Lesson,
  planReview,
  type ReviewPlan,
} from "@mem/extract";
import { change, type PlanRecorder, type SideEffects } from "../memories/change.js";
import { addTriggers, checkFires, checkTriggerOptions, type TriggerOptions } from "../memories/choose-triggers.js";
import { describeArrival, toEntry } from "../memories/entry.js";
import { namedFilesField } from "../memories/named-files.js";
import type { Workspace } from "../workspace.js";
import { proposedTriggers } from "./preview.js";

/** One answer of a review. A candidate that is saved takes `when` and `block`, as `remember` does. */
export type ReviewDecision = (CandidateDecision & { when?: When; block?: boolean }) | BugDecision;

/** Options of `review`. */
export interface ReviewSettings {
  /** What has no decision is left alone. Default: none. */
  decisions?: readonly ReviewDecision[];
  /** Also save each candidate that has its words and no conflict or caution, and forget each likely resolved bug. Default: `false`. */
  yolo?: boolean;
  /** `false` derives no triggers. Default: `true`. */
  triggers?: boolean;
  /** Default: `false`. */
  dryRun?: boolean;
}

/** What a review did. Each lesson that is stored says how it will reach an agent. */
export interface Reviewed extends ReviewPlan, SideEffects {
  outcomes: (CandidateOutcome & { arrives?: string })[];
}

export async function review(
  workspace: Workspace,
  extraction: Extraction,
  settings: ReviewSettings = {},
): Promise<Reviewed> {
  if (!Array.isArray(extraction?.candidates))
    throw new MemError("invalid_argument", "review takes the result of extract.");
  const { decisions, asked } = splitTriggers(settings.decisions ?? []);
  const memories = await workspace.memories();

  return change(memories, settings, async (recorder): Promise<Reviewed> => {
    const fieldsFor = (lesson: Lesson & { id?: string }): Record<string, unknown> | undefined => {
      const own = asked.get(lesson.id);
      return own ? addTriggers(lesson, own) : settings.triggers === false ? undefined : proposedTriggers(lesson);
    };
    const plan = await planReview({
      ...memories,
      store: recorder.store,
      extraction,
      decisions,
      yolo: settings.yolo,
      triggersFor: fieldsFor,
    });
    const summary = plan.changes.filter(({ path }) => plan.summaryPaths.includes(path));
    const outcomes: Reviewed["outcomes"] = [];
    for (const outcome of plan.outcomes)
      outcomes.push(await withArrival(memories.storage, recorder, outcome, asked.get(outcome.candidate)));
    return { ...plan, outcomes, changes: [...recorder.changes(), ...summary], ...recorder.sideEffects() };
  });
}

async function withArrival(
  storage: Storage,
  recorder: PlanRecorder,
  outcome: CandidateOutcome,
  asked: TriggerOptions | undefined,
): Promise<Reviewed["outcomes"][number]> {
  const holder = recorder.after(outcome.slug);
  if (!holder) return outcome;
  // A memory that already held the lesson, or took it in, has not been given the triggers that came with it.
  if (asked) await recorder.add({ action: "update", slug: holder.slug, patch: { fields: addTriggers(holder, asked) } });
  const named = outcome.outcome === "created" ? await namedFilesField(storage, holder) : {};
  if (named.named_files) await recorder.add({ action: "update", slug: holder.slug, patch: { fields: named } });
  const memory = recorder.after(holder.slug) ?? holder;
  if (asked) checkFires(memory, recorder.before(holder.slug), asked);
  return { ...outcome, arrives: describeArrival(toEntry(memory)) };
}

/** The extractor checks the rest of each decision. */
function splitTriggers(given: readonly ReviewDecision[]): {
  decisions: ReviewDecision[];
  asked: Map<string | undefined, TriggerOptions>;
} {
  if (!Array.isArray(given)) throw new MemError("invalid_input", "decisions must be a list.");
  const asked = new Map<string | undefined, TriggerOptions>();
  const decisions = given.map((decision: ReviewDecision) => {
    if (!isRecord(decision as unknown) || !("candidate" in decision)) return decision;
    const { when, block, ...rest } = decision;
    checkTriggerOptions({ when, block, triggers: rest.triggers === false ? false : undefined });
    if (when !== undefined || block) asked.set(rest.candidate, { when, block });
    return rest;
  });
  return { decisions, asked };
}
