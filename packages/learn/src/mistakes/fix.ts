import type { Blame } from "./blame.js";
import { type Command, headOf, likeness, onlyLooks } from "./commands.js";
import type { ErrorLine } from "./read-error.js";
import type { Risk } from "./risk.js";

/** A call that a lesson warns of: a command of `runs[0]` with the other words, and with none of `unless`. */
export interface Warning {
  runs: string[];
  unless?: string[];
  /** It fails only in some states, such as a fresh checkout, so working once shows little. */
  dependsOnState?: boolean;
}

/** The smallest difference between a call that failed and one that worked. */
export interface Fix {
  /** Fixes with one key mend one cause. */
  key: string;
  /** The advice. It is made of the agent's own commands, and never of their output. */
  title: string;
  about: "project" | "machine";
  /** The error bears it out, so one sighting is enough. */
  isSure: boolean;
  /** It is not even tried out before it has come up in a second conversation. */
  mustRecur?: boolean;
  /** What the advice tells an agent to type. */
  adds: string[];
  warns?: Warning;
  risk?: Risk;
  /** Its step is one of the project's own tasks, which becomes familiar by helping again. */
  isOwnTask?: boolean;
}

/** A failure and a later call that did not fail so. */
export interface Attempt extends Blame {
  error: ErrorLine;
  output: string;
  failedLine: string;
  failed: readonly Command[];
  workedLine: string;
  worked: readonly Command[];
  /** The commands that worked between the two, and did more than look. */
  between: readonly Command[];
  /** No other command was tried in between. */
  isNext: boolean;
  /** The later call did not fail in any other way either. */
  isClean: boolean;
}

export const SYSTEM_TOOL = /^(?:cat|sed|grep|find|date|stat|ls|xargs|readlink|head|tail|sort|cp|du|ps|awk|tar|base64)$/;

/** The same command again, with its words as they were or nearly so. */
export function retryOf({ command, worked }: Pick<Attempt, "command" | "worked">): Command | undefined {
  const score = ({ words }: Command): number => likeness(command.words, words);
  const head = headOf(command.words, 2).join(" ");
  const args = command.words.slice(1).join(" ");
  const alike = worked.filter((other) => {
    const line = ` ${other.words.join(" ")} `;
    return (
      score(other) >= 0.5 ||
      line.includes(` ${head} `) ||
      (args.length > 3 && !onlyLooks(other) && line.endsWith(` ${args} `))
    );
  });
  return alike.sort((a, b) => score(b) - score(a))[0];
}

/** The key of a fix that says to avoid this command. `/bin/cat` and `cat` give the same key. */
export function avoidanceKey(runs: readonly string[]): string {
  return `avoid ${runs.join(" ").replace(/^\/\S*\//, "")}`;
}
