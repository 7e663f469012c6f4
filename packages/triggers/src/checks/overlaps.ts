import { foldKey } from "@mem/core/internal";
import { jaccard } from "@mem/core/internal/text";
import { createMatcher } from "../match/create-matcher.js";
import { CUT_SHORT, compilePattern, noEffort, type Pattern, search } from "../patterns/search.js";
import { composed, splitSpec } from "../patterns/syntax.js";
import { createTriggerMemory, type TriggerMemory } from "../trigger-memory.js";
import { samplesOf } from "./samples.js";

const SEVERITIES = ["low", "medium", "high"] as const;
/** Each token, body and spec is paired with at most this many memories, so that a large store lints in linear time. */
const MOST_PARTNERS = 20;

/** Two memories that tend to fire together. */
export interface Overlap {
  rule: "trigger-overlap" | "trigger-body-overlap" | "pretool-overlap";
  a: string;
  b: string;
  severity: (typeof SEVERITIES)[number];
  message: string;
}

type Found = [rule: Overlap["rule"], a: TriggerMemory, b: TriggerMemory, level: number, message: string];

/** Worst first. A shared domain or a `[[link]]` says that a pair is meant, which makes it low. */
export function findOverlaps(memories: readonly TriggerMemory[]): Overlap[] {
  const prompted = memories.filter(({ events, triggerPrompt }) => triggerPrompt && events.includes("UserPromptSubmit"));
  const found = [...promptOverlaps(prompted), ...bodyOverlaps(prompted, memories), ...specOverlaps(memories)];
  const overlaps = found.map(([rule, a, b, level, message]): Overlap => {
    const meant = linksTo(a, b) || linksTo(b, a) || sharesDomain(a, b);
    return { rule, a: a.name, b: b.name, severity: SEVERITIES[meant ? 0 : level] ?? "high", message };
  });
  return overlaps.sort((x, y) => SEVERITIES.indexOf(y.severity) - SEVERITIES.indexOf(x.severity));
}

/** A note called `follow_up` is crystallized as `follow-up`, while links to it stay as they were written. */
function linksTo({ body }: TriggerMemory, { name }: TriggerMemory): boolean {
  return [...body.matchAll(/\[\[([^[\]\n]{1,200})\]\]/g)].some(([, link = ""]) => foldKey(link) === foldKey(name));
}

/** The alternatives of a prompt pattern. */
export function tokensOf({ triggerPrompt = "" }: TriggerMemory): Set<string> {
  return new Set(samplesOf(triggerPrompt).map((sample) => sample.trim().toLowerCase()));
}

function* promptOverlaps(memories: readonly TriggerMemory[]): Generator<Found> {
  const owners = new Map<string, { memory: TriggerMemory; tokens: Set<string> }[]>();
  for (const memory of memories) {
    const own = { memory, tokens: tokensOf(memory) };
    for (const other of new Set([...own.tokens].flatMap((token) => owners.get(token) ?? []))) {
      const score = jaccard(own.tokens, other.tokens);
      if (score < 0.25) continue;
      const acrossDomains = domainsOf(memory).length > 0 && domainsOf(other.memory).length > 0;
      const shared = [...own.tokens].filter((token) => other.tokens.has(token)).join(", ");
      const message = `Their prompt triggers share ${Math.round(score * 100)}% of their words: ${shared}.`;
      yield ["trigger-overlap", other.memory, memory, Number(score >= 0.5) + Number(acrossDomains), message];
    }
    for (const token of own.tokens) owners.set(token, [...(owners.get(token) ?? []), own].slice(-MOST_PARTNERS));
  }
}

function* bodyOverlaps(prompted: readonly TriggerMemory[], all: readonly TriggerMemory[]): Generator<Found> {
  const matcher = createMatcher(prompted);
  const patterns = new Map<TriggerMemory, Pattern | undefined>();
  for (const other of all) {
    const matches = matcher.match({ hook_event_name: "UserPromptSubmit", prompt: other.body });
    for (const { memory } of matches.slice(0, MOST_PARTNERS)) {
      if (memory === other) continue;
      const pattern = patterns.get(memory) ?? compilePattern(memory.triggerPrompt ?? "", "");
      patterns.set(memory, pattern);
      const hits = pattern ? countHits(pattern, composed(other.body), 4) : 0;
      const message = `The prompt trigger of ${memory.name} hits the body of ${other.name} ${hits < 4 ? hits : "4 or more"} times.`;
      if (hits >= 2) yield ["trigger-body-overlap", memory, other, hits < 4 ? 1 : 2, message];
    }
  }
}

function countHits(pattern: Pattern, text: string, most: number): number {
  let end = 0;
  for (let hits = 0; hits < most; hits++) {
    const [views, effort] = [[{ text, printed: [[0, end] as const] }], noEffort()];
    const { found } = search(pattern, views, { skipPrinted: true, isVital: false }, effort);
    if (!found || found === CUT_SHORT || found.text === "") return hits;
    end = found.at + found.text.length;
  }
  return most;
}

/** One spec covers another if it matches all its samples. Memories that wait for different content do not overlap. */
function* specOverlaps(memories: readonly TriggerMemory[]): Generator<Found> {
  const groups = new Map<string, TriggerMemory[]>();
  for (const memory of memories) {
    const events = memory.events.filter((event) => event.endsWith("ToolUse"));
    if (events.length === 0 || memory.triggerPretool.length === 0) continue;
    const gate = events.includes("PreToolUse")
      ? JSON.stringify(memory.triggerPretoolContent.toSorted())
      : JSON.stringify([memory.triggerPosttoolContent.toSorted(), memory.triggerPosttoolExit]);
    const group = groups.get(gate) ?? [];
    groups.set(gate, group);
    group.push(memory);
  }
  for (const group of groups.values()) if (group.length > 1) yield* overlapsInGroup(group);
}

function* overlapsInGroup(group: readonly TriggerMemory[]): Generator<Found> {
  const specsOnly = group.map(({ triggerPretool }, id) =>
    createTriggerMemory({ name: String(id), events: ["PreToolUse"], triggerPretool }),
  );
  const matcher = createMatcher(specsOnly);
  const firing = new Map<string, number[]>();
  const pairs = new Map<string, Found>();
  for (const [id, memory] of group.entries()) {
    const calls = memory.triggerPretool.map(splitSpec).flatMap(({ tool, pattern }) => {
      return samplesOf(pattern).map((subject) => ({ tool, subject, label: `${tool}: ${subject}`.trim() }));
    });
    const shared = new Map<number, string[]>();
    for (const { tool, subject, label } of calls) {
      if (!firing.has(label)) {
        const matches = matcher.match({ hook_event_name: "PreToolUse", tool_name: tool, tool_input: { subject } });
        firing.set(
          label,
          matches.slice(0, MOST_PARTNERS).map(({ name }) => Number(name)),
        );
      }
      for (const other of firing.get(label) ?? []) shared.set(other, [...(shared.get(other) ?? []), label]);
    }
    for (const [otherId, labels] of shared) {
      const other = group[otherId];
      const key = [id, otherId].sort().join();
      if (!other || other === memory || pairs.get(key)?.[3] === 2) continue;
      const covers = labels.length === calls.length;
      const lead = covers
        ? `The tool specs of ${other.name} cover those of ${memory.name}`
        : "Their tool specs intersect";
      pairs.set(key, ["pretool-overlap", other, memory, covers ? 2 : 1, `${lead}, as on "${labels[0]}".`]);
    }
  }
  yield* pairs.values();
}

function domainsOf({ fields }: TriggerMemory): string[] {
  return String(fields.domain ?? "").match(/[^\s,[\]"']+/g) ?? [];
}

function sharesDomain(a: TriggerMemory, b: TriggerMemory): boolean {
  const theirs = domainsOf(b);
  const within = (inner: string, outer: string): boolean => inner === outer || inner.startsWith(`${outer}:`);
  return domainsOf(a).some((own) => theirs.some((other) => within(own, other) || within(other, own)));
}
