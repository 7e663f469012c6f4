import { isRecord, MemError } from "@mem/core/internal";
import type { Match } from "../match/types.js";
import { awaitsTool, type TriggerMemory } from "../trigger-memory.js";
import { type DeliveryForm, renderBlock, renderEntry, renderOmitted } from "./render.js";

/** What one session has been told, as JSON. Its keys are opaque. Start again with `{}` after a compaction. */
export type Ledger = Readonly<Record<string, number>>;

/** Options of `planDelivery`. */
export interface DeliveryOptions {
  /** Best first: where not all fit, the earlier ones get the room. */
  matches: readonly Match[];
  /** From the session's previous plan. Default: empty. */
  ledger?: Ledger;
  /** The most characters in `text`, and in a block's reason. Default: 10,000. */
  budget?: number;
  /** Whether a memory that was already delivered gets a one-line reminder, for all or for each. Default: `true`. */
  reminders?: boolean | ((memory: TriggerMemory) => boolean);
  /** From `matcher.armed(payload)`. Needed only for Stop memories that have tool specs but no tool event. */
  armed?: readonly TriggerMemory[];
  /** A last line for a memory's entry, such as how to cite it. */
  footer?: (memory: TriggerMemory) => string | undefined;
}

/** What to tell the agent about one event. */
export interface Delivery {
  /** The context to add; empty when there is none, or when the call is blocked. */
  text: string;
  /** Set when the tool call must be denied. */
  block?: { name: string; reason: string };
  /** The ledger to keep. It is the one passed in when nothing changed. */
  ledger: Ledger;
  delivered: { name: string; form: DeliveryForm; memory: TriggerMemory }[];
  /** The names that did not fit. They are still due at their next match. */
  omitted: string[];
}

const SEPARATOR = "\n\n";
const RANK = { block: 0, suggest: 1, advise: 2 } as const;

/** Decides what the agent is told. It is pure: store the returned ledger, and pass it in with the next event. */
export function planDelivery(options: DeliveryOptions): Delivery {
  const { matches, budget = 10_000, reminders = true, armed = [], footer } = options;
  if (!Array.isArray(matches) || !(budget >= 0)) {
    throw new MemError(
      "invalid_argument",
      "Call planDelivery({ matches }), with a budget of 0 or more if you give one.",
    );
  }
  const before = isRecord(options.ledger) ? options.ledger : {};
  const changes: Record<string, number> = {};
  const countOf = (key: string): number => (Number.isInteger(before[key]) ? (before[key] as number) : 0);
  const count = (key: string): void => {
    changes[key] = countOf(key) + 1;
  };
  const next = (): Ledger => (Object.keys(changes).length > 0 ? { ...before, ...changes } : before);

  // A denied call never runs, so the advice on it stays due and nothing is armed.
  const blocker = matches.find(({ enforce }) => enforce === "block");
  if (blocker) {
    const { name, memory } = blocker;
    const block = { name, reason: renderBlock(blocker, budget) };
    return { text: "", block, ledger: before, delivered: [{ name, form: "full", memory }], omitted: [] };
  }

  const onCall = matches.filter(({ event }) => event.endsWith("ToolUse")).map(({ memory }) => memory);
  for (const memory of [...armed, ...onCall]) {
    if (awaitsTool(memory) && countOf(keyOf("armed", memory)) === 0) count(keyOf("armed", memory));
  }

  const due: Match[] = [];
  const repeated: Match[] = [];
  for (const match of matches) {
    const { memory, event } = match;
    const seen = countOf(keyOf(event, memory));
    if (event !== "Stop") (isDue(memory, seen) ? due : repeated).push(match);
    // Text at the end of a turn starts another, so a repeat could loop.
    else if (seen === 0 && (!awaitsTool(memory) || countOf(keyOf("armed", memory)) > 0)) due.push(match);
  }
  due.sort((a, b) => RANK[a.enforce] - RANK[b.enforce]);

  const entries = due.map((match) => {
    const whole = renderEntry(match, match.memory.inject, footer?.(match.memory));
    // What could never fit is pointed to instead.
    if (whole.length + noteRoom(due.length - 1) <= budget) return { match, form: match.memory.inject, text: whole };
    return { match, form: "summary" as const, text: renderEntry(match, "summary", footer?.(match.memory)) };
  });
  const needed = entries.reduce((size, { text }) => size + text.length + SEPARATOR.length, 0);
  let room = budget + SEPARATOR.length;
  if (needed > room) room -= noteRoom(due.length);

  const texts: string[] = [];
  const delivered: Delivery["delivered"] = [];
  const omitted: string[] = [];
  const add = ({ name, memory }: Match, form: DeliveryForm, text: string): boolean => {
    if (text.length + SEPARATOR.length > room) return false;
    room -= text.length + SEPARATOR.length;
    texts.push(text);
    delivered.push({ name, form, memory });
    return true;
  };
  for (const { match, form, text } of entries) {
    if (add(match, form, text)) count(keyOf(match.event, match.memory));
    else omitted.push(match.name);
  }
  for (const match of repeated) {
    if (match.memory.fireMode === "occasionally") count(keyOf(match.event, match.memory));
    if (typeof reminders === "function" ? reminders(match.memory) : reminders)
      add(match, "reminder", renderEntry(match, "reminder"));
  }
  if (omitted.length > 0 && renderOmitted(omitted.length).length <= budget) texts.push(renderOmitted(omitted.length));
  return { text: texts.join(SEPARATOR), ledger: next(), delivered, omitted };
}

function noteRoom(count: number): number {
  return count > 0 ? renderOmitted(Math.max(2, count)).length + SEPARATOR.length : 0;
}

function isDue({ fireMode, fireCadence }: TriggerMemory, seen: number): boolean {
  return seen === 0 || fireMode === "always" || (fireMode === "occasionally" && seen % fireCadence === 0);
}

function keyOf(occasion: Match["event"] | "armed", memory: TriggerMemory): string {
  return ledgerKey(occasion === "Stop" ? "stop" : occasion === "armed" ? occasion : "shown", memory);
}

/** Equal names in two stores are two memories. */
export function ledgerKey(what: "shown" | "briefed" | "stop" | "armed", { path, name }: TriggerMemory): string {
  return `${what}:${name}:${path}`;
}
