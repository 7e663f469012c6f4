import { stem } from "@mem/core/internal/text";
import type { Command } from "./commands.js";
import { anyOf, escapeRegex, type Gate, unique } from "./patterns.js";
import {
  CLIENTS,
  EVERYDAY_PROGRAMS,
  PROGRAM_SPELLINGS,
  RIVALS,
  ROUTINE_SUBCOMMANDS,
  SHORT_FLAGS,
  SINGLE_PURPOSE_PROGRAMS,
} from "./programs.js";
import { isProhibition, type Sentence, stanceAt } from "./sentences.js";
import { splitWords } from "./words.js";

const MOST_COMMANDS = 5;
const SAME_COMMAND = "[^;&|\\n]*";

/** The calls at which the note matters: what it forbids or waits for, else what it is about. */
export function commandGates(commands: readonly Command[], description: string): Gate[] {
  const prohibition = isProhibition(description);
  const avoided = ({ stance }: Command): boolean => stance === "avoid" || (prohibition && stance === "neutral");
  const targets = commands.filter((command) => avoided(command) || command.stance === "occasion");
  const narrowed = targets.map((command) => (avoided(command) ? command : { ...command, flags: [] }));
  const named = new Set(commands.filter((c) => c.headline && c.stance !== "prefer").map(({ program }) => program));
  const telling = narrowed.filter((command) => isTelling(command, named.has(command.program)));
  const chosen =
    telling.length > 0
      ? mostSpecific(telling)
      : subjects(commands, new Set(splitWords(description).map(({ text }) => stem(text))));
  return chosen.slice(0, MOST_COMMANDS).map(commandGate);
}

function subjects(commands: readonly Command[], described: ReadonlySet<string>): Command[] {
  const programs = new Set(commands.map(({ program }) => program));
  const named = new Set(commands.filter(({ headline }) => headline).map(({ program }) => program));
  const plain = commands.flatMap((command) => {
    const bare = { ...command, subcommands: [], flags: [] };
    const rivals = RIVALS.find((group) => group.includes(command.program))?.filter((rival) => !programs.has(rival));
    if (rivals && command.headline && command.stance === "prefer" && command.subcommands.length === 0) {
      return rivals.map((program) => ({ ...bare, program }));
    }
    if (named.has(command.program) && !EVERYDAY_PROGRAMS.has(command.program)) return [bare];
    if (command.headline && command.stance === "neutral" && command.flags.length > 0) return [command];
    if (named.has(command.program) && SINGLE_PURPOSE_PROGRAMS.has(command.program)) return [bare];
    // The mistake to catch is leaving the recommended flags out.
    const flagless = { ...command, flags: [] };
    const action = command.subcommands.at(-1);
    return isTelling(flagless, action !== undefined && (named.has(command.program) || described.has(stem(action))))
      ? [flagless]
      : [];
  });
  return mostSpecific(plain);
}

function isTelling({ program, subcommands, flags, stance, headline }: Command, named: boolean): boolean {
  if (!EVERYDAY_PROGRAMS.has(program) || flags.length > 0) return true;
  const last = subcommands.at(-1);
  if (last === undefined) {
    return stance === "avoid" && (headline || SINGLE_PURPOSE_PROGRAMS.has(program)) && program !== "git";
  }
  return named || headline || stance === "avoid" || !ROUTINE_SUBCOMMANDS.has(last);
}

/** Drops `git push` beside `git push --force`. */
function mostSpecific(commands: readonly Command[]): Command[] {
  const keyed = new Map(commands.slice(0, 100).map((command) => [`${wordsOf(command).join(" ")} `, command]));
  const keys = [...keyed.keys()];
  return [...keyed].filter(([key]) => !keys.some((other) => other !== key && other.startsWith(key))).map(([, c]) => c);
}

function wordsOf({ program, subcommands, flags }: Command): string[] {
  return [program, ...subcommands, ...flags];
}

export function commandGate({ program, subcommands, flags }: Pick<Command, "program" | "subcommands" | "flags">): Gate {
  // Most programs take options before a subcommand. The matcher already skips git's.
  const gap = program === "git" ? "\\s+" : `\\s(${SAME_COMMAND}\\s)?`;
  const words = subcommands.map((word, i) => (i === 0 ? gap : "\\s+") + escapeRegex(word)).join("");
  // Of several flags, the one that a rule is about tends to be spelled out, and to come last.
  const flag = flags.findLast((each) => each.startsWith("--")) ?? flags.at(-1);
  const spellings = flag && anyOf([flag, SHORT_FLAGS.get(flag) ?? flag.replace(/^-(\w)(\w)$/, "-$2$1")]);
  const ending = spellings ? `\\b${SAME_COMMAND}\\s${spellings}(?![\\w-])` : words ? "\\b" : "(?![\\w./-])";
  return {
    specs: [`Bash:\\b${PROGRAM_SPELLINGS.get(program) ?? escapeRegex(program)}${words}${ending}`],
    example: `Bash: ${[program, ...subcommands, ...flags].join(" ")}`,
  };
}

/** A flag that is forbidden on its own, such as `--no-verify`, whatever the program. */
export function flagGates(sentences: readonly Sentence[], commands: readonly Command[], hasActivity: boolean): Gate[] {
  // Every program has a `--force`, so an activity says more about where it is forbidden.
  const attached = new Set([...commands.flatMap(({ flags }) => flags), ...(hasActivity ? SHORT_FLAGS.keys() : [])]);
  const flags = sentences.flatMap((sentence) =>
    [...sentence.text.matchAll(/(?<![\w-])--[a-z][\w-]+/g)]
      .filter(({ 0: flag, index }) => !attached.has(flag) && stanceAt(sentence, index, index + flag.length) === "avoid")
      .map(([flag]) => flag),
  );
  return unique(flags)
    .slice(0, MOST_COMMANDS)
    .map((flag) => ({ specs: [`Bash:\\s${flag}(?![\\w-])`], example: `Bash: any-command ${flag}` }));
}

/** The command line of a product that the description names. */
export function clientGates(description: string): Gate[] {
  return CLIENTS.filter(([product]) => product.test(description)).map(([, program]) =>
    commandGate({ program, subcommands: [], flags: [] }),
  );
}
