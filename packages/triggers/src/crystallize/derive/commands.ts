import { unique } from "./patterns.js";
import { AMBIGUOUS_PROGRAMS, COMMAND_GROUPS, LAUNCHER, PROGRAMS, SUBCOMMANDS } from "./programs.js";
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

const SCRIPT = /^[\w./-]+\.(?:sh|bash)$|^[a-z]+(?:-[a-z]+)+\.[cm]?js$|^(?:\.\/|bin\/)[\w./-]*\w$/;
const INTERPRETED = /^(?:node|python3?|bash|sh|ruby|tsx) (?=\S+\.\w+(?: |$))/;
const RUN_BEFORE = /\b(?:run|runs|running|ran|call|calling|invoke|execute)\s+`?$/i;
// In "run `a`, `b` or `c`" the verb goes for all three.
const LISTED_BEFORE = /(?:[·,]| or | and | ){1,200}$/;
const FLAG = /^--?[a-z][\w-]*/i;

export function findCommands(sentences: readonly Sentence[]): Command[] {
  return sentences.flatMap((sentence) => [...quotedCommands(sentence), ...proseCommands(sentence)]);
}

function quotedCommands(sentence: Sentence): Command[] {
  return sentence.spans.flatMap(({ code, index }) =>
    code.split(/&&|\|\|?|;/).flatMap((part) => {
      const text = part.trim().replace(/\s+/g, " ");
      const direct = text.replace(LAUNCHER, "").replace(/^sudo /, "");
      const [first = "", ...rest] = direct.replace(INTERPRETED, "").split(" ");
      const told = RUN_BEFORE.test(sentence.prose.slice(0, index).replace(LISTED_BEFORE, " "));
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
  // Cloud tools put nouns before the verb: `gcloud sql instances delete`.
  const verb = words.slice(0, 4).findIndex((word) => SUBCOMMANDS.has(word) || !/^[a-z][a-z0-9-]*$/.test(word));
  const nouns = quoted && SUBCOMMANDS.has(words[verb] ?? "") && !COMMAND_GROUPS.has(words[verb] ?? "") ? verb : 0;
  const subcommands = nouns > 0 ? words.slice(0, nouns + 1) : [];
  for (const word of words.slice(subcommands.length)) {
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
