import type { CheckedCondition } from "@mem/core/internal";
import { type RequiredText, requiredLiterals } from "../patterns/literals.js";
import { composed, spellsJsonKey, splitSpec } from "../patterns/syntax.js";
import { awaitsTool, TRIGGER_EVENTS, type TriggerEvent, type TriggerMemory } from "../trigger-memory.js";
import { conditionsOf, listensTo } from "../when/conditions.js";
import { wordPatterns } from "../when/literals.js";
import { bitmapShift, type FilterTable } from "./filter.js";
import {
  AFTER_TOOL,
  CHANNEL,
  CHANNEL_COUNT,
  GATE_SIZE,
  JSON_READERS,
  KEY_LENGTHS,
  keyOfName,
  lengthBit,
  type Window,
  windowOf,
} from "./filter-keys.js";

/** Keys of which one must occur, and a guess at how often one will. */
interface Choice {
  keys: (Window | { key: number })[];
  cost: number;
}

const NO_CHOICE: Choice = { keys: [], cost: Infinity };
const WINDOW_COST = { 8: 1, 5: 4, 3: 40, 2: 400 } as const;
const TOOL_COST = 1e6;
const EVENT_COST = 1e12;
const BITS_PER_KEY = 32;

/** Files each memory under the rarest literals that it cannot fire without. */
export function buildFilter(memories: readonly TriggerMemory[]): FilterTable {
  const waiting = new Map<number, number[]>();
  const used = new Int32Array(CHANNEL_COUNT);
  const gates = new Uint8Array(CHANNEL_COUNT * GATE_SIZE);
  const literals = new Map<string, RequiredText>();

  function ofLiteral(channel: number, literal: string): Choice {
    const length = KEY_LENGTHS.find((size) => size <= literal.length);
    let best = NO_CHOICE;
    if (length === undefined) return best;
    // From the end, because literals tend to share their beginnings, as paths do.
    for (let from = literal.length - length; from >= 0 && best.cost > WINDOW_COST[length]; from--) {
      const window = windowOf(channel, literal, from, length);
      const cost = WINDOW_COST[length] * (1 + (waiting.get(window.key)?.length ?? 0));
      if (cost < best.cost) best = { keys: [window], cost };
    }
    return best;
  }

  function ofRequired(channel: number, required: RequiredText): Choice {
    if (typeof required !== "string") {
      return "all" in required
        ? cheapest(required.all.map((part) => ofRequired(channel, part)))
        : union(required.any.map((part) => ofRequired(channel, part)));
    }
    // A command is also matched respaced and requoted, so only the pieces between spaces and quotes are sure to appear.
    const isSubject = channel === CHANNEL.subject || channel === CHANNEL.subject + AFTER_TOOL;
    if (!isSubject) return ofLiteral(channel, required);
    return cheapest(required.split(/[\s"]/).map((part) => ofLiteral(channel, part)));
  }

  function ofPattern(channel: number, pattern: string): Choice {
    const required = literals.get(pattern) ?? requiredLiterals(pattern);
    literals.set(pattern, required);
    return ofRequired(channel, required);
  }

  function ofSpec(event: TriggerEvent, offset: number, spec: string): Choice {
    const { tool, pattern } = splitSpec(spec);
    const channels = spellsJsonKey(pattern) ? [CHANNEL.subject, CHANNEL.json] : [CHANNEL.subject];
    const reader = keyOfName(JSON_READERS, tool);
    if (channels.length > 1 && !waiting.has(reader)) waiting.set(reader, [-1]);
    const anyCall = { keys: [{ key: keyOfName(event, tool) }], cost: TOOL_COST };
    return cheapest([union(channels.map((channel) => ofPattern(channel + offset, pattern))), anyCall]);
  }

  function ofEvent(memory: TriggerMemory, event: TriggerEvent): Choice {
    const { triggerPrompt, triggerStopResponse, triggerPretool: specs } = memory;
    if (event === "SessionStart") return memory.triggerSession ? NO_CHOICE : union([]);
    if (event === "UserPromptSubmit") return triggerPrompt ? ofPattern(CHANNEL.prompt, triggerPrompt) : union([]);
    if (event === "Stop") return triggerStopResponse ? ofPattern(CHANNEL.stop, triggerStopResponse) : NO_CHOICE;
    const offset = event === "PostToolUse" ? AFTER_TOOL : 0;
    const content = offset ? memory.triggerPosttoolContent : memory.triggerPretoolContent;
    return cheapest([
      offset && specs.length === 0 ? NO_CHOICE : union(specs.map((spec) => ofSpec(event, offset, spec))),
      content.length === 0 ? NO_CHOICE : union(content.map((pattern) => ofPattern(CHANNEL.content + offset, pattern))),
    ]);
  }

  /** The longest runs of a literal's plain characters are in the event's text however it is quoted or spaced. */
  function ofWords(channel: number, literal: string, gaps: RegExp): Choice {
    return cheapest(
      composed(literal)
        .split(gaps)
        .map((word) => ofLiteral(channel, word)),
    );
  }

  function ofCondition({ runs, edits, asks, fails, containing }: CheckedCondition, event: TriggerEvent): Choice {
    if (event === "SessionStart") return NO_CHOICE;
    if (event === "UserPromptSubmit") {
      return union(asks.map((phrase) => cheapest(wordPatterns(phrase).map((word) => ofPattern(CHANNEL.prompt, word)))));
    }
    if (event === "PostToolUse") return union(fails.map((text) => ofWords(CHANNEL.content + AFTER_TOOL, text, /\*/)));
    // Short options are left out, because `-rf` is also found in `-fr`.
    const commands = runs.map((run) => ofWords(CHANNEL.subject, run, /\s-\w+|[\s"'=/\\]|^\./));
    const paths = union(edits.map((glob) => ofWords(CHANNEL.subject, glob, /\{[^}]*\}|[\s*?/]|^\./)));
    const texts =
      containing.length === 0 ? NO_CHOICE : union(containing.map((text) => ofWords(CHANNEL.content, text, /[*\r\n]/)));
    return union([...commands, cheapest([paths, texts])]);
  }

  function choicesOf(memory: TriggerMemory): [TriggerEvent, Choice][] {
    const events = new Set<TriggerEvent>(awaitsTool(memory) ? [...memory.events, "PreToolUse"] : memory.events);
    const named = conditionsOf(memory).flatMap((condition) =>
      TRIGGER_EVENTS.filter((event) => listensTo(condition, event)).map((event): [TriggerEvent, Choice] => [
        event,
        ofCondition(condition, event),
      ]),
    );
    return [...[...events].map((event): [TriggerEvent, Choice] => [event, ofEvent(memory, event)]), ...named];
  }

  for (const [id, memory] of memories.entries()) {
    if (memory.disabled) continue;
    for (const [event, choice] of choicesOf(memory)) {
      const everyEvent = { keys: [{ key: keyOfName(event, "*") }], cost: EVENT_COST };
      for (const entry of cheapest([choice, everyEvent]).keys) {
        const ids = waiting.get(entry.key);
        if (!ids) waiting.set(entry.key, [id]);
        else if (ids.at(-1) !== id) ids.push(id);
        if (!("gate" in entry)) continue;
        used[Math.floor(entry.gate / GATE_SIZE)] = 1;
        gates[entry.gate] = (gates[entry.gate] ?? 0) | lengthBit(entry.length);
      }
    }
  }
  return { used, gates, ...flatten(waiting) };
}

function cheapest(choices: Choice[]): Choice {
  return choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best), NO_CHOICE);
}

function union(choices: Choice[]): Choice {
  if (choices.length === 1) return choices[0] ?? NO_CHOICE;
  return { keys: choices.flatMap(({ keys }) => keys), cost: choices.reduce((sum, { cost }) => sum + cost, 0) };
}

function flatten(waiting: ReadonlyMap<number, number[]>): Omit<FilterTable, "used" | "gates"> {
  const bitmap = new Int32Array(2 ** Math.ceil(Math.log2(Math.max(512, (waiting.size * BITS_PER_KEY) / 32))));

  const keys: number[] = [];
  const ids: number[] = [];
  for (const key of Int32Array.from(waiting.keys()).sort()) {
    markKey(bitmap, key);
    for (const id of waiting.get(key) ?? []) {
      keys.push(key);
      ids.push(id);
    }
  }
  return { bitmap, keys: Int32Array.from(keys), ids: Int32Array.from(ids) };
}

export function markKey(bitmap: Int32Array, key: number): void {
  const bit = key >>> bitmapShift(bitmap);
  bitmap[bit >>> 5] = (bitmap[bit >>> 5] ?? 0) | (1 << bit);
}
