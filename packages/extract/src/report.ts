import { oneLine } from "@mem/core/internal";
import { RESOLUTIONS } from "./candidates/near-memories.js";
import type { Candidate, Extraction, ItemResult, NearMemory, ResolvedBug } from "./extraction.js";
import { placeOf } from "./work-file.js";

/** The report of an extraction as plain text. */
export function formatReport(
  extraction: Extraction,
  options: {
    /** Also show the candidates beyond the limit. Default: `false`. */
    all?: boolean;
  } = {},
): string {
  const { candidates, moreCandidates, resolvedBugs, question } = extraction;
  if (extraction.items?.length === 0) return `Every finished ${extraction.unitOfWork} has been extracted.`;
  if (question) return [formatOpening(extraction), ...(extraction.items ? [] : [question.message])].join("\n\n");
  const shown = options.all ? [...candidates, ...moreCandidates] : candidates;
  const hidden = options.all ? 0 : moreCandidates.length;
  return [
    formatPreamble(extraction),
    shown.length > 0 ? `Top ${counted(shown.length, "candidate fact")}:` : formatEmpty(extraction),
    ...shown.map((candidate) => formatCandidate(candidate, extraction.items !== undefined)),
    ...shown.flatMap((candidate) => candidate.conflicts.map((conflict) => formatConflict(candidate, conflict))),
    ...(hidden > 0
      ? [`${counted(hidden, "more candidate")} excluded by the limit, a model or an earlier review.`]
      : []),
    ...(resolvedBugs.length > 0 ? formatResolvedBugs(resolvedBugs) : []),
  ].join("\n\n");
}

export function formatPreamble(extraction: Extraction): string {
  return `${formatOpening(extraction)}\n\n${formatComparison(extraction)}`;
}

function formatOpening({ unitOfWork, source, verification, changes, question, items }: Extraction): string {
  if (items) return [`Analysing ${counted(items.length, unitOfWork)}...`, ...items.map(formatItem)].join("\n");
  const { complete, signal, subtasks } = verification;
  const lines = [
    `Analysing ${unitOfWork} "${source}"...`,
    complete
      ? `✅ Execution verified: ${subtasks ? `${counted(subtasks, "subtask")} complete` : signal}`
      : `❔ Execution not verified: ${signal}`,
  ];
  if (changes) {
    const verdict =
      changes.count > changes.threshold ? `over the threshold of ${changes.threshold}` : "within threshold";
    lines.push(`📊 ${counted(changes.count, "repo change")} since start (${verdict})`);
  } else if (!question) lines.push("📊 Repo changes not counted: no git history was read");
  return lines.join("\n");
}

function formatItem({ source, question, error, verification }: ItemResult): string {
  if (question || error)
    return `${error ? "❌" : "❔"} ${source} was left out. ${oneLine((error ?? question)?.message ?? "")}`;
  return `${verification?.complete ? "✅" : "❔"} ${source}: ${verification?.signal}`;
}

function formatComparison({ comparedWith, duplicates, rejected }: Extraction): string {
  return [
    `Comparing with ${counted(comparedWith, "existing memory", "existing memories")}...`,
    ...(duplicates.length > 0 ? [`Dropped ${counted(duplicates.length, "exact duplicate")}.`] : []),
    ...rejected.map(({ title, reason }) => `Dropped "${title}": ${reason}`),
  ].join("\n");
}

function formatEmpty({ status, unitOfWork, items }: Extraction): string {
  return status === "already_captured"
    ? "All potential insights are already captured in existing memories or an earlier review."
    : `Nothing in ${items ? "them" : `this ${unitOfWork}`} is worth remembering.`;
}

export function formatCandidate(candidate: Candidate, withSource = false): string {
  const { id, rank, type, title, description, tags, scope, rationale, evidence, nearest, caution } = candidate;
  const details = [
    description,
    `Tags: ${tags.join(", ")}`,
    `Scope: ${scope}`,
    ...(withSource ? [`Source: ${candidate.source}`] : []),
    `Rationale: ${rationale}`,
    `Evidence: ${evidence.slice(0, 2).map(placeOf).join(", ")}`,
    ...candidate.conflicts.map((conflict) => `Conflicts with: ${conflict.title} (${conflict.slug})`),
    ...nearest
      .filter(({ relation }, i) => relation !== "conflict" && (relation !== "novel" || i === 0))
      .map(formatNear),
    ...(caution ? [`Caution: ${caution}`] : []),
    ...(candidate.needsWords ? ["Needs words: the title is only an excerpt of the passage."] : []),
    ...(candidate.arrives ? [`If saved: ${candidate.arrives}`] : []),
    `Id: ${id}`,
  ];
  const number = `  ${rank}. `;
  return [`${number}[${type}] ${title}`, ...details.map((line) => " ".repeat(number.length) + oneLine(line))].join(
    "\n",
  );
}

export function formatNear({ relation, title, slug, suggestion, references }: NearMemory): string {
  const label = relation === "near-duplicate" ? "Near-duplicate of" : relation === "related" ? "Related:" : "Nearest:";
  return `${label} ${oneLine(title)} (${slug}${references ? `, cited ${counted(references, "time")}` : ""})${suggestion ? `; suggested: ${suggestion}` : ""}`;
}

export function formatConflict(
  candidate: { title: string; description?: string },
  conflict: NearMemory,
  { withOptions = true } = {},
): string {
  const described = ({ title, description }: { title: string; description?: string }): string[] =>
    description && description !== title ? [`  ${oneLine(description)}`] : [];
  return [
    "⚠️ Conflict detected:",
    "",
    `  Candidate: ${oneLine(candidate.title)}`,
    ...described(candidate),
    "",
    "  Conflicts with existing memory:",
    `  File: ${conflict.path}`,
    `  Title: ${oneLine(conflict.title)}`,
    ...described(conflict),
    ...(conflict.references ? [`  Cited: ${counted(conflict.references, "time")}`] : []),
    "",
    `  Why: ${oneLine(conflict.reason)}`,
    ...(withOptions ? ["", "  Resolution options:", ...RESOLUTIONS.map(({ label }, i) => `  ${i + 1}. ${label}`)] : []),
  ].join("\n");
}

function formatResolvedBugs(bugs: ResolvedBug[]): string[] {
  return [
    `🐛 Resolved bugs detected — ${counted(bugs.length, "redflag memory", "redflag memories")} may no longer be needed:`,
    ...bugs.map(
      ({ confidence, title, memoryPath, evidence }, i) =>
        `  ${i + 1}. [${confidence}] ${oneLine(title)}\n     File: ${memoryPath}\n     Evidence: ${oneLine(evidence)}`,
    ),
    "A red flag that is forgotten here is first copied to the source archive. Moving the copy back restores it.",
  ];
}

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
