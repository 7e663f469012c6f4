import * as z from "zod/mini";
import { oneOf, section, toggle } from "../schema-parts.js";

/** The `hooks` section of the config: a switch for each part of the loop. Every switch defaults to `true`. */
export interface HookSettings {
  /** The whole loop. */
  enabled: boolean;
  /** Deliver the memories whose triggers match. */
  triggers: boolean;
  /** With a prompt, deliver up to two memories that search finds with confidence. */
  search?: boolean;
  /** Let `enforce: block` refuse a tool call. When off, such a memory only advises. */
  blocking: boolean;
  /** Ask the agent to cite the memories it uses, and record each citation as a reference. */
  citations: boolean;
  /** Log each skill run, with the outcome inferred from what follows it. */
  skillRuns: boolean;
  /** Offer a confident route or a matching draft with the prompt. */
  suggestions: boolean;
  /** Run a skill's guard scripts. This approves none: only the user can. */
  guards: boolean;
  /** Pass subagent completions and `#skill:` directives to the skill lifecycle. */
  skillDrafts: boolean;
  /** Learn from conversations. `propose` leaves every lesson to a person. Default: `auto`. */
  learn?: "auto" | "propose" | "off";
}

export const hooksSection: z.ZodMiniType<HookSettings> = section({
  enabled: toggle(true),
  triggers: toggle(true),
  search: toggle(true),
  blocking: toggle(true),
  citations: toggle(true),
  skillRuns: toggle(true),
  suggestions: toggle(true),
  guards: toggle(true),
  skillDrafts: toggle(true),
  learn: z.optional(oneOf(["auto", "propose", "off"])),
});
