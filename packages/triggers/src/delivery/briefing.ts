import { oneLine } from "@mem/core/internal";
import type { Match } from "../match/types.js";
import { type Delivery, type DeliveryOptions, type Ledger, ledgerKey } from "./plan-delivery.js";
import { defuse, proseOf, shortLine, titleOf } from "./render.js";

const LONGEST_BRIEFING = 1500;
const OPENING = "Notes saved for this project, which always apply.";

/** Whether a match belongs in the briefing. A memory that sets `trigger_session` is delivered whole instead. */
export function isBriefed({ event, memory }: Match): boolean {
  return event === "SessionStart" && !memory.triggerSession;
}

/**
 * The text that opens a conversation: one line for each memory, in the order given. Titles take the room first, so
 * that one memory's details never crowd out another's instruction.
 */
export function planBriefing(
  matches: readonly Match[],
  ledger: Ledger = {},
  howToCite = "",
  footer?: DeliveryOptions["footer"],
): Delivery {
  const noteOn = ({ memory }: Match): string => shortLine(footer?.(memory) ?? "").replace(/.+/, " ($&)");
  const due = matches.filter(({ memory }) => !ledger[ledgerKey("briefed", memory)]);
  const opening = `${OPENING} ${howToCite}`.trimEnd();
  const lines = new Map(due.map((match) => [match, `- ${defuse(shortLine(titleOf(match.memory)) + noteOn(match))}`]));
  const closingFor = (count: number): string[] => (count > 0 ? [`${count} more did not fit here.`] : []);
  const size = (all: string[]): number => all.reduce((sum, line) => sum + 1 + line.length, opening.length);

  let room = LONGEST_BRIEFING - size([...lines.values()]);
  const omitted: string[] = [];
  for (const match of due.toReversed()) {
    if (room >= size(closingFor(omitted.length)) - opening.length) break;
    room += (lines.get(match) as string).length + 1;
    lines.delete(match);
    omitted.unshift(match.name);
  }
  room -= size(closingFor(omitted.length)) - opening.length;

  const next = { ...ledger };
  for (const match of due) next[ledgerKey("briefed", match.memory)] = 1;
  const delivered = [...lines].map(([match, line]): Delivery["delivered"][number] => {
    const { name, memory } = match;
    const whole = `- ${defuse(oneLine(proseOf(memory).join(" — ")) + noteOn(match))}`;
    if (whole.length - line.length > room) return { name, form: "summary", memory };
    room -= whole.length - line.length;
    lines.set(match, whole);
    next[ledgerKey("shown", memory)] ??= 1;
    return { name, form: "full", memory };
  });
  const text = lines.size === 0 ? "" : [opening, ...lines.values(), ...closingFor(omitted.length)].join("\n");
  return { text, ledger: next, delivered, omitted };
}
