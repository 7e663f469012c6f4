import { type Command, parseShell, type Span, unquoted, type Word } from "./parse-shell.js";
import { KEYWORDS, programName } from "./plain-words.js";

/** One spelling of a script or a command. */
export interface ShellText {
  text: string;
  /** Ascending `[from, to)` ranges that are only printed or recorded, or that are commands of their own. */
  printed: [number, number][];
}

/** One program that a command line starts. Its span is in its own script. */
export interface Invocation extends Span {
  /** As it was typed, with its here-documents. */
  typed: ShellText;
  /** With its wrappers, in plain words: `then sudo git -C b 'push'` as `sudo git push`. */
  wrapped: ShellText;
  /** From the program on, with and without redirections: `git push`. */
  bare: ShellText[];
  /** The plain words without quotes, from the program on. */
  words: string[];
  /** The program and the wrappers before it, under each of their spellings. */
  programs: string[];
  /** The arguments of all of those, without what is only printed or recorded. */
  args: string[];
  /** Such as `> out.txt`. */
  redirections: string[];
  /** Whether it holds a script or a substitution, whose commands are listed by themselves. */
  hasParts: boolean;
  /** Where it is in the whole line: for a command of an inner script, the command that holds the script. */
  inLine: Span;
  /** The commands that run the script that it is in, such as `bash -c`. */
  runners: Invocation[];
  /** The latest commands, such as `cd`, that prepared its shell. */
  setUp: Invocation[];
  /** The commands after it in its pipe. */
  pipedTo: Invocation[];
}

const SHORT_OPTIONS = /^-[A-Za-z]{1,4}$/;

export function toInvocation(
  command: Command,
  words: readonly Word[],
  { source, idle, holder }: { source: string; idle: readonly Span[]; holder: Invocation | undefined },
): Invocation {
  const { from, to, redirections, substitutions, inputs } = command;
  const idleStarts = new Set(idle.map((span) => span.from));
  const inner = outermost([...idle, ...substitutions]);
  const spell = (parts: readonly Word[], gap = " "): ShellText => joined(parts, inner, gap);
  const documents = inputs.filter((input) => input.from >= to);
  const leading = command.words.filter((word) => word.from < (words[0]?.from ?? to));
  const wrappers = leading.filter(({ text }) => !KEYWORDS.includes(text));
  const names = command.words.slice(0, leading.length + 1);
  return {
    from,
    to,
    typed: spell(
      [command, ...documents].map((span) => ({ from: span.from, to: span.to, text: source.slice(span.from, span.to) })),
      "\n",
    ),
    wrapped: spell([...wrappers, ...words, ...redirections]),
    bare: [spell([...words, ...redirections]), ...(redirections.length > 0 ? [spell(words)] : [])],
    words: words.map(unquoted),
    programs: [...names.map(unquoted), ...names.map(({ text }) => programName(text))].map(withoutDot),
    args: [...words.slice(1).filter((word) => !idleStarts.has(word.from)), ...names.slice(1)].map(unquoted),
    redirections: redirections.map(unquoted),
    hasParts: substitutions.length > 0,
    inLine: holder?.inLine ?? { from, to: documents.at(-1)?.to ?? to },
    runners: [],
    setUp: [],
    pipedTo: [],
  };
}

/** Makes the test for a command as people name one: a command of that program which has those arguments, in any order. */
export function invokes(literal: string): (call: Invocation) => boolean {
  const named = parseShell(literal).commands[0]?.words ?? [];
  const [program = "", ...wanted] = named.map(unquoted).map(withoutDot);
  const parts = wanted.flatMap(partsOf);
  const namesSubcommand = program === "git" && parts.some((part) => !part.startsWith("-"));
  return (call) => {
    if (!call.programs.includes(program)) return false;
    // `git stash push` is no push. Only git's own options are known well enough to tell a subcommand from a value.
    if (namesSubcommand && !parts.includes(call.args[0] ?? "")) return false;
    const given = new Set(argumentForms(call));
    return parts.every((part) => given.has(part) || lettersOf(part)?.every((letter) => given.has(letter)));
  };
}

/** Each argument under every spelling that names it: `-rf` is also `-r` and `-f`. */
export function argumentForms({ args }: Invocation): string[] {
  return args.flatMap((arg) => [arg, ...partsOf(arg), ...(lettersOf(arg) ?? [])]);
}

export function outermost(spans: Span[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const { from, to } of spans.sort((a, b) => a.from - b.from || b.to - a.to)) {
    if (from >= (ranges.at(-1)?.[1] ?? 0)) ranges.push([from, to]);
  }
  return ranges;
}

/** Joins pieces of a script, and carries over the ranges that lie in them. */
function joined(parts: readonly Word[], ranges: readonly [number, number][], gap: string): ShellText {
  const printed: [number, number][] = [];
  let text = "";
  let next = 0;
  for (const part of parts) {
    if (text !== "") text += gap;
    // Redirections come last, wherever they were typed.
    if ((ranges[next - 1]?.[0] ?? -1) >= part.from) next = ranges.findIndex(([from]) => from >= part.from);
    const shift = text.length - part.from;
    text += part.text;
    for (let range = ranges[next]; range && range[0] < part.to; range = ranges[++next]) {
      if (range[0] >= part.from) printed.push([range[0] + shift, Math.min(range[1] + shift, text.length)]);
    }
  }
  return { text, printed };
}

function lettersOf(arg: string): string[] | undefined {
  return SHORT_OPTIONS.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : undefined;
}

/** `--bin=app` is `--bin app`, and `./dist/` is `dist`. */
function partsOf(arg: string): string[] {
  const equals = arg.startsWith("--") ? arg.indexOf("=") : -1;
  const parts = equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)];
  return parts.map((part) => withoutDot(part).replace(/(?<=.)\/$/, ""));
}

function withoutDot(path: string): string {
  return path.length > 2 && path.startsWith("./") ? path.slice(2) : path;
}
