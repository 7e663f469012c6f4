import { MemError } from "@mem/core/internal";
import type { HookFault } from "../state/faults.js";
import type { OverriddenBlock } from "./told.js";

/** What happens to a tool call: an answer for every case, or a function that is asked each time. */
export type Policy<Case> = Verdict | ((given: Case) => Verdict | undefined | Promise<Verdict | undefined>);

type Verdict = "allow" | "block";

/** What to do when a block does not simply hold. */
export interface BlockPolicies {
  /** When the agent gives a reason to go past a block. Default: `hooks.overrides` in the config, else `"allow"`. */
  onOverride?: Policy<OverriddenBlock>;
  /** When a block cannot be checked, as in a storage outage. Default: `"allow"`, after the last good rules were tried. */
  onFault?: Policy<HookFault>;
}

/** Picks the two options out, and refuses a value that would silently let calls through. */
export function checkPolicies({ onOverride, onFault }: BlockPolicies): BlockPolicies {
  for (const [name, policy] of Object.entries({ onOverride, onFault })) {
    if (policy !== undefined && typeof policy !== "function" && policy !== "allow" && policy !== "block")
      throw new MemError("invalid_argument", `${name} takes "allow", "block" or a function that returns one of them.`);
  }
  return { onOverride, onFault };
}

/** A function that throws, or gives an answer that we do not know, refuses the call. */
export async function verdictOf<Case>(policy: Policy<Case> | undefined, given: Case): Promise<Verdict | undefined> {
  try {
    const verdict = typeof policy === "function" ? await policy(given) : policy;
    return verdict === undefined || verdict === "allow" ? verdict : "block";
  } catch {
    return "block";
  }
}
