import { anyOf, escapeRegex, type Gate, unique } from "./patterns.js";
import {
  AMBIGUOUS_PROGRAMS,
  COMMAND_GROUPS,
  EVERYDAY_PROGRAMS,
  LAUNCHER,
  PROGRAMS,
  RIVALS,
  ROUTINE_SUBCOMMANDS,
  SHORT_FLAGS,
  SUBCOMMANDS,
} from "./programs.js";
import { type Sentence, type Stance, stanceAt } from "./sentences.js";

/** A shell command that a note mentions. */
export interface Command {
  program: string;
  subcommands: string[];
  flags: string[];
  text: string;
  stance: Stance;
  headline: boolean;
}

const MOST_COMMANDS = 5;
const SCRIPT = /^[\w./-]+\.(?:sh|bash)$|^(?:\.\/|bin\/)[\w./-]*\w$/;
const INTERPRETED = /^(?:node|python3?|bash|sh|ruby|tsx) (?=\S+\.\w+(?: |$))/;
const RUN_BEFORE = /\b(?:run|runs|running|ran|call|calling|invoke|execute)\s+`?$/i;
const FLAG = /^--?[a-z][\w-]*/i;

export function findCommands(sentences: readonly Sentence[]): Command[] {
  return sentences.flatMap((sentence) => [...quotedCommands(sentence), ...proseCommands(sentence)]);
}

/** The calls at which the note matters: what it forbids or waits for, else what it is about. */
export function commandGates(commands: readonly Command[], prohibition: boolean): Gate[] {
  const avoided = ({ stance }: Command): boolean => stance === "avoid" || (prohibition && stance === "neutral");
  const targets = commands.filter((command) => avoided(command) || command.stance === "occasion");
  const narrowed = targets.map((command) => (avoided(command) ? command : { ...command, flags: [] }));
  const named = new Set(commands.filter((c) => c.headline && c.stance !== "prefer").map(({ program }) => program));
  const telling = narrowed.filter((command) => isTelling(command, named.has(command.program)));
  const chosen = telling.length > 0 ? mostSpecific(telling) : subjects(commands);
  return chosen.slice(0, MOST_COMMANDS).map(toGate);
}

function subjects(commands: readonly Command[]): Command[] {
  const programs = new Set(commands.map(({ program }) => program));
  const named = new Set(commands.filter(({ headline }) => headline).map(({ program }) => program));
  const plain = commands.flatMap((command) => {
    const bare = { ...command, subcommands: [], flags: [] };
    const rivals = RIVALS.find((group) => group.includes(command.program))?.filter((rival) => !programs.has(rival));
    if (rivals && command.headline && command.stance === "prefer" && command.subcommands.length === 0) {
      return rivals.map((program) => ({ ...bare, program }));
    }
    if (named.has(command.program) && !EVERYDAY_PROGRAMS.has(command.program)) return [bare];
    // The mistake to catch is leaving the recommended flags out.
    const flagless = { ...command, flags: [] };
    return isTelling(flagless, named.has(command.program) && flagless.subcommands.length > 0) ? [flagless] : [];
  });
  return mostSpecific(plain);
}

function isTelling({ program, subcommands, flags, stance, headline }: Command, named: boolean): boolean {
  if (!EVERYDAY_PROGRAMS.has(program) || flags.length > 0) return true;
  const last = subcommands.at(-1);
  if (last === undefined) return stance === "avoid" && headline && program !== "git";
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

function toGate(command: Command): Gate {
  const { program, subcommands, flags } = command;
  // Most programs take options before a subcommand. The matcher already skips git's.
  const gap = program === "git" ? "\\s+" : "\\s(.*\\s)?";
  const words = subcommands.map((word, i) => (i === 0 ? gap : "\\s+") + escapeRegex(word)).join("");
  const spellings = flags.flatMap((flag) => [flag, SHORT_FLAGS.get(flag) ?? flag]).map(escapeRegex);
  const ending = flags.length > 0 ? `\\b.*\\s${anyOf(spellings)}(?![\\w-])` : words ? "\\b" : "(?![\\w./-])";
  return {
    specs: [`Bash:\\b${escapeRegex(program)}${words}${ending}`],
    example: `Bash: ${wordsOf(command).join(" ")}`,
  };
}

function quotedCommands(sentence: Sentence): Command[] {
  return sentence.spans.flatMap(({ code, index }) =>
    code.split(/&&|\|\|?|;/).flatMap((part) => {
      const text = part.trim().replace(/\s+/g, " ");
      const direct = text.replace(LAUNCHER, "").replace(/^sudo /, "");
      const [first = "", ...rest] = direct.replace(INTERPRETED, "").split(" ");
      const told = RUN_BEFORE.test(sentence.text.slice(0, index));
      const shaped = /^(?!mcp__)[a-z][\w-]+$/.test(first) && (told || rest.some((word) => FLAG.test(word)));
      const known = PROGRAMS.has(first) && (rest.length > 0 || !AMBIGUOUS_PROGRAMS.has(first));
      const script = SCRIPT.test(first) || INTERPRETED.test(direct) || (told && /^\w[\w./-]*\.\w+$/.test(first));
      if (!known && !shaped && !script) return [];
      const program = first.slice(first.lastIndexOf("/") + 1);
      const stance = stanceAt(sentence, index, index + code.length + 1);
      return [{ ...parseArguments(program, rest, true), text, stance, headline: sentence.headline }];
    }),
  );
}

function proseCommands(sentence: Sentence): Command[] {
  const { prose, headline } = sentence;
  const commands: Command[] = [];
  for (const { 0: word, index } of prose.matchAll(/(?<![\w./@-])[A-Za-z][\w-]*(?![\w/-]|\.\w)/g)) {
    const program = word.toLowerCase();
    if (!PROGRAMS.has(program)) continue;
    const told = RUN_BEFORE.test(prose.slice(0, index));
    const rest = /^(?: [\w-]+)*/.exec(prose.slice(index + word.length))?.[0].split(" ") ?? [];
    const parsed = parseArguments(program, rest.slice(1), told && program === "make");
    if (AMBIGUOUS_PROGRAMS.has(program) && !told && parsed.flags.length === 0) continue;
    // A capitalised name in the body is the product, as in "hosted on Vercel".
    if (word !== program && !headline && parsed.subcommands.length === 0) continue;
    const text = unique([program, ...parsed.subcommands, ...parsed.flags]).join(" ");
    commands.push({ ...parsed, text, stance: stanceAt(sentence, index, index + text.length), headline });
  }
  return commands;
}

/** In quoted code any leading word is a subcommand. In prose only a known one is, and the command ends there. */
function parseArguments(
  program: string,
  words: readonly string[],
  quoted: boolean,
): Pick<Command, "program" | "subcommands" | "flags"> {
  const subcommands: string[] = [];
  for (const word of words) {
    const previous = subcommands.at(-1);
    if (previous !== undefined && (subcommands.length === 2 || !COMMAND_GROUPS.has(previous))) break;
    if (!(quoted ? /^[a-z][a-z0-9:_-]*$/.test(word) : SUBCOMMANDS.has(word))) break;
    subcommands.push(word);
  }
  const rest = words.slice(subcommands.length);
  const end = quoted ? -1 : rest.findIndex((word) => !FLAG.test(word));
  const flags = (end < 0 ? rest : rest.slice(0, end)).flatMap((word) => FLAG.exec(word) ?? []);
  return { program, subcommands, flags };
}
