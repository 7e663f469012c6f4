import type { Command, Word } from "./parse-shell.js";

/** Words that run the command after them, each with its options that take a value. */
const WRAPPERS: ReadonlyMap<string, string> = new Map([
  ..."! { if then elif else while until do time nohup command builtin exec"
    .split(" ")
    .map((word) => [word, ""] as const),
  ["sudo", "-u -g -h -p -C -D"],
  ["doas", "-u"],
  ["env", "-u -C"],
  ["nice", "-n"],
  ["timeout", "-s -k"],
  ["xargs", "-n -I -P -L -d -s -E"],
]);
const GIT_OPTION_WITH_VALUE = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace|config-env))$/;
/** Other folders stay, because `.venv/bin/pip` is not `pip`. A leading backslash only skips aliases. */
const SYSTEM_FOLDER = /^(?:(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/|\\)(?=\w)/;
export const SHELLS = "sh bash zsh dash ksh ash fish".split(" ");
const SEARCHERS = "grep egrep fgrep rg ag".split(" ");
/** Programs that show or store their input, and never act on it. */
const SINKS = "cat tee head tail wc sort uniq less more grep egrep fgrep rg jq pbcopy xclip wl-copy clip".split(" ");
const GIT_ACTIONS_WITH_MESSAGE = "commit tag merge stash notes log".split(" ");
const GIT_MESSAGE = /^(?:-[a-z]*m|--message|--grep)(?:$|["'=])/;
const GH_MESSAGE = /^(?:-[tb]|--(?:title|body|notes|comment|subject))(?:$|["'=])/;

/** The words from the real program on: without assignments, wrappers, a system folder or git's own options. */
export function plainWords({ words }: Command): Word[] {
  let at = 0;
  let wrapperOptions: string[] | undefined;
  for (; at < words.length; at++) {
    const text = words[at]?.text ?? "";
    const options = WRAPPERS.get(programName(text));
    if (options !== undefined) wrapperOptions = options.split(" ");
    else if (wrapperOptions?.includes(text)) at++;
    else if (!/^\w+=/.test(text) && !(wrapperOptions && /^(?:-|\d+[smh]?$)/.test(text))) break;
  }
  const first = words[at++];
  if (!first) return [];
  const program = programName(first.text);
  while (program === "git" && words[at]?.text.startsWith("-")) {
    at += GIT_OPTION_WITH_VALUE.test(words[at]?.text ?? "") ? 2 : 1;
  }
  const rest = words.slice(at).map((word) => ({ ...word, text: withoutIdleQuotes(word.text) }));
  return [{ ...first, text: program }, ...rest];
}

/** The arguments that the program only prints, records or looks for. */
export function printedArguments(words: readonly Word[]): Word[] {
  const [program = "", action = ""] = words.slice(0, 2).map(({ text }) => text);
  const rest = words.slice(1);
  if (program === "echo" || program === "printf") return rest;
  if (SEARCHERS.includes(program) || (program === "git" && action === "grep")) {
    const args = program === "git" ? rest.slice(1) : rest;
    // With these the pattern comes from elsewhere, and the first argument is a file.
    if (args.some(({ text }) => /^(?:-f|-e.|--file|--regexp=)/.test(text))) return [];
    return args.filter(({ text }) => !/^(?:-|\d+$)/.test(text)).slice(0, 1);
  }
  const option = program === "gh" ? GH_MESSAGE : recordsMessage(words) ? GIT_MESSAGE : undefined;
  if (!option) return [];
  return rest.filter(({ text }, i) => {
    const before = words[i]?.text ?? "";
    return /["'=]/.test(option.exec(text)?.[0] ?? "") || option.exec(before)?.[0] === before.replace(/["'=]$/, "");
  });
}

/** Whether the program only shows or stores what it reads. */
export function isSink(words: readonly Word[]): boolean {
  return SINKS.includes(words[0]?.text ?? "") || words[0]?.text === "gh" || recordsMessage(words);
}

/** The quoted argument that a shell or `eval` runs as a script, and its text. */
export function scriptArgument(words: readonly Word[]): { word: Word; script: string } | undefined {
  const program = words[0]?.text ?? "";
  const flag = SHELLS.includes(program) ? words.findIndex(({ text }) => /^-[a-z]*c$/.test(text)) : -1;
  const word = program === "eval" && words.length === 2 ? words[1] : flag > 0 ? words[flag + 1] : undefined;
  if (!word) return undefined;
  const inner = word.text.slice(1, -1);
  if (word.text === `'${inner}'` && !inner.includes("'")) return { word, script: inner };
  // What a substitution prints becomes part of the script, so nothing in such a word is idle.
  if (word.text !== `"${inner}"` || /"|\$\(|`/.test(inner.replace(/\\./gs, ""))) return undefined;
  return { word, script: inner.replace(/\\(["\\$`])/g, "$1") };
}

function recordsMessage(words: readonly Word[]): boolean {
  return words[0]?.text === "git" && GIT_ACTIONS_WITH_MESSAGE.includes(words[1]?.text ?? "");
}

export function programName(word: string): string {
  const name = withoutIdleQuotes(word);
  return name[0] === "/" || name[0] === "\\" ? name.replace(SYSTEM_FOLDER, "") : name;
}

function withoutIdleQuotes(word: string): string {
  return (word[0] === '"' || word[0] === "'") && /^(["'])[\w-]+\1$/.test(word) ? word.slice(1, -1) : word;
}
