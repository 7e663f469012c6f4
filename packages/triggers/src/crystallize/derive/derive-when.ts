import type { Condition } from "@mem/core";
import type { RuleText } from "../rules/split-rules.js";
import { findCommands } from "./commands.js";
import { splitSentences } from "./sentences.js";

/** A rule, with what is known of the place where it stands. */
export type RuleToDerive = Pick<RuleText, "text"> &
  Partial<RuleText> & {
    /** The globs, from the project's root, that its file is limited to. Default: everywhere. */
    scope?: readonly string[];
  };

export interface DerivedWhen {
  when: Condition[];
  /** It forbids these calls outright, so a block is worth offering. */
  suggestsBlock: boolean;
}

/** The moments at which a rule is about to be broken, or `undefined` when its words do not say. */
export function deriveWhen(rule: RuleToDerive): DerivedWhen | undefined {
  const runs = findCommands(splitSentences(rule.text, ""))
    .filter(({ stance }) => stance === "avoid")
    .map(({ program, subcommands, flags }) => [program, ...subcommands, ...flags].join(" "));
  return runs.length > 0 ? { when: [{ runs }], suggestsBlock: true } : undefined;
}
