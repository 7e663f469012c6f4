import { isCommonWord } from "./common-words.js";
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
const LINKED_FLAG = /^((?: [a-z]+)?) with(?: the)?(?= --?[a-z])/;
const COMPARED_BEFORE = /\b(?:not|never|instead of|rather than) $/i;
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
  let end = 0;
  for (const { 0: word, index } of prose.matchAll(/(?<![\w./@-])[A-Za-z][\w-]*(?![\w/-]|\.\w)/g)) {
    const program = word.toLowerCase();
    // "Run jest with -u" is `jest -u`.
    const after = prose.slice(index + word.length).replace(LINKED_FLAG, "$1");
    const known = PROGRAMS.has(program);
    if (index < end || !(known || isUnknownProgram(word, after))) continue;
    const told = RUN_BEFORE.test(prose.slice(0, index));
    const rest = /^(?: [\w-]+)*/.exec(after)?.[0].split(" ") ?? [];
    const parsed = parseArguments(program, rest.slice(1), told && program === "make");
    const compared = commands.length > 0 && COMPARED_BEFORE.test(prose.slice(0, index));
    if (AMBIGUOUS_PROGRAMS.has(program) && !told && !compared && parsed.flags.length === 0) continue;
    // A capitalised name in the body is the product, as in "hosted on Vercel", unless it is said to fail.
    const isProduct = word !== program && !headline && parsed.subcommands.length === 0;
    if (isProduct && !/^ (?:fails|hangs|crashes)\b/.test(after)) continue;
    end = index + [word, ...parsed.subcommands].join(" ").length;
    const text = unique([program, ...parsed.subcommands, ...parsed.flags]).join(" ");
    commands.push({ ...parsed, text, stance: stanceAt(sentence, index, index + text.length), headline });
  }
  return commands;
}

/** An uncommon word is a program when a flag follows it, at once or after a subcommand. */
function isUnknownProgram(word: string, after: string): boolean {
  const { 0: found, 1: subcommand } = /^ (?:([a-z]+) )?--?[a-z]/.exec(after) ?? [];
  if (found === undefined || !/^[a-z][a-z0-9-]+$/.test(word) || /(?:ing|ed|ly)$/.test(word)) return false;
  return !isCommonWord(word) && (subcommand === undefined || SUBCOMMANDS.has(subcommand));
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
