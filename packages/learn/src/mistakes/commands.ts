/** Splits a command line into its commands. `depth` counts the substitutions that one is in. */
export type ParseShell = (line: string) => { commands: { words: { text: string }[]; depth: number }[] };

/** One program of a command line. */
export interface Command {
  /** Its variables, as `NAME=value`. */
  env: string[];
  /** The program and its arguments, without quotes. */
  words: string[];
  /** The same, as typed. */
  typed: string[];
  /** Where the line had gone by then, if it said. */
  folder?: string;
}

const LONGEST_LINE = 4000;
const KEYWORD = /^(?:[!{}]|if|then|else|elif|fi|do|done|while|until|time|env|export)$/;
const VIEWER =
  /^(?:cat|ls|head|tail|less|nl|wc|grep|rg|find|fd|tree|stat|file|sed|awk|sort|uniq|cut|tr|tee|jq|diff|echo|printf|pwd|which|type|command|test|\[|true|sleep|cd|for|set|xargs)$/;
const LOOKS_ONLY =
  /^(?:git (?:status|log|diff|show|branch(?! -[dDmM])|config (?:--get|-l|--list)|remote|ls-files|rev-parse)|gh \w+ (?:view|list))\b| (?:--help|--version|-h|help|version)$/;

/** Without a parser, words are what lies between spaces. That is enough for plain commands. */
export const splitAtSpaces: ParseShell = (line) => ({
  commands: line.split(/&&|\|\|?|[;\n]/).map((part) => ({
    depth: 0,
    words: (part.match(/\S+/g) ?? []).filter((text) => !/^\d?>/.test(text)).map((text) => ({ text })),
  })),
});

export function commandsOf(line: string, parseShell: ParseShell, startFolder?: string): Command[] {
  const commands: Command[] = [];
  let folder = startFolder;
  let exported: string[] = [];
  for (const { words: all, depth } of parseShell(line.slice(0, LONGEST_LINE)).commands) {
    if (depth > 0) continue;
    const texts = all.map(({ text }) => text);
    const isPrefix = (text: string, at: number): boolean =>
      /^(?:\$env:)?\w+=/.test(text) || (KEYWORD.test(text) && !(text === "env" && isFlag(texts[at + 1] ?? "")));
    const start = texts.findIndex((text, at) => !isPrefix(text, at));
    const env = texts.slice(0, start < 0 ? undefined : start).filter((text) => text.includes("="));
    if (texts[0] === "export" || texts[0]?.startsWith("$env:")) exported = [...exported, ...env];
    if (start < 0) continue;
    const typed = texts.slice(start);
    const words = typed.map((text) => text.replace(/["']/g, ""));
    commands.push({ env: [...exported, ...env], words, typed, folder });
    if (words[0] === "cd") folder = words[1];
  }
  return commands;
}

/** The command without a wrapper that only limits it, unless the error is about that wrapper. */
export function unwrapped(command: Command, error = ""): Command {
  const { words, typed } = command;
  const skipped = /^g?timeout$/.test(words[0] ?? "") ? 2 : Number(/^(?:nohup|nice|exec)$/.test(words[0] ?? ""));
  if (
    skipped === 0 ||
    mentions(error, words[0] ?? "") ||
    !/^[\w./]/.test(words[skipped] ?? "") ||
    isFlag(words[1] ?? "")
  )
    return command;
  return { ...command, words: words.slice(skipped), typed: typed.slice(skipped) };
}

/** Shortens a long line at its messages and scripts, so that the commands after them survive the cut. */
export function withoutLongTexts(line: string): string {
  return line
    .replace(/(<<-? ?['"]?(\w+)\b.*\n)[\s\S]*?\n(\s*\2)$/gm, "$1…\n$3")
    .replace(/"(?:[^"\\]|\\[\s\S])*"|'[^']*'/g, (text) =>
      text.length > 200 ? `${text.slice(0, 80).replace(/[\\`$]/g, "")}…${text[0]}` : text,
    );
}

/** The line edits a file as an editing tool would: in place, from a here-document, or with a patch. */
export function editsFiles(line: string): boolean {
  return /\b(?:sed|perl) -\w*i|\b(?:apply_patch|git apply)\b|\b(?:cat|echo|printf)\b[^\n|&;]*(?<!\d)>>? ?(?!\/dev\/|\/tmp\/|&)[\w.]|<<[\s\S]*\.write(?:_text|FileSync)?\(/.test(
    line,
  );
}

/** Whether the program only prints files or joins other commands. */
export function isViewer({ words }: Command): boolean {
  return VIEWER.test(words[0] ?? "");
}

/** Whether the command changes nothing, and so neither sets anything up nor is the point of its line. */
export function onlyLooks({ words }: Command): boolean {
  return VIEWER.test(words[0] ?? "") || LOOKS_ONLY.test(words.join(" "));
}

/** A program that the agent made for the moment. */
export function isScratch({ words }: Command): boolean {
  return /^\$|\bte?mp\//i.test(words[0] ?? "");
}

/** The project's own program. What it rejects is mostly the agent trying it out. */
export function isUnderTest({ words }: Command): boolean {
  return /^(?:go|cargo|dotnet) run |^\S*(?:target|dist|build)\//.test(words.join(" "));
}

/** The program with its subcommands, such as `npm run lint`. */
export function headOf(words: readonly string[], most = 3): string[] {
  const end = words.findIndex((word, at) => at > 0 && !/^[a-z][\w:-]*$/.test(word));
  return words.slice(0, Math.min(most, end < 0 ? words.length : end));
}

export function isFlag(word: string): boolean {
  return /^--?[a-z]/i.test(word);
}

export function without(words: readonly string[], others: readonly string[]): string[] {
  return words.filter((word) => !others.includes(word));
}

/** The share of their words that two commands have in common. */
export function likeness(a: readonly string[], b: readonly string[]): number {
  return (a.length + b.length - without(a, b).length - without(b, a).length) / (a.length + b.length || 1);
}

/** Whether a text has this word by itself. */
export function mentions(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test(text.charAt(at - 1)) && !/[\w-]/.test(text.charAt(at + word.length))) return true;
  }
  return false;
}
