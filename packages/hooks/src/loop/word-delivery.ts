import type { Config } from "@mem/core";
import { type Delivery, planDelivery, type TriggerMemory } from "@mem/triggers";
import { defuse, isBriefed, ledgerKey, planBriefing } from "@mem/triggers/internal";
import type { Session } from "../state/session.js";
import type { EventContext } from "./event-context.js";
import type { Found } from "./told.js";

/**
 * Writes the text for the memories that are due, within the host's cap, and notes in `session` what the model now
 * knows. `others` is sent with it.
 */
export function wordDelivery(
  { abilities, config }: EventContext,
  found: readonly Found[],
  session: Session,
  others: string,
): Delivery {
  const key = found[0]?.event === "Stop" ? "stopLedger" : "ledger";
  const howToCite = citationHint(config);
  const footer = (memory: TriggerMemory): string | undefined =>
    found.find((match) => match.memory === memory)?.outdated;
  const briefing = planBriefing(found.filter(isBriefed), session[key], howToCite, footer);
  const closing = briefing.text === "" && howToCite !== "" && !session.toldToCite ? `\n${howToCite}` : "";

  // A memory found by search is only a guess, so it gets no reminder the second time.
  const isNew = ({ memory }: Found): boolean => !briefing.ledger[ledgerKey("shown", memory)];
  const matches = found.filter((match) => !isBriefed(match) && (!match.words || isNew(match)));
  const reminders = (memory: TriggerMemory): boolean => !session.reminded?.includes(memory.path);
  const { size, unit } = abilities.cap;
  const sizeOf = (text: string): number => (unit === "bytes" ? new TextEncoder().encode(text).length : text.length);
  const room = Math.max(0, size - sizeOf(others + closing + (briefing.text && `${briefing.text}\n\n`)));

  let delivery: Delivery;
  for (let budget = room; ; ) {
    delivery = planDelivery({ matches, ledger: briefing.ledger, budget, reminders, footer });
    const text = delivery.block?.reason ?? delivery.text;
    if (sizeOf(text) <= room || budget === 0) break;
    // The host's cap is in bytes and the plan's budget in characters, so shrink the budget in proportion.
    budget = Math.floor((Math.min(budget, text.length) * room) / sizeOf(text));
  }
  if (delivery.block) {
    const { name, reason } = delivery.block;
    const noted = [reason, ...delivery.delivered.flatMap(({ memory }) => footer(memory) ?? []).map(defuse)].join("\n");
    return { ...delivery, block: { name, reason: sizeOf(noted) <= room ? noted : reason } };
  }

  const delivered = [...briefing.delivered, ...delivery.delivered];
  const reminded = delivered.filter(({ form }) => form === "reminder").map(({ memory }) => memory.path);
  const explains = delivered.length > reminded.length;
  session[key] = delivery.ledger;
  if (reminded.length > 0) session.reminded = [...(session.reminded ?? []), ...reminded];
  if (explains && howToCite !== "") session.toldToCite = true;
  const text = [briefing.text, delivery.text].filter(Boolean).join("\n\n") + (explains ? closing : "");
  return { ...delivery, text, delivered };
}

function citationHint({ hooks, flags, cruxMemories }: Config): string {
  const { enabled, indicateInOutput, indicatorFormat } = cruxMemories.referenceTracking;
  const isOn = hooks.citations && flags.enableMemories && enabled && indicateInOutput;
  return isOn ? `Cite if used: ${indicatorFormat.split("{title}").join("TITLE")}` : "";
}
