/** A range of the script. */
export interface Span {
  from: number;
  to: number;
}

export interface Word extends Span {
  /** As typed, with its quotes. */
  text: string;
}

/** A program with its arguments. */
export interface Command {
  words: Word[];
  /** Redirection operators and their targets. */
  redirections: Word[];
  /** Here-documents and here-strings. `expands` when the shell runs substitutions in one. */
  inputs: (Span & { expands: boolean })[];
  /** The command that its output is piped to. */
  next?: Command;
  /** How many substitutions it is in. */
  depth: number;
  /** In a substitution, the start of the word that its output becomes. */
  fills?: number;
}

export interface Script {
  /** Those inside substitutions too. */
  commands: Command[];
  comments: Span[];
}

const DEEPEST = 16;
const REDIRECTION = /\d?(?:<<<|<<-?|>>|[<>]&|>\||[<>])(?!\()|&>>?/y;
const GROUP_END = /^(?:\}|done|fi|esac)$/;
const WORD_END = " \t\r\n;&|()<>";

/** Splits a POSIX shell script into commands and words, in one pass. It accepts any text, and runs nothing. */
export function parseShell(source: string): Script {
  const script: Script = { commands: [], comments: [] };
  const awaitedDocuments: { command: Command; delimiter: string }[] = [];
  let at = 0;

  function readList(closer: string, depth: number, fills?: number): void {
    let command: Command | undefined;
    let piped: Command[] = [];
    const unpiped: Command[] = [];
    let subshells = 0;
    while (at < source.length) {
      const char = source.charAt(at);
      if (char === closer && (closer === "`" || subshells === 0)) return;
      REDIRECTION.lastIndex = at;
      const redirection = "<>&012".includes(char) ? REDIRECTION.exec(source)?.[0] : undefined;
      if (char === " " || char === "\t" || char === "\r") at++;
      else if (char === "\\" && /^\r?\n/.test(source.slice(at + 1, at + 3))) at = source.indexOf("\n", at) + 1;
      else if (char === "#") script.comments.push({ from: at, to: skipTo("\n") });
      else if (!redirection && "\n;&|()".includes(char)) {
        const isPipe = char === "|" && source[at + 1] !== "|" && source[at - 1] !== "|";
        // Which commands a group or loop holds is not tracked, so a pipe after one counts for all that came before.
        const endsGroup = !command || GROUP_END.test(command.words[0]?.text ?? "");
        if (isPipe) piped = unpiped.splice(endsGroup ? 0 : -1);
        if (char === "(") subshells++;
        if (char === ")" && subshells > 0) subshells--;
        command = undefined;
        at++;
        if (char === "\n") readDocuments();
      } else {
        if (!command) {
          command = { words: [], redirections: [], inputs: [], depth, fills };
          script.commands.push(command);
          unpiped.push(command);
          for (const earlier of piped.splice(0)) earlier.next = command;
        }
        if (redirection) readRedirection(command, redirection, closer, depth);
        else command.words.push(readWord(closer, depth));
      }
    }
  }

  function readRedirection(command: Command, operator: string, closer: string, depth: number): void {
    const from = at;
    at += operator.length;
    while (source[at] === " " || source[at] === "\t") at++;
    const target = readWord(closer, depth);
    if (operator.endsWith("<<<")) command.inputs.push({ ...target, expands: false });
    else if (operator.includes("<<")) awaitedDocuments.push({ command, delimiter: target.text });
    else command.redirections.push({ from, to: at, text: source.slice(from, at) });
  }

  function readDocuments(): void {
    for (const { command, delimiter } of awaitedDocuments.splice(0)) {
      const bare = delimiter.replace(/["'\\]/g, "");
      const from = at;
      let to = at;
      while (at < source.length) {
        const line = source.slice(at, skipTo("\n")).trim();
        if (line === `${bare})` || line === `${bare})"`) at = source.lastIndexOf(")", at);
        else at++;
        if (line === bare || line === `${bare})` || line === `${bare})"`) break;
        to = Math.min(at, source.length);
      }
      command.inputs.push({ from, to, expands: bare === delimiter && /\$\(|`/.test(source.slice(from, to)) });
    }
  }

  function readWord(closer: string, depth: number): Word {
    const from = at;
    let quoted = false;
    while (at < source.length) {
      const char = source.charAt(at);
      const opens = source[at + 1] === "(" && (char === "$" || (!quoted && (char === "<" || char === ">")));
      if (!quoted && !opens && (char === closer || WORD_END.includes(char))) break;
      at += opens || char === "\\" ? 2 : 1;
      if (char === '"') quoted = !quoted;
      else if (char === "'" && !quoted) at = source[at - 2] === "$" ? afterEscapedQuote() : skipTo("'") + 1;
      else if ((opens || char === "`") && depth < DEEPEST) {
        readList(opens ? ")" : "`", depth + 1, from);
        at++;
      }
    }
    at = Math.min(at, source.length);
    return { from, to: at, text: source.slice(from, at) };
  }

  function afterEscapedQuote(): number {
    while (at < source.length && source[at] !== "'") at += source[at] === "\\" ? 2 : 1;
    return at + 1;
  }

  function skipTo(char: string): number {
    const found = source.indexOf(char, at);
    at = found < 0 ? source.length : found;
    return at;
  }

  readList("", 0);
  return script;
}
