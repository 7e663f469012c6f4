import { type Command, type Span, unquoted, type Word } from "./parse-shell.js";

const SHELLS = "sh bash zsh dash ksh ash fish source . pwsh powershell".split(" ");
const FIND_ACTION = /^-(?:exec|execdir|ok|okdir)$/;

/** A script that a command holds as text, and the words that it is made of. */
export interface InnerScript {
  text: string;
  parts: readonly Span[];
}

/** Whether the program runs what it reads, unless it is given a script. `words` are plain. */
export function isShell(words: readonly Word[]): boolean {
  return SHELLS.includes(words[0]?.text ?? "");
}

/** The scripts in the arguments of `bash -c`, `eval`, `find -exec` and the like. */
export function scriptsInArguments(command: Command, words: readonly Word[]): InnerScript[] {
  const program = words[0]?.text.toLowerCase() ?? "";
  const after = (option: RegExp, all = words): Word[] => {
    const at = all.findIndex(({ text }) => option.test(text));
    return at < 0 ? [] : all.slice(at + 1).filter(({ text }, i) => i > 0 || text !== "--");
  };
  const from = (parts: readonly Word[]): InnerScript[] =>
    parts.length > 0 ? [{ text: parts.map(unquoted).join(" "), parts }] : [];

  if (program === "eval" || program === "iex" || program === "invoke-expression") return from(words.slice(1));
  if (program === "pwsh" || program === "powershell") return from(after(/^-c(?:ommand)?$/i));
  if (program === "cmd") return from(after(/^\/{1,2}[ck]$/i));
  if (program === "trap") return from(words.slice(1, 2));
  if (program === "watch") return from(words.slice(1).filter(isPastOptions()));
  if (program === "find") return actionsOfFind(words);
  if (isShell(words) || program === "su" || program === "script") return from(after(/^-[a-z]*c[a-z]*$/).slice(0, 1));
  // `env -S "git push"` and `flock lock -c "git push"` give their command as one word.
  const isOneWord = words.length === 1 && /^(?:-S|-c)$/.test(command.words.at(-2)?.text ?? "");
  return isOneWord ? from(words) : [];
}

/** What `echo` or `printf` prints, and the command's here-documents, for a shell that runs them. */
export function scriptsInText({ inputs }: Command, words: readonly Word[], source: string): InnerScript[] {
  const documents = inputs.map((input) => {
    const text = source.slice(input.from, input.to);
    return { text: "text" in input ? unquoted({ text }) : text, parts: [input] };
  });
  const program = words[0]?.text;
  if (program !== "echo" && program !== "printf") return documents;
  const parts = words.slice(1).filter(({ text }, i) => i > 0 || !/^-[neE]+$/.test(text));
  const text = parts.map(unquoted).join(program === "echo" ? " " : "\n");
  return [{ text: text.replaceAll("\\n", "\n"), parts }];
}

function actionsOfFind(words: readonly Word[]): InnerScript[] {
  const actions: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of words) {
    if (open && ["+", ";"].includes(unquoted(word))) open = undefined;
    else if (open) open.push(word);
    else if (FIND_ACTION.test(word.text)) {
      open = [];
      actions.push(open);
    }
  }
  // Single words stay in find's own command too, so that a rule on `find -exec rm` still sees them.
  return actions.map((action) => ({
    text: action.map(({ text }) => text).join(" "),
    parts: action.filter(({ text }) => /\s/.test(text)),
  }));
}

function isPastOptions(): (word: Word) => boolean {
  let isPast = false;
  return ({ text }) => {
    isPast ||= !/^(?:-|[\d.]+$)/.test(text);
    return isPast;
  };
}
