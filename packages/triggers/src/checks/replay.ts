import type { Diagnostic } from "@mem/core";
import { maskSecrets, oneLine } from "@mem/core/internal";
import { createMatcher } from "../match/create-matcher.js";
import { type EventText, readEvent } from "../match/read-event.js";
import type { HookPayload, Match, MatcherOptions } from "../match/types.js";
import type { TriggerEvent, TriggerMemory } from "../trigger-memory.js";
import { eventsOf } from "../when/conditions.js";

/** Options of `replay`. */
export interface ReplayOptions {
  memories: readonly TriggerMemory[];
  /** Past events. They are read once, and not kept. */
  events: Iterable<HookPayload> | AsyncIterable<HookPayload>;
  /** The memories before an edit, to compare with by name. Default: no comparison. */
  baseline?: readonly TriggerMemory[];
  /** Default: the system clock. */
  now?: () => Date;
}

/** Matches are counted before any once-a-session rule. Samples are the first three events, on one line and masked. */
export interface Replay {
  /** How many events there were of each kind. */
  events: Record<TriggerEvent, number>;
  /** Most fires first. `rate` is the share of the events that the memory listens to. */
  memories: { name: string; path: string; fires: number; blocks: number; rate: number; samples: string[] }[];
  /** What is different from the baseline. `blocks` is the rise in denied calls. */
  changes: {
    name: string;
    gained: number;
    lost: number;
    blocks: number;
    gainedSamples: string[];
    lostSamples: string[];
  }[];
  diagnostics: Diagnostic[];
}

const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 120;
/** Far more than is shown, so that the cut does not fall inside a secret and hide it from the masking. */
const MASKED_LENGTH = 8192;

/** Runs past events through the memories: how often would each fire, and what would an edit change? */
export async function replay({ memories, events, baseline, now }: ReplayOptions): Promise<Replay> {
  const diagnostics = new Map<string, Diagnostic>();
  const options: MatcherOptions = { now, onDiagnostic: (found) => diagnostics.set(found.file + found.message, found) };
  const matcher = createMatcher(memories, options);
  const earlier = baseline && createMatcher(baseline, options);
  const totals = { SessionStart: 0, UserPromptSubmit: 0, PreToolUse: 0, PostToolUse: 0, Stop: 0 };
  const tallies = new Map(memories.map((memory) => [memory, { fires: 0, blocks: 0, samples: [] as string[] }]));
  const changes = new Map<string, Replay["changes"][number]>();

  for await (const payload of events) {
    const occasion = readEvent(payload);
    if (!occasion) continue;
    totals[occasion.event]++;
    const matches = matcher.match(payload);
    for (const { memory, enforce } of matches) {
      const tally = tallies.get(memory);
      if (!tally) continue;
      tally.fires++;
      tally.blocks += Number(enforce === "block");
      addSample(tally.samples, occasion);
    }
    if (earlier) compare(earlier.match(payload), matches, occasion, changes);
  }

  const rows = [...tallies].map(([memory, { fires, blocks, samples }]) => {
    const { name, path } = memory;
    const chances = eventsOf(memory).reduce((sum, event) => sum + totals[event], 0);
    return { name, path, fires, blocks, rate: fires / (chances || 1), samples };
  });
  return {
    events: totals,
    memories: rows.sort((a, b) => b.fires - a.fires),
    changes: [...changes.values()],
    diagnostics: [...diagnostics.values()],
  };
}

function compare(
  before: Match[],
  after: Match[],
  occasion: EventText,
  changes: Map<string, Replay["changes"][number]>,
): void {
  const [was, is] = [before, after].map((matches) => new Map(matches.map(({ name, enforce }) => [name, enforce])));
  for (const name of new Set([...before, ...after].map((match) => match.name))) {
    const blocks = Number(is?.get(name) === "block") - Number(was?.get(name) === "block");
    const fires = Number(is?.has(name)) - Number(was?.has(name));
    if (blocks === 0 && fires === 0) continue;
    const change = changes.get(name) ?? { name, gained: 0, lost: 0, blocks: 0, gainedSamples: [], lostSamples: [] };
    changes.set(name, change);
    change.blocks += blocks;
    if (fires === 0) continue;
    change[fires > 0 ? "gained" : "lost"]++;
    addSample(fires > 0 ? change.gainedSamples : change.lostSamples, occasion);
  }
}

function addSample(samples: string[], { event, text, targets, payload }: EventText): void {
  if (samples.length >= MOST_SAMPLES) return;
  const label = targets.length > 0 ? `${payload.tool_name}: ` : event === "UserPromptSubmit" ? "" : `${event}: `;
  const whole = maskSecrets((targets[0]?.texts[0] ?? text).slice(0, MASKED_LENGTH));
  const line = oneLine(label + whole);
  const sample = line.length > LONGEST_SAMPLE ? `${line.slice(0, LONGEST_SAMPLE - 1)}…` : line;
  if (!samples.includes(sample)) samples.push(sample);
}
