import type { Match } from "@mem/triggers";
import { shortLine } from "@mem/triggers/internal";
import { verdictOf } from "./block-policies.js";
import type { EventContext } from "./event-context.js";
import { maskedStart } from "./steps.js";
import { type OverriddenBlock, toCited } from "./told.js";

/** Makes each override that the user does not allow a block again. `ask` is the question for those that are left to them. */
export async function settleOverrides(
  { onOverride, config, abilities }: EventContext,
  found: readonly Match[],
): Promise<{ matches: Match[]; ask?: string }> {
  const matches: Match[] = [];
  const questions: string[] = [];
  for (const match of found) {
    const { overrideReason, ...matched } = match.matched;
    const override = overrideReason === undefined ? undefined : toOverridden(match);
    const verdict = override && ((await verdictOf(onOverride, override)) ?? config.hooks.overrides);
    if (override && verdict === "ask" && abilities.asks)
      questions.push(
        `The agent wants to go past the rule "${shortLine(override.title)}". Its reason: ${shortLine(override.reason)}`,
      );
    const isRefused = verdict === "block" || (verdict === "ask" && !abilities.asks);
    matches.push(isRefused ? { ...match, matched, enforce: "block" } : match);
  }
  return { matches, ask: questions.join("\n") || undefined };
}

export function toOverridden({ memory, matched }: Match): OverriddenBlock {
  return { ...toCited(memory), reason: maskedStart(matched.overrideReason ?? "").replace(/\p{Cc}/gu, " ") };
}

export function describeOverride({ title, reason }: OverriddenBlock): string {
  return `mem: the agent went past the rule "${shortLine(title)}". Its reason: ${shortLine(reason)}`;
}
