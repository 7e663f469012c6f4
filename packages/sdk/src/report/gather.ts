import { basename } from "node:path";
import { type Diagnostic, MemError } from "@mem/core";
import { DAY_MS, formatDay, MEMORY_TYPES } from "@mem/core/internal";
import { readActivity } from "@mem/hooks/internal";
import { createReferenceTracker, type MemoryPair } from "@mem/refs";
import { sleep } from "../memories/retire.js";
import { openRouter, openSkills } from "../skills.js";
import { openTriggers } from "../triggers.js";
import type { Workspace } from "../workspace.js";
import { gatherLearning } from "./gather-learning.js";
import { type MemoryOverview, type ReportData, type SkillOverview, type TriggerOverview, top } from "./report-data.js";

const WEEK_MS = 7 * DAY_MS;
const WEEKS = 26;

type Gathered<Overview> = Promise<[overview: Overview, diagnostics: Diagnostic[]]>;

/** Collects the figures of the report. It writes nothing. */
export async function gatherReport(workspace: Workspace): Promise<ReportData> {
  const now = workspace.deps.now();
  const [memories, memoryProblems] = await gatherMemories(workspace).catch(unlessTurnedOff);
  const [triggers, triggerProblems] = await gatherTriggers(workspace);
  const [skills, skillProblems] = await gatherSkills(workspace, now);
  // Several libraries read the same file.
  const problems = [...memoryProblems, ...triggerProblems, ...skillProblems];
  const diagnostics = [...new Map(problems.map((found) => [`${found.file}\n${found.message}`, found])).values()];
  const project = basename(workspace.deps.project.mainRoot);
  const learning = await gatherLearning(workspace);
  return { project, generatedAt: now.toISOString(), memories, learning, triggers, skills, diagnostics };
}

function unlessTurnedOff(error: unknown): [null, Diagnostic[]] {
  if (MemError.is(error, "memories_disabled")) return [null, []];
  throw error;
}

async function gatherMemories(workspace: Workspace): Gathered<MemoryOverview> {
  const opened = await workspace.memories();
  const { memories } = await opened.store.list();
  const { trackers } = await createReferenceTracker(opened).list();
  const plan = await sleep(workspace, { dryRun: true });

  const counts = new Map(trackers.map(({ slug, references }) => [slug.toLowerCase(), references]));
  const all = memories.map(({ slug, title, type }) => ({
    slug,
    title,
    type,
    references: counts.get(slug.toLowerCase()) ?? 0,
  }));
  const active = all.filter(({ type }) => type !== "archived");
  const cited = active.filter(({ references }) => references > 0).sort((a, b) => b.references - a.references);
  const byType = MEMORY_TYPES.map((type) => {
    const ofType = all.filter((memory) => memory.type === type);
    return { type, count: ofType.length, cited: ofType.filter(({ references }) => references > 0).length };
  });

  const titles = new Map(memories.map(({ slug, title }) => [slug, title]));
  const titleOf = (slug: string): string => titles.get(slug) ?? slug;
  const idle = [
    ...(["archive", "demote"] as const).flatMap((next) =>
      plan.actions.filter(({ action }) => action === next).map((step) => ({ ...step, next })),
    ),
    ...plan.flagged
      .filter(({ reason }) => reason.includes("idle"))
      .map((flag) => ({ ...flag, next: "review" as const })),
  ].map(({ slug, reason, next }) => ({ slug, title: titleOf(slug), reason, next }));
  const pairsOf = (relation: "conflict" | "near-duplicate", pairs: MemoryPair[]): MemoryOverview["pairs"]["items"] =>
    pairs.map((pair) => ({ relation, ...pair, titles: pair.slugs.map(titleOf) }));
  const pairs = [...pairsOf("conflict", plan.conflicts), ...pairsOf("near-duplicate", plan.nearDuplicates)];

  const totals = { active: active.length, cited: cited.length, byType };
  return [{ ...totals, mostCited: top(cited), idle: top(idle), pairs: top(pairs) }, plan.diagnostics];
}

async function gatherTriggers(workspace: Workspace): Gathered<TriggerOverview> {
  const { memories, diagnostics } = await openTriggers(workspace).load();
  const { state, project } = workspace.deps;
  const { triggers, overrides } = await readActivity({ state, mainRoot: project.mainRoot });
  const acted = new Set(triggers.map(({ name }) => name));
  const overview = {
    loaded: memories.length,
    fired: triggers.reduce((sum, { fired }) => sum + fired, 0),
    blocked: triggers.reduce((sum, { blocked }) => sum + blocked, 0),
    busiest: top(triggers.map(({ lastAt: _, ...counts }) => counts)),
    silent: top(memories.map(({ name }) => name).filter((name) => !acted.has(name))),
    overrides: top(
      overrides.toReversed().map(({ name, reason, at }) => ({ name, reason, day: formatDay(new Date(at)) })),
    ),
  };
  return [overview, diagnostics];
}

async function gatherSkills(workspace: Workspace, now: Date): Gathered<SkillOverview> {
  const router = await openRouter(workspace);
  const { overall, timeline, usage, risks } = await router.health();
  const lifecycle = await openSkills(workspace);
  const listing = await lifecycle.list();
  const { proposals } = await lifecycle.plan();

  // One run with a wrong date must not push every real week off the chart.
  const past = timeline.filter(({ week }) => Date.parse(week) <= +now);
  const since = Date.parse(past.at(-1)?.week ?? "") - WEEKS * WEEK_MS;
  const drafts = listing.skills
    .filter(({ stage }) => stage === "draft")
    .map(({ name, description, invocationCount: successes, needsProcedure }) => {
      return { name, description, successes, needed: lifecycle.settings.promoteThreshold, needsProcedure };
    });
  const demotions = proposals.map(({ name, reason }) => ({ skill: name, reason: `demotion is proposed: ${reason}` }));
  const overview = {
    overall,
    timeline: past.filter(({ week }) => Date.parse(week) > since),
    usage: top(usage.map(({ timeline: _, ...skill }) => skill)),
    risks: top([...risks, ...demotions]),
    drafts: top(drafts.sort((a, b) => b.successes - a.successes)),
  };
  return [overview, [...router.diagnostics, ...listing.diagnostics]];
}
