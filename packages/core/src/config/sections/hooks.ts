import * as z from "zod/mini";
import { parseBoolean } from "../../values.js";
import { oneOf, section, tidied, toggle } from "../schema-parts.js";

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
  /** What the override phrase does to a block: lifts it, asks the user, or nothing. Default: `allow`. */
  overrides?: "allow" | "ask" | "block";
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

function offAsBlock(value: unknown): unknown {
  return { true: "allow", false: "block" }[String(parseBoolean(value))] ?? value;
}

export const hooksSection = (): z.ZodMiniType<HookSettings> =>
  section({
    enabled: toggle(true),
    triggers: toggle(true),
    search: toggle(true),
    blocking: toggle(true),
    overrides: z.optional(tidied(offAsBlock, oneOf(["allow", "ask", "block"]))),
    citations: toggle(true),
    skillRuns: toggle(true),
    suggestions: toggle(true),
    guards: toggle(true),
    skillDrafts: toggle(true),
    learn: z.optional(oneOf(["auto", "propose", "off"])),
  });
