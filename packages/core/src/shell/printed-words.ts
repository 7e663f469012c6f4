import type { Word } from "./parse-shell.js";

const GREP_OPTIONS =
  "-A -B -C -m -d -D --include --exclude --exclude-dir --exclude-from --label --context --after-context --before-context --max-count --max-depth --directories --binary-files";
/** Programs whose first operand is a pattern or an editing script, each with its options that take a value. */
const SEARCHERS: Readonly<Record<string, string>> = {
  grep: GREP_OPTIONS,
  egrep: GREP_OPTIONS,
  fgrep: GREP_OPTIONS,
  zgrep: GREP_OPTIONS,
  "git grep": "-A -B -C -m --max-count --max-depth --threads --context",
  rg: "-A -B -C -m -M -d -E -g -j -r -t -T --glob --iglob --type --type-not --type-add --context --after-context --before-context --max-count --max-columns --max-depth --max-filesize --color --colors --sort --sortr --encoding --engine --replace --threads --ignore-file",
  ag: "-A -B -C -m -G --ignore --ignore-dir --depth --file-search-regex",
  ack: "-A -B -C -m -t --type --ignore-dir",
  pgrep: "-u -U -P",
  sed: "",
  jq: "--indent",
  "select-string": "-Path -Context -Include -Exclude -Encoding",
  findstr: "",
};
const PRINTERS = "echo printf write-host write-output : man which".split(" ");
/** Programs that show or store their input, and never act on it. */
const SINKS = "cat tee head tail wc sort uniq less more grep egrep fgrep rg jq pbcopy xclip wl-copy clip".split(" ");
const GIT_RECORDERS = "commit tag merge stash notes log show shortlog reflog rev-list diff".split(" ");
const GIT_TEXT = /^(?:-[a-z]*m|--message|--grep|--author)(?:$|["'=])/;
const GIT_SEARCH = /^(?:-[SG]|--(?:grep|author)(?:$|=))/;
const GH_TEXT = /^(?:-[tbS]|--(?:title|body|notes|comment|subject|search))(?:$|["'=])/;
const FIND_TEXT = /^-i?(?:name|path|regex)$/;
const RUNNERS = "node npx pnpm yarn bun bunx npm".split(" ");

/** The arguments that the program only prints, records or looks for. `words` are plain. */
export function printedWords(words: readonly Word[]): Word[] {
  const [program = "", action = ""] = words.slice(0, 2).map(({ text }) => text.toLowerCase());
  if (PRINTERS.includes(program) || program === "command") return words.slice(1);
  if (program === "git" && action === "grep") return patternsIn(words.slice(2), "git grep");
  if (Object.hasOwn(SEARCHERS, program)) return patternsIn(words.slice(1), program);
  if (program === "find") return valuesOf(FIND_TEXT, words);
  if (program === "gh") return action === "search" ? words.slice(3) : valuesOf(GH_TEXT, words);
  if (isGitRecorder(words))
    return valuesOf(/^(?:commit|tag|merge|stash|notes)$/.test(action) ? GIT_TEXT : GIT_SEARCH, words);
  // mem's own commands quote rules and events all the time, and run none of them.
  return isMem(words) ? words.slice(1).filter(({ text }) => /\s/.test(text)) : [];
}

/** Whether the program only shows or stores what it reads. */
export function isSink(words: readonly Word[]): boolean {
  return SINKS.includes(words[0]?.text ?? "") || words[0]?.text === "gh" || isGitRecorder(words) || isMem(words);
}

function patternsIn(args: readonly Word[], searcher: string): Word[] {
  const valued = SEARCHERS[searcher]?.split(" ") ?? [];
  const named = valuesOf(/^(?:-[a-zA-Z]{0,4}e$|-e|--(?:regexp|expression)(?:$|=)|-Pattern$)/, args);
  // With a file of patterns, or a pattern given by an option, the first operand is a file.
  const hasFile = searcher !== "pgrep" && args.some(({ text }) => /^(?:-f|--file(?:$|=|s$))/.test(text));
  if (named.length > 0 || hasFile) return named;
  const isOperand = ({ text }: Word, i: number): boolean => {
    const before = args[i - 1]?.text ?? "";
    // `-rA 3` ends in an option with a value, and `sed -i ''` has an empty one.
    const isValue = valued.includes(/^-[a-zA-Z]{2,3}$/.test(before) ? `-${before.at(-1)}` : before);
    return before === "--" || !(isValue || /^(?:-|''$|""$)/.test(text));
  };
  return args.filter(isOperand).slice(0, 1);
}

/** The words that hold such an option's value: the next one, or the option itself in `--message="…"`. */
function valuesOf(option: RegExp, words: readonly Word[]): Word[] {
  return words.filter(({ text }, i) => {
    const [own, before] = [option.exec(text)?.[0], words[i - 1]?.text];
    return (own !== undefined && own !== text) || (before !== undefined && option.exec(before)?.[0] === before);
  });
}

function isGitRecorder(words: readonly Word[]): boolean {
  return words[0]?.text === "git" && GIT_RECORDERS.includes(words[1]?.text ?? "");
}

function isMem(words: readonly Word[]): boolean {
  const names = words.slice(0, RUNNERS.includes(words[0]?.text ?? "") ? 3 : 1);
  return names.some(({ text }) => text.includes("mem") && /(?:^|\/)mem(?:\.js)?"?$/.test(text));
}
