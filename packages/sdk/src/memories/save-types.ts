import type { MemoryInput, MemoryPatch, MemoryType } from "@mem/core";
import type { RememberPlan, Resolution, Settlement } from "@mem/extract";
import type { SideEffects } from "./change.js";
import type { TriggerOptions } from "./choose-triggers.js";

/** A lesson to save. Its title is the instruction, and is what the agent reads first. */
export interface NewLesson extends Omit<MemoryInput, "type"> {
  /** Default: `learning`. */
  type?: MemoryType;
}

/** Options of `remember`. */
export interface SaveOptions extends TriggerOptions {
  /** The answer to a conflict: one for every conflict, or one for each memory that it names. */
  resolve?: Resolution | Settlement | readonly Settlement[];
  /** The failure or correction that mem asked to have worded. The lesson is then personal, with that as its evidence. */
  episode?: string;
  /** Plan it, and write nothing. Default: `false`. */
  dryRun?: boolean;
}

/** The parts of a stored memory to change. `when` takes the place of the triggers that it has. */
export interface MemoryEdit extends MemoryPatch, TriggerOptions {}
/** What a save did. With `needs_user_input` it wrote nothing, and `question` says what to ask. */
export interface Saved extends Omit<RememberPlan, "status">, SideEffects {
  status: RememberPlan["status"] | "updated";
  /** How the lesson will reach an agent, in words to show. Empty when it was not saved. */
  arrives: string;
  firesOn: string[];
  blocks: boolean;
  /** The fields in which a secret was masked. */
  masked: string[];
}
