import { plural } from "@mem/core/internal";
import type { Candidate, CandidateDecision, Decision, Extraction, ResolvedBug } from "@mem/extract";
import { formatCandidate } from "@mem/extract/internal";
import { commaList } from "../../command.js";
import { print } from "../../terminal/output.js";
import { askText, choose, confirm } from "../../terminal/prompts.js";
import { askSettlements } from "./ask-settlement.js";
import { styleReport } from "./format.js";

/** Says how a lesson would reach an agent under these decisions, if it would get triggers. */
export type TriggerPreview = (decisions: CandidateDecision[]) => Promise<string | undefined>;

const TYPES = ["core", "redflag", "goal", "learning", "idea"] as const;

/** Walks the user through the candidates and resolved bugs, or only through those whose ids are in `only`. */
export async function askDecisions(
  extraction: Extraction,
  options: { only?: readonly string[]; preview?: TriggerPreview },
): Promise<Decision[]> {
  const { only, preview } = options;
  const { candidates, moreCandidates, resolvedBugs } = extraction;
  const decisions: Decision[] = [];
  const askEach = async (list: Candidate[]): Promise<void> => {
    for (const candidate of list) decisions.push(...(await askCandidate(candidate, preview)));
  };
  await askEach(only ? [...candidates, ...moreCandidates].filter(({ id }) => only.includes(id)) : candidates);
  if (
    !only &&
    moreCandidates.length > 0 &&
    (await confirm(`Look at ${plural(moreCandidates.length, "more candidate")}?`, false))
  ) {
    for (const [i, candidate] of moreCandidates.entries()) {
      if (i > 0 && i % 5 === 0 && !(await confirm(`Look at the other ${moreCandidates.length - i}?`, false))) break;
      await askEach([candidate]);
    }
  }
  for (const bug of resolvedBugs) if (!only || only.includes(bug.slug)) decisions.push(await askBug(bug));
  return decisions;
}

async function askCandidate(candidate: Candidate, preview: TriggerPreview | undefined): Promise<CandidateDecision[]> {
  const { id, conflicts, nearest } = candidate;
  print(`\n${styleReport(formatCandidate(candidate))}`);
  const twin = conflicts.length === 0 ? nearest.find(({ relation }) => relation === "near-duplicate") : undefined;
  const saves = [
    {
      id: "accept" as const,
      label: conflicts.length > 0 ? "Settle its conflict" : twin ? "Accept, and keep both" : "Accept",
    },
    { id: "edit" as const, label: "Edit, then accept" },
  ];
  const answer = await choose(`Candidate ${candidate.rank}`, [
    ...(candidate.needsWords ? saves.toReversed() : saves),
    ...(twin
      ? [
          { id: "merge" as const, label: `Merge into ${twin.slug}` },
          { id: "update" as const, label: `Update ${twin.slug} with it` },
        ]
      : []),
    { id: "skip", label: "Skip" },
  ]);
  if (answer === "skip") return [{ candidate: id, action: "skip" }];

  let edit = answer === "edit" ? await askEdit(candidate) : undefined;
  const lesson = { ...candidate, ...edit };
  const settlements =
    answer === "merge" || answer === "update"
      ? [{ action: answer, memory: twin?.slug }]
      : await askSettlements(lesson, conflicts);
  if (settlements.some(({ action }) => action === "keep-existing")) return [{ candidate: id, action: "keep-existing" }];
  const host = nearest.find(({ slug }) =>
    settlements.some(({ action, memory }) => action === "merge" && memory === slug),
  );
  if (host && !edit) edit = { title: await askText("Title of the merged memory", host.title, titleProblem) };

  const actions = settlements.length > 0 ? settlements : [{ action: "accept" as const }];
  const decisions = actions.map((action) => ({ candidate: id, edit, ...action }));
  const arrives = await preview?.(decisions);
  if (arrives) print(`\n  ${arrives}`);
  const triggers = arrives !== undefined && (await confirm("Keep these triggers?", true));
  return decisions.map((decision) => ({ ...decision, triggers }));
}

async function askEdit(candidate: Candidate): Promise<CandidateDecision["edit"]> {
  const types = [candidate.type, ...TYPES.filter((type) => type !== candidate.type)];
  return {
    title: await askText("Title", candidate.title, titleProblem),
    description: await askText("Description", candidate.description, (text) =>
      text === "" ? "Write a description." : undefined,
    ),
    type: await choose(
      "Type",
      types.map((type) => ({ id: type, label: type })),
    ),
    tags: commaList(await askText("Tags", candidate.tags.join(", "))),
  };
}

function titleProblem(title: string): string | undefined {
  return title === "" || title.length > 120 ? "A title has 1 to 120 characters." : undefined;
}

async function askBug({ slug, title, confidence, evidence }: ResolvedBug): Promise<Decision> {
  print(`\n${styleReport(`  1. [${confidence}] ${title}\n     Evidence: ${evidence}`)}`);
  const forget = await confirm("Forget this red flag? A copy goes to the source archive.", confidence === "likely");
  return { memory: slug, action: forget ? "forget" : "keep" };
}
