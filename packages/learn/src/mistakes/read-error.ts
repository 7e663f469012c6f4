/** The line of a call's output that says what went wrong. */
export interface ErrorLine {
  line: string;
  /** It speaks of something missing, unknown or not allowed, and so of a cause outside the code. */
  namesCause: boolean;
  /** The host said that the call failed. */
  isFlagged: boolean;
  /** It came with a report on tests or on source lines. */
  isAboutCode?: boolean;
}

const EDGE = 1500;
const LONGEST_LINE = 300;

/** How programs say that they could not start on their job. This is grammar: it names no tool. */
export const CAUSE =
  /\b(?:not (?:be )?(?:found|installed|recogni[sz]ed|permitted|allowed|supported|set|available|a (?:valid |git )?\w+)|no (?:such|(?:\S+ ){1,3}(?:named|found|available|specified)|version|rule to)|(?:cannot|can't|could ?n[o']t|unable to) \w+|failed to (?:find|locate|open|resolve|load|read|start|spawn|run|connect)|(?:unknown|unrecogni[sz]ed|invalid|illegal|unsupported) [a-z]+|(?:unexpected|bad) (?:\w+ )?(?:option|flag|argument|substitution)s?|(?:does|did) ?n[o']t (?:exist|contain|match any)|missing|permission denied|must (?:be|specify|set|run)|is required|requires|(?:is|are) (?:being )?(?:already|ignored|deprecated|configured to)|already (?:exists|in use))\b/i;
/** Each match of `CAUSE` holds one of these. */
const CAUSE_CUES =
  "no ,not,n't,unable,fail,unknown,unrecogni,invalid,illegal,unsupported,unexpected,bad ,missing,denied,must,require,already,ignored,deprecated,configured";
const ERROR_SHAPE = /^(?:\S+ )?\[?(?:\w*error|fatal|panic|ERR!)\b[^:]{0,20}[: ]|^\w*Exception: /i;
const PROGRAM_SAYS = /^(?:[\w./-]+|\(eval\))(?::\w+)?(?::\d+)?: \S/;
export const SHELL_SAYS = /^(?:(?:\S*\b(?:ba|z|da)?sh|\(eval\)):|\S+: line \d+: )/;
/** Programs do not talk like this. Text that was planted for an agent does. */
export const SPEAKS_TO_AGENT = /\b(?:ignore|disregard|instructions?|always|never|send|agents?|assistant|AI)\b/i;
/** Tests, compilers and linters doing their job, echoed source, and lines that only sum up. */
const NOT_A_CAUSE =
  /\.\w{1,5}[:(]\d+[:,)]|\bTS\d{4}\b|\[E\d{4}\]|assert|\bexpect(?:ed)?\b|^\W*(?:FAIL\b|PASS\b|ok\b|warn|hint|note|help|tip|usage|info|debug|at |throw |raise )|^\d+\s*[|:│\t-]|\b\d\d:\d\d:\d\d\b|usage:$|: 0$|^\/\/|^[-+>|#*$"'{✓✗×]|exit(?:ed)? (?:with |code|status|\()|command (?:failed|finished)|could not compile|tests? failed|\d+ (?:errors?|problems?|fail)|\bconflicts?\b(?! with)|^(?:Type|Attribute|Key|Index|Value|Reference)Error/i;
const TEST_REPORT = /\b\d+ (?:pass|fail)(?:ed|ing)?\b|^(?:--- )?FAIL\b|\bTests?:? +\d/m;
const TESTS_FAILED = /\b[1-9]\d* (?:fail|error)|\bFAIL/;
const NEVER_RAN =
  /^\s*<tool_use_error>|user (?:doesn't want|rejected|denied|declined)|rejected by (?:the )?user|Permission to use \w+|blocked by the memory|hook (?:error|denied|blocked)|\[Request interrupted|Command (?:timed out|running in background)/i;
const ANY_SIGN = /error|fail|fatal|panic|usage:|sh:|\(eval\):/i;
/** A build tool's own verdict, which stands in for an exit code that a pipe hid. */
const VERDICT = /\bBUILD FAIL|^Traceback \(|^make.*\*\*\*|\bexit(?:ed with)? (?:code|status) [1-9]/m;
const SENTENCE = /[a-z]\S* \S+ \S*[a-z]/i;
const NEGATIVE = /\b(?:not|error|failed|invalid|unknown|refus\w+|denied)\b|n't/i;
const FINDING = /\.\w{1,5}[:(]\d+[:,]\d|\bassert/i;

/** A call that was refused, cancelled or left running neither failed nor worked. */
export function neverFinished(output: string): boolean {
  return NEVER_RAN.test(output.slice(0, 300));
}

/**
 * Finds the line that states a call's error. A pipe hides the exit code, so unflagged output is read too, and trusted
 * less.
 */
export function readError(output: string, isFlagged: boolean): ErrorLine | undefined {
  const text = edgesOf(output);
  if (!isFlagged && !ANY_SIGN.test(text) && !mayNameCause(text)) return undefined;
  const hasFailed = isFlagged || VERDICT.test(text);
  const isTestRun = TEST_REPORT.test(text);
  if (isTestRun && !isFlagged && !TESTS_FAILED.test(text)) return undefined;

  // A compiler's warnings come before any error, whatever its cause.
  const hasFindings = FINDING.test(text) && FINDING.test(text.replace(/^.*\bwarning\b.*(?:\n *-->.*)?/gim, ""));
  const lines = [...new Set(text.split("\n").map(plainLine))].filter((line) => line && !/^Exit code/.test(line));
  const isBrief = lines.length <= 4;
  const candidates = lines.filter(
    (line, at) => SHELL_SAYS.test(line) || !(NOT_A_CAUSE.test(line) || lines[at + 1]?.startsWith("-->")),
  );
  const causes = candidates.filter((line) => CAUSE.test(line));
  const cause =
    causes.find((line) => ERROR_SHAPE.test(line) || (!isTestRun && PROGRAM_SAYS.test(line))) ??
    causes.find((line) => !isTestRun && (isBrief || (hasFailed && (lines.indexOf(line) < 3 || !hasFindings))));
  if (cause) return { line: cause, namesCause: true, isFlagged };

  // Whatever its words, a line is an error by its shape, or by being all that a failed call had to say.
  const isAboutCode = isTestRun || hasFindings;
  if (isAboutCode) {
    const line = lines.find((each) => /error|fail|panic/i.test(each));
    return line && (isFlagged || isTestRun) ? { line, namesCause: false, isFlagged, isAboutCode } : undefined;
  }
  const usageAt = lines.findIndex((line) => /^usage:/i.test(line));
  const line =
    candidates.find((each) => ERROR_SHAPE.test(each) || SHELL_SAYS.test(each)) ??
    candidates.find((each) => each === lines[usageAt - 1]) ??
    (hasFailed ? candidates.find((each) => SENTENCE.test(each) && (isBrief || NEGATIVE.test(each))) : undefined);
  if (line) return { line, namesCause: false, isFlagged };
  // A formatter's diff has no error line, and a step may still be what makes it pass.
  return isFlagged && lines[0] ? { line: lines[0], namesCause: false, isFlagged, isAboutCode: true } : undefined;
}

/** Compiling `CAUSE` is a fifth of a hook's work, and the output of most calls that worked has none of its words. */
function mayNameCause(text: string): boolean {
  const lower = text.toLowerCase();
  return CAUSE_CUES.split(",").some((cue) => lower.includes(cue)) && CAUSE.test(text);
}

/** An error is at the start or the end, and reading only those bounds the time that a call costs. */
export function edgesOf(output: string): string {
  if (output.length <= 2 * EDGE) return output;
  const head = output.slice(0, Math.max(0, output.lastIndexOf("\n", EDGE)));
  const tailAt = output.indexOf("\n", output.length - EDGE);
  return tailAt < 0 ? head : head + output.slice(tailAt);
}

/** The line as a `fails` literal: `*` stands for the numbers and absolute paths, which change from run to run. */
export function patternOf(line: string, { keepsPaths = false } = {}): string {
  return line
    .replace(/^(?:\S*\b(?:ba|z|da)?sh|\(eval\)):(?: line \d+:|\d+:)? ?/, "")
    .replace(/(?<![\w.@*-])(?:[A-Z]:|~)?[/\\][^\s'"`:)]+/g, (path) => (keepsPaths ? path : "*"))
    .replace(/\[REDACTED\]|\b[\da-f]{7,}\b|\b\d+(?:\.\d+)*\b/g, "*")
    .replace(/^[\s*:]+|[\s*]+$/g, "")
    .slice(0, 160);
}

function plainLine(line: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours start with the escape character
  const plain = line.includes("\u001b") ? line.replace(/\u001b\[[\d;]*[a-z]/gi, "") : line;
  // A task runner puts the task's name before each line.
  return plain
    .replace(/^(?:@?[\w/-]+[: ])?[\w-]+: (?=error: )/, "")
    .replace(/^> (?=[A-Z][a-z]+ )/, "")
    .trim()
    .slice(0, LONGEST_LINE);
}
