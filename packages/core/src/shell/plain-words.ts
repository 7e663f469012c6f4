import { type Command, unquoted, type Word } from "./parse-shell.js";

/** Words of the shell's grammar that stand before a command. */
export const KEYWORDS: readonly string[] = "! { if then elif else while until do coproc".split(" ");

/** Programs that run the command after them, each with its options that take a value. */
const WRAPPERS: Readonly<Record<string, string>> = {
  builtin: "",
  busybox: "",
  caffeinate: "-t -w",
  chronic: "",
  command: "",
  doas: "-u",
  env: "-u -C --unset --chdir",
  exec: "-a",
  flock: "-w -E --timeout",
  function: "",
  gtimeout: "-s -k --signal --kill-after",
  ionice: "-c -n",
  nice: "-n --adjustment",
  nohup: "",
  setsid: "",
  stdbuf: "-i -o -e",
  sudo: "-u -g -h -p -C -D --user --group --chdir",
  time: "-f -o",
  timeout: "-s -k --signal --kill-after",
  unbuffer: "",
  xargs: "-a -n -I -P -L -d -s -E --max-args --max-procs",
};
/** These take one word, such as a duration or a lock file, before the command. */
const TAKE_OPERAND = ["timeout", "gtimeout", "flock", "function"];
const GIT_OPTION_WITH_VALUE = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace|config-env))$/;
/** Other folders stay, because `.venv/bin/pip` is not `pip`. */
const SYSTEM_FOLDER = /^(?:(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/|[a-z]:\/(?:program files|windows).*\/)/i;

/** The words from the real program on: without assignments, wrappers, a system folder, needless quotes or git's own options. */
export function plainWords({ words }: Pick<Command, "words">): Word[] {
  let at = programIndex(words);
  const first = words[at++];
  if (!first) return [];
  const program = programName(first.text);
  while (program === "git" && words[at]?.text.startsWith("-")) {
    at += GIT_OPTION_WITH_VALUE.test(words[at]?.text ?? "") ? 2 : 1;
  }
  return [{ ...first, text: program }, ...words.slice(at).map((word) => ({ ...word, text: withoutIdleQuotes(word) }))];
}

function programIndex(words: readonly Word[]): number {
  let valued: string[] | undefined;
  let awaitsOperand = false;
  for (let at = 0; at < words.length; at++) {
    const text = words[at]?.text ?? "";
    const name = programName(text);
    if (valued?.includes(text)) at++;
    else if (valued && text[0] === "-") {
      // `command -v git` only says where git is.
      if (/^-[vV]$/.test(text) && words[at - 1]?.text === "command") return at - 1;
    } else if (awaitsOperand) awaitsOperand = false;
    else if (Object.hasOwn(WRAPPERS, name)) {
      valued = WRAPPERS[name]?.split(" ");
      awaitsOperand = TAKE_OPERAND.includes(name);
    } else if (!KEYWORDS.includes(text) && !/^\w+\+?=/.test(text)) return at;
  }
  return words.length;
}

/** A program's name however it is quoted, and without a system folder or a Windows ending. */
export function programName(text: string): string {
  if (/^[\w-]*$/.test(text)) return text;
  const name = unquoted({ text })
    .replace(SYSTEM_FOLDER, "")
    .replace(/\.(?:exe|cmd)$/i, "");
  return isBare(name) ? name : text;
}

function withoutIdleQuotes(word: Word): string {
  const value = unquoted(word);
  return value !== word.text && isBare(value) ? value : word.text;
}

function isBare(text: string): boolean {
  return /^[\w@%+=:,./-]+$/.test(text);
}
