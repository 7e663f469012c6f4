import type { Memory, MemoryPatch, MemoryType } from "@mem/core";
import { isMemoryPath } from "@mem/core/internal";
import { RawYaml, type Tracker } from "@mem/core/internal/formats";
import type { Settings } from "../options.js";
import { dayNumber } from "./idle-days.js";
import { dayField, neverDecays } from "./memory-fields.js";
import type { UpkeepAction } from "./plan.js";
import { stepUp } from "./step-up.js";

const DEMOTIONS: Partial<Record<MemoryType, MemoryType>> = { core: "learning", redflag: "learning", learning: "idea" };

/** What should happen to one memory. `patch` carries out `actions`. */
export interface Verdict {
  actions: UpkeepAction[];
  patch?: MemoryPatch;
  flag?: string;
}

export function judgeMemory(
  memory: Memory,
  { tracker, idleDays }: { tracker: Tracker | undefined; idleDays: number },
  settings: Settings,
  today: string,
): Verdict {
  if (memory.type === "archived") return { actions: [] };
  const canDecay = !neverDecays(memory);
  const isIdle = isIdleFor(idleDays, settings);
  // An idle memory does not rise, or each demotion would be undone by the next sleep.
  const verdict = canDecay && isIdle ? decay(memory, idleDays, settings, today) : rise(memory, tracker, settings);
  // A trigger file records no strength or age, and may be the user's own, so it is never moved unasked.
  if (!isMemoryPath(memory.path))
    return { actions: [], ...(canDecay && isIdle && { flag: `a trigger file that is idle for ${idleDays} days` }) };
  const scope = memory.scope === "base" ? "base" : "agents";
  if (!verdict.patch || !settings.scopes[scope].readonly) return verdict;
  return { actions: [], flag: `${verdict.actions[0]?.reason}, but the ${scope} scope is read-only` };
}

export function isIdleFor(days: number, settings: Settings): boolean {
  return days > Math.min(settings.demoteAfterDaysUnreferenced, settings.archiveAfterDaysUnreferenced);
}

function decay(memory: Memory, idleDays: number, settings: Settings, today: string): Verdict {
  const { slug, type: from } = memory;
  const reason = `idle for ${idleDays} days`;
  if (from === "goal") return { actions: [], flag: `a goal that is ${reason}` };
  if (idleDays > settings.archiveAfterDaysUnreferenced) {
    return {
      actions: [{ action: "archive", slug, from, to: "archived", reason }],
      patch: { type: "archived", fields: { archived_from: from } },
    };
  }
  const to = DEMOTIONS[from];
  const demotedOn = dayField(memory, "demoted_on");
  const justDemoted = demotedOn && daysBetween(demotedOn, today) <= settings.demoteAfterDaysUnreferenced;
  if (!to || !settings.typePriority.includes(to) || justDemoted) return { actions: [] };
  return {
    actions: [{ action: "demote", slug, from, to, reason }],
    patch: { type: to, fields: { promoted_from: undefined, demoted_from: from, demoted_on: new RawYaml(today) } },
  };
}

function rise(memory: Memory, tracker: Tracker | undefined, settings: Settings): Verdict {
  const { slug, type: from } = memory;
  const actions: UpkeepAction[] = [];
  const step = tracker && stepUp(memory, tracker, settings.referenceTracking.maxReferencesStored);
  const strength = memory.strength + (step ? 1 : 0);
  if (step) actions.push({ action: "strengthen", slug, from: memory.strength, to: strength, reason: step.reason });
  const to = earnedType(from, strength, settings);
  if (to !== from) actions.push({ action: "promote", slug, from, to, reason: `strength ${strength}` });
  if (actions.length === 0) return { actions };
  const promotion = to !== from && { promoted_from: from, demoted_from: undefined, demoted_on: undefined };
  return {
    actions,
    patch: { ...(step && { strength }), ...(promotion && { type: to }), fields: { ...step?.fields, ...promotion } },
  };
}

/** Follows the transitions as far as the strength reaches. Transitions that lead in a circle lead nowhere. */
function earnedType(start: MemoryType, strength: number, { typeTransitions, typePriority }: Settings): MemoryType {
  const seen = new Set<MemoryType>();
  for (let type = start; type !== "archived" && !seen.has(type); ) {
    seen.add(type);
    const { promoteAt, promoteTo } = typeTransitions[type];
    if (promoteAt === null || strength < promoteAt || !promoteTo || !typePriority.includes(promoteTo)) return type;
    type = promoteTo;
  }
  return start;
}

function daysBetween(earlier: string, later: string): number {
  return dayNumber(later) - dayNumber(earlier);
}
