import { compareText } from "@mem/core/internal";
import { STOP_WORDS, sharedCount, stem } from "@mem/core/internal/text";
import { splitSpec } from "../../patterns/syntax.js";
import { splitWords } from "../derive/words.js";
import { tokensOf } from "../manifest/alternatives.js";
import { SHARED_TOKENS } from "../manifest/lint-manifest.js";
import type { ManifestMemory } from "../manifest/manifest.js";

/** A new memory, or one that the store of kind `installedIn` holds already. */
export interface ClusterMember {
  memory: ManifestMemory;
  installedIn?: string;
}

/** Memories that may say the same thing. At least one is new. */
export interface Cluster {
  /** The name of its first new member. */
  id: string;
  members: ClusterMember[];
  reasons: ("prompt" | "description" | "pretool")[];
}

interface Profile {
  tokens: Set<string>;
  words: Set<string>;
  specs: { tool: string; pattern: string; words: Set<string> }[];
  content: Set<string>;
}

const SHARED_WORDS = 3;
/** The score that the fewest shared tokens, or the fewest shared words, add up to. */
const ENOUGH = SHARED_WORDS * SHARED_TOKENS;
// Every rule has these, whatever it is about.
const RULE_WORDS = new Set(["always", "never", "use", "instead", "user"].map(stem));

/** Groups new memories with each other and with installed ones. Two installed memories are never compared. */
export function findClusters(fresh: readonly ManifestMemory[], installed: readonly ClusterMember[]): Cluster[] {
  const members: ClusterMember[] = [...fresh.map((memory) => ({ memory })), ...installed];
  const nodes = members.map((member) => ({
    profile: profileOf(member.memory),
    cluster: { id: member.memory.name, members: [member], reasons: [] } as Cluster,
  }));
  const laterKin = indexKin(nodes);
  for (const [i, node] of nodes.slice(0, fresh.length).entries()) {
    for (const other of laterKin(i)) {
      const reasons = likeness(node.profile, other.profile);
      if (reasons.length === 0) continue;
      const [kept, absorbed] = [node.cluster, other.cluster];
      kept.reasons = [...new Set([...kept.reasons, ...absorbed.reasons, ...reasons])];
      if (kept === absorbed) continue;
      kept.members.push(...absorbed.members);
      for (const each of nodes) if (each.cluster === absorbed) each.cluster = kept;
    }
  }
  return [...new Set(nodes.map(({ cluster }) => cluster))]
    .filter((cluster) => cluster.members.length > 1)
    .map((cluster) => {
      const own = new Set(cluster.members);
      const ordered = members.filter((member) => own.has(member));
      return { ...cluster, id: ordered[0]?.memory.name ?? cluster.id, members: ordered };
    })
    .sort((a, b) => compareText(a.id, b.id));
}

/** The installed memory that shares the most description words and prompt tokens with the new ones. */
export function closestTo(
  fresh: readonly ManifestMemory[],
  installed: readonly ManifestMemory[],
): ManifestMemory | undefined {
  const profiles = fresh.map(profileOf);
  const scores = installed
    .map(profileOf)
    .map(({ words, tokens }) =>
      profiles.reduce((sum, own) => sum + sharedCount(own.words, words) + sharedCount(own.tokens, tokens), 0),
    );
  return installed[scores.indexOf(Math.max(...scores))];
}

export function gatesTools({ events }: ManifestMemory): boolean {
  return events.includes("PreToolUse") || events.includes("PostToolUse");
}

/**
 * Makes a look-up of the later memories that share enough with a given one to be alike, without comparing every pair.
 */
function indexKin<Node extends { profile: Profile }>(nodes: readonly Node[]): (place: number) => Node[] {
  const holdersOf = new Map<string, number[]>();
  const entries = nodes.map(({ profile: { tokens, words, specs } }, place) => {
    const post = (key: string, weight: number): { holders: number[]; next: number; weight: number } => {
      const holders = holdersOf.get(key) ?? [];
      holdersOf.set(key, holders);
      return { holders, next: holders.push(place), weight };
    };
    return [
      ...[...tokens].map((token) => post(`prompt ${token}`, SHARED_WORDS)),
      ...[...words].map((word) => post(`description ${word}`, SHARED_TOKENS)),
      ...specs.flatMap((spec) => [spec.pattern, ...spec.words].map((part) => post(`${spec.tool}:${part}`, ENOUGH))),
    ];
  });
  return (place) => {
    const scores = new Map<number, number>();
    for (const { holders, next, weight } of entries[place] ?? []) {
      for (const other of holders.slice(next)) scores.set(other, (scores.get(other) ?? 0) + weight);
    }
    const kin = [...scores].flatMap(([other, score]) => (score >= ENOUGH && other !== place ? other : []));
    return kin.sort((a, b) => a - b).map((other) => nodes[other] as Node);
  };
}

function likeness(a: Profile, b: Profile): Cluster["reasons"] {
  return [
    ...(sharedCount(a.tokens, b.tokens) >= SHARED_TOKENS ? (["prompt"] as const) : []),
    ...(sharedCount(a.words, b.words) >= SHARED_WORDS ? (["description"] as const) : []),
    ...(gateTheSameCalls(a, b) ? (["pretool"] as const) : []),
  ];
}

/** Two patterns count as overlapping when the words of one are all in the other: `git push` and `git (push|pull)`. */
function gateTheSameCalls(a: Profile, b: Profile): boolean {
  if (a.content.size > 0 && b.content.size > 0 && sharedCount(a.content, b.content) === 0) return false;
  return a.specs.some((own) =>
    b.specs.some((other) => {
      const fewest = Math.min(own.words.size, other.words.size);
      const covered = fewest > 0 && sharedCount(own.words, other.words) === fewest;
      return own.tool === other.tool && (covered || own.pattern === other.pattern);
    }),
  );
}

function profileOf(memory: ManifestMemory): Profile {
  const words = splitWords(memory.description.slice(0, 2000)).filter(
    ({ text }) => text.length > 1 && !STOP_WORDS.has(text),
  );
  const specs = (gatesTools(memory) ? (memory.trigger_pretool ?? []) : []).map(splitSpec);
  return {
    tokens: new Set(tokensOf(memory.trigger_prompt)),
    words: new Set(words.map(({ text }) => stem(text)).filter((word) => !RULE_WORDS.has(word))),
    specs: specs.map((spec) => ({ ...spec, words: literalWords(spec.pattern) })),
    content: new Set(memory.trigger_pretool_content),
  };
}

function literalWords(pattern: string): Set<string> {
  return new Set(
    pattern
      .replace(/\\./g, " ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]{2,}/gu),
  );
}
