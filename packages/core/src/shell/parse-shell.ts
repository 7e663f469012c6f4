/** A range of the script. */
export interface Span {
  from: number;
  to: number;
}

export interface Word extends Span {
  /** As typed, with its quotes. */
  text: string;
}

/** A subshell or substitution. A `cd` in it ends with it. */
export interface Scope {
  outer?: Scope;
}

/** A program with its arguments. Its span leaves out the text of its here-documents. */
export interface Command extends Span {
  words: Word[];
  /** Redirection operators and their targets. */
  redirections: Word[];
  /** Here-documents and here-strings. `expands` when the shell runs substitutions in one. */
  inputs: (Span & { expands: boolean })[];
  /** The scripts between `$(` and `)`, and the like, in its words. */
  substitutions: Span[];
  scope: Scope;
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
  /** `false` when it is too deep or has too many words, so that some commands are missing. */
  isWhole: boolean;
}

const DEEPEST = 32;
const MOST_WORDS = 200_000;
const REDIRECTION = /\d?(?:<<<|<<-?|>>|[<>]&|>\||[<>])(?!\()|&>>?/y;
const GROUP_END = /^(?:\}|done|fi|esac)$/;
const WORD_END = " \t\r\n;&|()<>";

/**
 * Splits a POSIX shell script into commands and words, in one pass. It accepts any text, and runs nothing.
 * In the text of a here-document, only the substitutions are commands.
 */
export function parseShell(source: string, { isDocument = false } = {}): Script {
  const script: Script = { commands: [], comments: [], isWhole: true };
  const awaitedDocuments: { command: Command; delimiter: string }[] = [];
  let at = 0;
  let wordCount = 0;

  function readList(closer: string, depth: number, outer?: Scope, fills?: number): void {
    let command: Command | undefined;
    let piped: Command[] = [];
    const unpiped: Command[] = [];
    const top: Scope = { outer };
    let scope = top;
    let arithmetic: Scope | undefined;
    let openCases = 0;
    while (at < source.length) {
      const char = source.charAt(at);
      if (char === closer && (closer === "`" || (scope === top && openCases === 0))) return;
      REDIRECTION.lastIndex = at;
      const redirection = "<>&0123456789".includes(char) ? REDIRECTION.exec(source)?.[0] : undefined;
      if (char === " " || char === "\t" || char === "\r") at++;
      else if (char === "\\" && /^\r?\n/.test(source.slice(at + 1, at + 3))) at = source.indexOf("\n", at) + 1;
      else if (char === "#" && !arithmetic) script.comments.push({ from: at, to: skipTo("\n") });
      else if (!redirection && "\n;&|()".includes(char)) {
        const isPipe = char === "|" && source[at + 1] !== "|" && source[at - 1] !== "|";
        // Which commands a group or loop holds is not tracked, so a pipe after one counts for all that came before.
        const endsGroup = !command || GROUP_END.test(command.words[0]?.text ?? "");
        if (isPipe) piped = unpiped.splice(endsGroup ? 0 : -1);
        if (char === "(") scope = { outer: scope };
        if (char === "(" && source[at - 1] === "(") arithmetic ??= scope;
        if (char === ")" && scope === arithmetic) arithmetic = undefined;
        if (char === ")" && scope !== top) scope = scope.outer ?? top;
        command = undefined;
        at++;
        if (char === "\n") readDocuments();
      } else if (++wordCount > MOST_WORDS) {
        script.isWhole = false;
        at = source.length;
      } else {
        if (!command) {
          command = newCommand(depth, scope, fills);
          script.commands.push(command);
          unpiped.push(command);
          for (const earlier of piped.splice(0)) earlier.next = command;
        }
        // In `$((1 << 2))` the operator shifts.
        if (arithmetic && redirection === "<<") at += 2;
        else if (redirection) readRedirection(command, redirection, closer);
        else {
          const word = readWord(command, closer);
          if (command.words.push(word) === 1 && word.text === "case") openCases++;
          else if (word.text === "esac" && openCases > 0) openCases--;
        }
        command.to = at;
      }
    }
  }

  function newCommand(depth: number, scope: Scope, fills?: number): Command {
    return { from: at, to: at, words: [], redirections: [], inputs: [], substitutions: [], scope, depth, fills };
  }

  function readRedirection(command: Command, operator: string, closer: string): void {
    const from = at;
    at += operator.length;
    while (source[at] === " " || source[at] === "\t") at++;
    const target = readWord(command, closer);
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

  function readWord({ depth, scope, substitutions }: Command, closer: string, isText = false): Word {
    const from = at;
    let quoted = isText;
    while (at < source.length) {
      const char = source.charAt(at);
      const opens = source[at + 1] === "(" && (char === "$" || (!quoted && (char === "<" || char === ">")));
      if (!quoted && !opens && (char === closer || WORD_END.includes(char))) break;
      at += opens || char === "\\" ? 2 : 1;
      if (char === '"') quoted = isText || !quoted;
      else if (char === "'" && !quoted) at = source[at - 2] === "$" ? afterEscapedQuote() : skipTo("'") + 1;
      else if (!opens && char !== "`") continue;
      else if (depth >= DEEPEST) script.isWhole = false;
      else {
        const start = at;
        readList(opens ? ")" : "`", depth + 1, scope, from);
        substitutions.push({ from: start, to: at++ });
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

  if (isDocument) readWord(newCommand(0, {}), "", true);
  else readList("", 0);
  return script;
}

/** A word as the program receives it, but for variables and substitutions. */
export function unquoted({ text }: Pick<Word, "text">): string {
  if (!/["'\\]/.test(text)) return text;
  return text.replace(
    /\$'((?:[^'\\]|\\.)*)'|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(\r\n|.)/gs,
    (_, coded?: string, single?: string, double?: string, escaped = "") =>
      coded?.replace(/\\(.)/gs, (_, char: string) => ({ n: "\n", t: "\t" })[char] ?? char) ??
      single ??
      double?.replace(/\\(?:\n|(["\\$`]))/g, "$1") ??
      (escaped.endsWith("\n") ? "" : escaped),
  );
}
