import { type InnerScript, isShell, scriptsInArguments, scriptsInText } from "./inner-scripts.js";
import { type Invocation, outermost, type ShellText, toInvocation } from "./invocation.js";
import { type Command, parseShell, type Scope, type Span } from "./parse-shell.js";
import { plainWords } from "./plain-words.js";
import { isSink, printedWords } from "./printed-words.js";

/** Everything that a command line would run. */
export interface CommandLine {
  /** The line itself, then each script in it, with the commands that stand in that text. */
  scripts: (ShellText & { commands: Invocation[] })[];
  /** The commands of all the scripts. */
  commands: Invocation[];
  /** `false` when it is too deep or too long, so that some commands are missing. */
  isWhole: boolean;
}

/** What becomes of a command's output: it is only shown or stored, a shell runs it, or a program acts on it. */
type OutputUse = "idle" | "run" | "used";

interface Source {
  text: string;
  /** The command that holds this script. */
  holder?: Invocation;
  isDocument?: boolean;
  fate: OutputUse;
}

/** Commands that change what the later ones do. */
const SET_UP = "cd pushd popd source . export unset nvm conda set-location".split(" ");
const MOST_COMPANIONS = 8;
const MOST_READINGS = 12;

/** Reads a line of POSIX shell, or of PowerShell as far as that is alike. It takes linear time, and runs nothing. */
export function readCommandLine(typed: string, { isPowerShell = false } = {}): CommandLine {
  const line: CommandLine = { scripts: [], commands: [], isWhole: true };
  // PowerShell escapes with a backtick, and its backslashes are in paths. Every character keeps its place.
  const text = isPowerShell ? typed.replace(/[\\`]/g, (char) => (char === "`" ? "\\" : "/")) : typed;
  const sources: Source[] = [{ text, fate: "idle" }];
  let room = MOST_READINGS * text.length + 10_000;
  for (const source of sources) {
    room -= source.text.length;
    if (room < 0) line.isWhole = false;
    else readScript(source, source.holder ? source.text : typed, line, sources);
  }
  return line;
}

function readScript(source: Source, typed: string, line: CommandLine, sources: Source[]): void {
  const { commands, comments, isWhole } = parseShell(source.text, source);
  const printed: Span[] = [...comments];
  const inputFates = new Map<Command, OutputUse>();
  const wordFates = new Map<number, OutputUse>(source.isDocument ? [[0, source.fate]] : []);
  const invocations = new Map<Command, Invocation>();

  // Whatever takes a command's output comes first: the next in its pipe, or the command around its substitution.
  for (const command of commands.toReversed().sort((a, b) => a.depth - b.depth)) {
    const words = plainWords(command);
    const taken = command.fills === undefined ? source.fate : wordFates.get(command.fills);
    const fate = (command.next ? inputFates.get(command.next) : taken) ?? "used";
    const given = scriptsInArguments(command, words);
    const runsInput = isShell(words) && given.length === 0;
    const inputFate = runsInput ? "run" : isSink(words) ? fate : "used";
    const isEcho = words[0]?.text === "echo" || words[0]?.text === "printf";
    const inner = [
      ...given,
      ...((isEcho ? fate : inputFate) === "run" ? scriptsInText(command, words, source.text) : []),
    ];
    const idle: Span[] = [
      ...(fate === "idle" || !isEcho ? printedWords(words) : []),
      ...(inputFate === "idle" ? command.inputs : []),
      ...inner.flatMap(({ parts }) => parts),
    ];
    inputFates.set(command, inputFate);
    // A substitution in place of a program is run, and so is one that stands for a shell's script.
    for (const word of runsInput ? words : words.slice(0, 1)) wordFates.set(word.from, "run");
    for (const word of words.slice(1)) if (word.text.startsWith("<(")) wordFates.set(word.from, inputFate);
    for (const span of idle) {
      wordFates.set(span.from, "idle");
      printed.push(span);
    }

    const holder = toInvocation(command, words, { source: typed, idle, holder: source.holder });
    if (!source.isDocument) holder.runners = source.holder ? [source.holder, ...source.holder.runners.slice(0, 3)] : [];
    holder.hasParts ||= inner.length > 0;
    invocations.set(command, holder);
    for (const { text } of inner) sources.push({ text, holder, fate: fate === "run" && isEcho ? "idle" : fate });
    for (const { from, to } of command.inputs.filter((input) => input.expands && !isIn(input, inner)))
      sources.push({ text: source.text.slice(from, to), holder, isDocument: true, fate: inputFate });
  }

  const own = commands.map((command) => invocations.get(command) as Invocation);
  addContext(commands, invocations, source.holder);
  if (!source.isDocument) line.scripts.push({ text: typed, printed: outermost(printed), commands: own });
  for (const invocation of own) line.commands.push(invocation);
  line.isWhole &&= isWhole;
}

/** Gives each command the set-up that came before it in its shell, and the rest of its pipe. */
function addContext(commands: readonly Command[], invocations: Map<Command, Invocation>, holder?: Invocation): void {
  const setUps = new Map<Scope, Invocation[]>();
  for (const command of commands) {
    const invocation = invocations.get(command) as Invocation;
    let scope: Scope | undefined = command.scope;
    for (let steps = 0; scope && !setUps.has(scope); steps++) scope = steps < MOST_COMPANIONS ? scope.outer : undefined;
    invocation.setUp = (scope && setUps.get(scope)) ?? holder?.setUp ?? [];
    const isSetUp = SET_UP.includes(invocation.words[0]?.toLowerCase() ?? "");
    setUps.set(
      command.scope,
      isSetUp ? [...invocation.setUp.slice(1 - MOST_COMPANIONS), invocation] : invocation.setUp,
    );
    for (let next = command.next; next && invocation.pipedTo.length < MOST_COMPANIONS; next = next.next)
      invocation.pipedTo.push(invocations.get(next) as Invocation);
  }
}

function isIn(span: Span, scripts: readonly InnerScript[]): boolean {
  return scripts.some(({ parts }) => parts.includes(span));
}
