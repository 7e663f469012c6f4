import { plural } from "@mem/core/internal";
import type {
  Cluster,
  Discovery,
  Manifest,
  ManifestIssue,
  ManifestLint,
  OpenQuestion,
  ReadyProposal,
  SmokeTest,
  Staleness,
  WriteResult,
} from "@mem/triggers/crystallize";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { table } from "../../terminal/layout.js";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";
import { shownPath } from "../triggers/load.js";

const REASONS = { prompt: "prompt keywords", description: "description words", pretool: "tool calls" };

export function formatDiscovery({ repo, current, siblings, existingStores }: Discovery): string {
  const sources = [current, ...siblings].map(({ branch, count, dir, worktree }) => [
    worktree ? branch : `${branch} (no worktree)`,
    String(count),
    dir,
  ]);
  const stores = existingStores.map(({ kind, dir }) => [kind, dir]);
  return [
    `${bold(`Auto-memory of ${repo}`)}\n${table(sources, ["branch", "notes", "folder"])}`,
    `${bold("Stores")}\n${table(stores) || "None yet. Make one with `mem triggers init`."}`,
  ].join("\n\n");
}

export function formatStaleness({ store, results, summary }: Staleness): string {
  const rows = results
    .filter(({ status }) => status !== "fresh")
    .map((r) => [r.source, r.status, r.memories.join(", ")]);
  const { fresh, drifted, orphan, unverifiable } = summary;
  return [
    ...(rows.length > 0 ? [table(rows, ["source", "status", "memories"]), ""] : []),
    `Sources of the ${store} store: ${fresh} fresh, ${drifted} drifted, ${orphan} orphan, ${unverifiable} unverifiable.`,
    ...(orphan > 0
      ? ["An orphan's source is gone. Delete the memory's file, or only the line with that source's hash."]
      : []),
  ].join("\n");
}

export function formatIssues({ errors, warnings }: ManifestLint): string {
  const line =
    (label: string) =>
    ({ rule, memory, message }: ManifestIssue): string =>
      `${label} ${memory ? `${memory}: ` : ""}${message} ${dim(rule)}`;
  const total = `${plural(errors.length, "error")}, ${plural(warnings.length, "warning")}.`;
  return [...errors.map(line(red("error"))), ...warnings.map(line(yellow("warning"))), total].join("\n");
}

export function formatWrite(context: Context, { written, skipped, errors }: WriteResult, dryRun = false): string {
  return [
    ...written.map(({ path }) => `${dryRun ? "Would write" : green("Wrote")} ${shownPath(context, path)}`),
    ...skipped.map(({ path }) => `Skipped ${shownPath(context, path)}, which exists`),
    ...errors.map(({ name, reason }) => `${red("error")} ${name || "(no name)"}: ${reason}`),
  ].join("\n");
}

export function formatPreview({ memories }: Manifest, replaced: readonly string[]): string {
  const rows = memories.map(({ name, events, when, inject, enforce }, i) => [
    String(i + 1),
    name,
    [...events, ...(when ? [`when ${JSON.stringify(when)}`] : [])].join(","),
    inject ?? "summary",
    [enforce === "block" && yellow("blocks"), replaced.includes(name) && "replaces its file"]
      .filter(Boolean)
      .join(", "),
  ]);
  return table(rows, ["N", "name", "events", "inject"]);
}

export function formatCluster({ members, reasons }: Cluster): string {
  const rows = members.map(({ memory, installedIn }) => [
    memory.name,
    installedIn ? `in the ${installedIn} store` : "new",
    memory.description.slice(0, 100),
  ]);
  return `${table(rows)}\n${dim(`They share ${reasons.map((reason) => REASONS[reason]).join(" and ")}.`)}`;
}

/** An open question for someone without a terminal: what it is about, and the flag that answers it. */
export function formatDecision({ question, name, staleness, cluster }: OpenQuestion): string {
  const ids = question.options.map(({ id }) => (id === "keep-one" ? "keep-one:NAME" : id)).join("|");
  const flags: Record<string, string> = {
    sources: "--source FOLDER[,FOLDER]",
    examples: `--example "${name}=PHRASE" for each phrase, or --skip ${name}`,
    clusters: `--cluster ${name}=${ids}`,
  };
  return [
    question.message,
    ...(question.id === "sources" ? [table(question.options.map(({ id, label }) => [id, label]))] : []),
    ...(staleness ? [formatStaleness(staleness)] : []),
    ...(cluster ? [formatCluster(cluster)] : []),
    `Answer with ${flags[question.id] ?? `--${question.id} ${ids}`}.`,
  ].join("\n");
}

export function decisionJson({ question, name, staleness, cluster }: OpenQuestion): object {
  const members = cluster?.members.map(({ memory, installedIn }) => ({
    name: memory.name,
    description: memory.description,
    installed_in: installedIn ?? null,
  }));
  return {
    question,
    name,
    staleness: staleness && toSnakeCase(staleness),
    cluster: cluster && { ...cluster, members },
  };
}

/** What a run left out or took for granted. */
export function formatRemarks({ leftOut, assumed, suggestBlock }: ReadyProposal, suggest: boolean): string[] {
  const defaults: Record<string, string> = {
    sources: "Read only this repository's own auto-memory. Choose folders with --source.",
    store: "Chose the first store. Choose another with --store.",
    drift: "Left drifted memories as they are. Update them with --drift rederive.",
  };
  return [
    ...leftOut.map(({ name, reason }) => `Left out ${name}: ${reason}.`),
    ...assumed.flatMap(({ question, cluster }) =>
      cluster ? `${question.message} Kept all. Choose with --cluster.` : (defaults[question.id] ?? []),
    ),
    ...(suggest && suggestBlock.length > 0
      ? [`Advice arrives after a command ran. To prevent it instead, add --block ${suggestBlock.join(",")}.`]
      : []),
  ];
}

export function closingLine(store: string, written: number, skipped: number, sample: SmokeTest | undefined): string {
  const verdict = sample?.fired ? "fired correctly" : "did not fire";
  const tried = sample ? `Sample ${verdict}: ${sample.name}.` : "No sample to test.";
  return `Crystallized ${written} memories into ${store} store. ${tried} ${skipped} skipped (already exist). Auto-memory originals preserved.`;
}
