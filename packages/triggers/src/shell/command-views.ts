import type { View } from "../patterns/search.js";
import { type Command, parseShell, type Span, type Word } from "./parse-shell.js";
import { isSink, plainWords, printedArguments, scriptArgument } from "./programs.js";

const DEEPEST_SCRIPT = 4;
/** A longer command is searched only as it was typed. */
const LONGEST_PARSED = 1024 * 1024;

/**
 * A shell command as it was typed, then each command in it in its plain form: `sudo git -C b push` as `git push`.
 * Each view marks the text that is only printed or recorded. A script or substitution inside such text has its own views.
 */
export function commandViews(source: string, depth = 0): View[] {
  if (source.length > LONGEST_PARSED) return [{ text: source }];
  const { commands, comments } = parseShell(source);
  const views: View[] = [];
  const printed: Span[] = [...comments];
  /** Commands whose input goes nowhere but to the screen or a file. */
  const deadEnds = new Set<Command>();
  const idleStarts = new Set<number>();

  // Whatever takes a command's output comes first: the next in its pipe, or the command around its substitution.
  for (const command of commands.toReversed().sort((a, b) => a.depth - b.depth)) {
    const words = plainWords(command);
    const outputIsIdle = command.next
      ? deadEnds.has(command.next)
      : command.fills === undefined || idleStarts.has(command.fills);
    const isEcho = words[0]?.text === "echo" || words[0]?.text === "printf";
    const idle = new Set(outputIsIdle || !isEcho ? printedArguments(words) : []);
    if (outputIsIdle && isSink(words)) {
      deadEnds.add(command);
      for (const input of command.inputs) if (!input.expands) printed.push(input);
    }
    const nested = depth < DEEPEST_SCRIPT && outputIsIdle ? scriptArgument(words) : undefined;
    if (nested) {
      idle.add(nested.word);
      for (const view of commandViews(nested.script, depth + 1).reverse()) views.push(view);
    }
    for (const word of idle) {
      printed.push(word);
      idleStarts.add(word.from);
    }
    const view = viewOf([...words, ...command.redirections], idle);
    if (view.text !== source && view.text !== "")
      views.push({ ...view, isExcerpt: source.startsWith(view.text, words[0]?.from) });
  }
  views.push({ text: source, printed: outermost(printed), hasParts: views.length > 0 });
  return views.reverse();
}

function viewOf(words: readonly Word[], idle: ReadonlySet<Word>): View {
  const printed: [number, number][] = [];
  let text = "";
  for (const word of words) {
    if (text !== "") text += " ";
    if (idle.has(word)) printed.push([text.length, text.length + word.text.length]);
    text += word.text;
  }
  return { text, printed };
}

function outermost(spans: Span[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const { from, to } of spans.sort((a, b) => a.from - b.from || b.to - a.to)) {
    if (from >= (ranges.at(-1)?.[1] ?? 0)) ranges.push([from, to]);
  }
  return ranges;
}
