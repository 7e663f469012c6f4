import { type Command, parseShell, type Span, type Word } from "./parse-shell.js";
import { plainWords, printedArguments, programName, SHELLS } from "./programs.js";

/** One program that a command line starts. Its span is in the whole line. */
export interface Invocation extends Span {
  /** As it was typed. */
  text: string;
  /** The program under each of its spellings, and the wrappers before it, such as `sudo`. */
  programs: string[];
  /** Without quotes, and without what the program only prints or records. */
  args: string[];
}

const DEEPEST_SCRIPT = 4;
const SHORT_OPTIONS = /^-[A-Za-z]{1,4}$/;

/** The commands of a line, with those of any script that it hands to a shell. */
export function invocationsOf(source: string, depth = 0): Invocation[] {
  return parseShell(source).commands.flatMap((command) => {
    const { words } = command;
    const [first, last] = [words[0], words.at(-1)];
    if (!first || !last) return [];
    const span = { from: first.from, to: Math.max(last.to, ...command.inputs.map(({ to }) => to)) };
    const plain = plainWords(command);
    const printed = new Set(printedArguments(plain).map(({ from }) => from));
    const programAt = plain[0]?.from ?? last.from;
    const leading = words.filter(({ from }) => from <= programAt).map(unquoted);
    const own: Invocation = {
      ...span,
      text: source.slice(span.from, span.to),
      programs: [...leading, ...leading.map(programName)].map(withoutDot),
      args: [
        ...plain
          .slice(1)
          .filter(({ from }) => !printed.has(from))
          .map(unquoted),
        ...leading.slice(1),
      ],
    };
    const scripts = depth < DEEPEST_SCRIPT ? scriptsOf(command, plain, source) : [];
    return [
      own,
      ...scripts.flatMap((script) => invocationsOf(script, depth + 1)).map((inner) => ({ ...inner, ...span })),
    ];
  });
}

/** Makes the test for one entry of `runs`: a command of that program which has those arguments, in any order. */
export function invokes(literal: string): (call: Invocation) => boolean {
  const [program = "", ...wanted] = (parseShell(literal).commands[0]?.words ?? []).map(unquoted).map(withoutDot);
  const parts = wanted.flatMap(partsOf);
  const namesSubcommand = program === "git" && parts.some((part) => !part.startsWith("-"));
  return ({ programs, args }) => {
    if (!programs.includes(program)) return false;
    // `git stash push` is no push. Only git's own options are known well enough to tell a subcommand from a value.
    if (namesSubcommand && !parts.includes(args[0] ?? "")) return false;
    const given = new Set(args.flatMap(partsOf));
    const letters = args.filter((arg) => SHORT_OPTIONS.test(arg)).join("");
    return parts.every(
      (part) => given.has(part) || (SHORT_OPTIONS.test(part) && [...part].every((letter) => letters.includes(letter))),
    );
  };
}

/** `--bin=app` is `--bin app`, and `./dist/` is `dist`. */
function partsOf(arg: string): string[] {
  const equals = arg.startsWith("--") ? arg.indexOf("=") : -1;
  const parts = equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)];
  return parts.map((part) => withoutDot(part).replace(/(?<=.)\/$/, ""));
}

function scriptsOf(command: Command, words: readonly Word[], source: string): string[] {
  const [program = "", ...args] = words.map(unquoted);
  const readsScript = (name = ""): boolean => SHELLS.includes(name);
  if (program === "eval") return [args.join(" ")];
  if (program === "echo" && command.next && readsScript(plainWords(command.next)[0]?.text)) return [args.join(" ")];
  if (!readsScript(program)) return [];
  const flag = args.findIndex((arg) => /^-[a-z]*c$/.test(arg));
  if (flag >= 0) return args.slice(flag + 1, flag + 2);
  return command.inputs.map((input) =>
    "text" in input ? unquoted(input as Span as Word) : source.slice(input.from, input.to),
  );
}

function unquoted({ text }: Word): string {
  if (!/["'\\]/.test(text)) return text;
  return text.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? (escaped === "\n" ? "" : (escaped ?? "")),
  );
}

function withoutDot(path: string): string {
  return path.length > 2 && path.startsWith("./") ? path.slice(2) : path;
}
