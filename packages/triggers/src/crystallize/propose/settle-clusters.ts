import { MemError } from "@mem/core/internal";
import { isExpired, type TriggerMemory } from "../../trigger-memory.js";
import { type Cluster, type ClusterMember, closestTo, findClusters } from "../cluster/find-clusters.js";
import { mergeMemories } from "../cluster/merge.js";
import { toManifest } from "../manifest/convert.js";
import type { ManifestMemory } from "../manifest/manifest.js";
import { answerFor, type Batch, type Choices, type ClusterChoice } from "./proposal.js";
import { askAboutCluster, blockerIn } from "./questions.js";

/** The new memories that remain once each cluster has had its choice. An open one keeps all its members. */
export function settleClusters(
  batch: Batch,
  fresh: readonly ManifestMemory[],
  installed: readonly ClusterMember[],
  answers: Choices["clusters"],
): ManifestMemory[] {
  let remaining = [...fresh];
  for (const cluster of findClusters(fresh, installed)) {
    const named = cluster.members.map(({ memory }) => answerFor(answers, memory.name)).find(Boolean);
    const choice = named ?? answerFor(answers, "*");
    if (!choice || (!named && choice.action === "merge" && blockerIn(cluster))) {
      batch.open.push(askAboutCluster(cluster));
      continue;
    }
    const own = cluster.members.filter(({ installedIn }) => !installedIn).map(({ memory }) => memory);
    const kept = settle(batch, cluster, own, choice);
    remaining = remaining.flatMap((memory) => (memory === own[0] ? kept : own.includes(memory) ? [] : memory));
  }
  return remaining;
}

/** The installed memories that can still fire, each as this batch leaves it. */
export function rivals(batch: Batch, loaded: readonly TriggerMemory[], now: () => Date): ClusterMember[] {
  return loaded
    .filter((memory) => !memory.disabled && !isExpired(memory, now))
    .map((memory) => {
      const updated =
        memory.store === batch.store ? batch.memories.find(({ name }) => name === memory.name) : undefined;
      return { memory: updated ?? toManifest(memory), installedIn: memory.store };
    });
}

function settle(batch: Batch, cluster: Cluster, own: ManifestMemory[], choice: ClusterChoice): ManifestMemory[] {
  const keep = (kept: ManifestMemory[], reason: string): ManifestMemory[] => {
    for (const memory of own) if (!kept.includes(memory)) batch.leftOut.push({ name: memory.name, reason });
    return kept;
  };
  const names = cluster.members.map(({ memory }) => memory.name);
  switch (choice.action) {
    case "keep-all":
      return own;
    case "skip":
      return keep([], "its group was skipped");
    case "keep-one":
      if (!names.includes(choice.name)) throw invalid(`"${choice.name}" is not one of ${names.join(", ")}.`);
      return keep(
        own.filter(({ name }) => name === choice.name),
        `${choice.name} was kept instead`,
      );
    case "merge":
      return [merge(batch, cluster, own, choice)];
    default:
      throw invalid("A cluster takes merge, keep-all, keep-one or skip.");
  }
}

/** The named or else the closest member in the target store takes the others in. Further installed ones stay as they are. */
function merge(
  batch: Batch,
  cluster: Cluster,
  own: readonly ManifestMemory[],
  { name, description }: { name?: string; description?: string },
): ManifestMemory {
  const blocker = blockerIn(cluster);
  if (blocker) throw invalid(`${blocker} blocks tool calls, and a merge would widen that. Keep all, or keep one.`);
  const inTarget = cluster.members.filter(({ installedIn }) => installedIn === batch.store).map(({ memory }) => memory);
  const host = inTarget.find((memory) => memory.name === name) ?? closestTo(own, inTarget);
  if (host && name !== undefined && name !== host.name) {
    throw invalid(`${host.name} is installed, so the merged memory keeps that name. Leave the name out.`);
  }
  if (host) batch.force.push(host.name);
  const merged = mergeMemories([...(host ? [host] : []), ...own] as [ManifestMemory, ...ManifestMemory[]]);
  return { ...merged, name: name ?? merged.name, description: description ?? merged.description };
}

function invalid(message: string): MemError {
  return new MemError("invalid_argument", message);
}
