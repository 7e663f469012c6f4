import { isCommonWord } from "./common-words.js";
import { AMBIGUOUS_PROGRAMS, LAUNCHER, PROGRAMS, SUBCOMMANDS } from "./programs.js";
import { leadUpTo, type Sentence, type Stance, stanceAt } from "./sentences.js";

/** A shell command that a rule mentions. */
export interface Command {
  /** The program and its arguments, without what only stands for a value. */
  words: string[];
  /** What comes before the program: a launcher such as `uv run`, or `NAME=`. */
  prefix: string;
  /** The code span or the words that it was read from. */
  text: string;
  stance: Stance;
  sentence: Sentence;
}

const SCRIPT = /^(?:\.\/)?[\w/-]+\.(?:sh|bash)$|^(?:\.\/|bin\/|vendor\/bin\/)(?:[\w-]+\/)*[\w-]+$/;
const RUN_BEFORE = /\b(?:run|runs|running|ran|invoke|execute)$/i;
const CHOSEN_BEFORE =
  /\b(?:uses?|using|prefer|never|not|no|instead of|rather than|over|before|after|with|(?:switch|move|migrate)e?d? to)$/i;
const FLAG = /^--?[a-z][\w-]*/i;
const LITERAL = /^(?!\.{3})[\w.@:/=+-]+$/;

export function findCommands(sentences: readonly Sentence[]): Command[] {
  return sentences.flatMap((sentence) => [...quotedCommands(sentence), ...proseCommands(sentence)]).slice(0, 40);
}

function quotedCommands(sentence: Sentence): Command[] {
  return sentence.spans.flatMap(({ code: text, index }) => {
    const line = (text.split(/&&|;/).findLast((part) => part.trim() !== "") ?? "").trim().replace(/^sudo (?=\w)/, "");
    const { 0: variables = "", 1: variable = "" } = /^([A-Z_]+=)\S* (?:[A-Z_]+=\S* )*/.exec(line) ?? [];
    const launcher = LAUNCHER.exec(line.slice(variables.length))?.[0] ?? "";
    const [program = "", ...rest] = line
      .slice(variables.length + launcher.length)
      .replace(/ [|>#].*/, "")
      .split(/\s+/);
    const lead = leadUpTo(sentence, index);
    const isTold = RUN_BEFORE.test(lead) || (/-/.test(program) && /\bcall(?:ing)?$/i.test(lead));
    const isShaped =
      launcher !== "" ||
      isTold ||
      FLAG.test(rest[0] ?? "") ||
      (FLAG.test(rest[1] ?? "") && /^\w/.test(rest[0] ?? "")) ||
      (SUBCOMMANDS.has(rest[0] ?? "") && !isCommonWord(program));
    const isKnown = PROGRAMS.has(program) && (rest.length > 0 || !isCommonWord(program));
    const isCommand = isKnown || SCRIPT.test(program) || (isShaped && /^(?!mcp__)[a-z][\w./-]*\w$/.test(program));
    // `go func()` and `make = 1` are code.
    if (!isCommand || /^=|^[\w.]*\(/.test(rest[0] ?? "")) return [];
    const args = rest.map((word) => (LITERAL.test(word) ? word : (FLAG.exec(word)?.[0] ?? "")));
    const words = [program, ...args.filter((word) => !/^(?:|--|[A-Z_]{3,})$/.test(word))].slice(0, 8);
    const stance = stanceAt(sentence, index, index + text.length + 1);
    return { words, prefix: variable || launcher.trim(), text, stance, sentence };
  });
}

function proseCommands(sentence: Sentence): Command[] {
  const { prose, headline } = sentence;
  let end = 0;
  return [...prose.matchAll(/(?<![\w./@-])[A-Za-z][\w-]*(?![\w/-]|\.\w)/g)].flatMap(({ 0: word, index }) => {
    const program = word.toLowerCase();
    const isKnown = PROGRAMS.has(program);
    if (index < end || !(isKnown || (word === program && !isCommonWord(word) && !/(?:ing|ed|ly)$/.test(word))))
      return [];
    const lead = leadUpTo(sentence, index);
    // "Run jest with -u" is `jest -u`.
    const after = prose.slice(index + word.length).replace(/^((?: [a-z]+)?) with(?: the)?(?= --?[a-z])/, "$1");
    const rest = (/^(?: [\w-]+){0,8}/.exec(after)?.[0] ?? "").split(" ").slice(1);
    const isTarget = (each: string, at: number): boolean =>
      at === 0 && program === "make" && RUN_BEFORE.test(lead) && each !== "";
    const actions = takeWhile(rest, (each, at) => at < 2 && (SUBCOMMANDS.has(each) || isTarget(each, at)));
    const flags = takeWhile(rest.slice(actions.length), (each) => FLAG.test(each));
    const isListed = end > 0 && /^,? (?:or |and )?$/.test(prose.slice(end, index));
    const isMarked =
      RUN_BEFORE.test(lead) ||
      (isListed && !isCommonWord(program)) ||
      (CHOSEN_BEFORE.test(lead) && !isCommonWord(program));
    const hasArticle = /\b(?:the|an?|our|its|each|every)$/i.test(lead);
    const isPlain = AMBIGUOUS_PROGRAMS.has(program) || (word !== program && !headline);
    const isActed = actions.length > 0 && !isCommonWord(program) && !hasArticle;
    if (flags.length === 0 && (!isKnown || ((isPlain || hasArticle) && !isMarked && !isActed))) return [];
    const words = [program, ...actions, ...flags];
    end = index + [word, ...actions].join(" ").length;
    const text = words.join(" ");
    return { words, prefix: "", text, stance: stanceAt(sentence, index, index + text.length), sentence };
  });
}

function takeWhile(words: readonly string[], fits: (word: string, at: number) => boolean): string[] {
  const end = words.findIndex((word, at) => !fits(word, at));
  return words.slice(0, end < 0 ? undefined : end);
}
