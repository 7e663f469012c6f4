import type { Question } from "@mem/core";
import type { Cluster } from "../cluster/find-clusters.js";
import type { NoteSource } from "../sources/discover.js";
import type { Staleness } from "../sources/staleness.js";
import type { OpenQuestion } from "./proposal.js";

export function askForSources(sources: readonly NoteSource[]): OpenQuestion {
  const options = sources.map(({ hash, branch, count, worktree }) => {
    const doubt = worktree ? "" : ", a similar name but no worktree of this repository";
    return [hash, `${branch} (${count} ${count === 1 ? "memory" : "memories"})${doubt}`] as const;
  });
  return { question: question("sources", "Which auto-memory folders should be read?", options) };
}

export function askForStore(kinds: readonly string[]): OpenQuestion {
  const options = kinds.map((kind) => [kind, kind] as const);
  return { question: question("store", "Which store should the memories go to?", options) };
}

export function askAboutDrift(staleness: Staleness): OpenQuestion {
  const message = `Some memories in the ${staleness.store} store no longer agree with their sources.`;
  const options = [
    ["rederive", "Re-derive drifted memories now"],
    ["continue", "Continue without re-deriving"],
    ["abort", "Abort"],
  ] as const;
  return { question: question("drift", message, options), staleness };
}

export function askAboutCluster(cluster: Cluster): OpenQuestion {
  const names = cluster.members.map(({ memory }) => memory.name).join(", ");
  const options = [
    ...(blockerIn(cluster) ? [] : [["merge", "Merge into one"] as const]),
    ["keep-all", "Keep all"],
    ["keep-one", "Keep only one"],
    ["skip", "Skip the group"],
  ] as const;
  return { question: question("clusters", `These memories overlap: ${names}.`, options), name: cluster.id, cluster };
}

/**
 * The member of a cluster that blocks, if any. A merge widens the triggers, which must not happen to a block unasked.
 */
export function blockerIn({ members }: Cluster): string | undefined {
  return members.find(({ memory }) => memory.enforce === "block")?.memory.name;
}

function question(id: string, message: string, options: readonly (readonly [string, string])[]): Question {
  return { id, message, options: options.map(([id, label]) => ({ id, label })) };
}
