import { isRecord, MemError, maskSecrets } from "@mem/core/internal";
import {
  CAUSE_KINDS,
  type Cause,
  type OutcomeStatus,
  type RunMetrics,
  SIGNAL_FIELDS,
  type Signals,
  STATUSES,
  type Verdict,
} from "@mem/core/internal/experience";
import { inferCause } from "./cause.js";
import { inferOutcome } from "./outcome.js";

/** What is known about how a run went. Secrets are masked in all of it. */
export interface VerdictInput {
  /** Default: inferred from `signals`; failing that, `failure` when there is an `error` or a `cause`, else `unknown`. */
  outcome?: OutcomeStatus;
  signals?: Signals;
  /** What the user said about the result. */
  feedback?: string;
  /** The output of the error that ended the run. */
  error?: string;
  /** Default: recognised in `error` and `feedback`, unless the run succeeded. */
  cause?: Cause;
  /** The files that the run changed, relative to the project. */
  files?: readonly string[];
  /** The shell commands that it ran. */
  commands?: readonly string[];
  /** Whether there were uncommitted changes when it began. */
  dirtyAtStart?: boolean;
  metrics?: RunMetrics;
  /**
   * Keeps commands, output, feedback and the task's words in the user's `state`. The project's log gets the outcome, and
   * only those words that the skills' names and descriptions have too. Default: `false`.
   */
  private?: boolean;
}

const LONGEST = { name: 200, note: 500, searched: 20_000, files: 200, commands: 50, context: 16_000 };
const WITHOUT_SUBJECT: ReadonlySet<string> = new Set(["dirty_tree", "cross_domain", "check_failed"]);

export function toVerdict(input: VerdictInput): Verdict {
  const signals = checkedSignals(input.signals ?? {});
  const [error, feedback] = [masked("error", input.error), masked("feedback", input.feedback)];
  const files = maskedList("files", input.files, LONGEST.files)?.map((file) => file.replaceAll("\\", "/"));
  const commands = maskedList("commands", input.commands, LONGEST.commands);
  if (error) signals.errorOccurred = true;

  let { status, confidence }: Pick<Verdict, "status" | "confidence"> = inferOutcome(signals);
  if (input.outcome !== undefined)
    [status, confidence] = [checkedChoice("outcome", input.outcome, STATUSES), undefined];
  else if (status === "unknown" && (error || input.cause)) [status, confidence] = ["failure", "medium"];

  const given = input.cause && checkedCause(input.cause);
  const cause = status === "success" ? undefined : (given ?? inferCause({ error, feedback, files, commands, signals }));
  const optional = {
    confidence,
    cause,
    // The reason for an error is usually at its end, and a person's point at the start.
    error: error?.slice(-LONGEST.note).trim(),
    feedback: feedback?.slice(0, LONGEST.note).trim(),
    files,
    commands,
    dirtyAtStart: input.dirtyAtStart === undefined ? undefined : Boolean(input.dirtyAtStart),
  };
  return { status, signals, metrics: checkedMetrics(input.metrics ?? {}), ...withoutUndefined(optional) };
}

export function checkedName(name: unknown, field = "skill"): string {
  if (typeof name === "string" && name.trim() !== "" && name.length <= LONGEST.name && !/\p{Cc}/u.test(name)) {
    return name.trim();
  }
  throw invalid(field, `a name on one line, of at most ${LONGEST.name} characters`, name);
}

export function checkedText(field: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw invalid(field, "text", value);
}

export function checkedChoice<T extends string>(field: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw invalid(field, `one of ${choices.join(", ")}`, value);
}

export function maskedList(field: string, value: unknown, limit: number): string[] | undefined {
  if (value === undefined) return undefined;
  if (!Array.isArray(value)) throw invalid(field, "a list", value);
  return value.slice(-limit).flatMap((item) => masked(field, item)?.slice(0, LONGEST.note).trim() ?? []);
}

export function maskedContext(context: unknown): Record<string, unknown> {
  if (!isRecord(context)) throw invalid("context", "an object", context);
  const json = JSON.stringify(context, (key, value) => {
    if (typeof value !== "string") return value;
    // A value may look harmless, and be a secret only by its key.
    const [alone, assigned] = [maskSecrets(value), `${key}="${value.replace(/["\n]/g, " ")}"`];
    return alone === value && maskSecrets(assigned) !== assigned ? "[REDACTED]" : alone;
  });
  if (json.length > LONGEST.context) throw invalid("context", `at most ${LONGEST.context} characters of JSON`, context);
  return JSON.parse(json);
}

export function invalid(field: string, expected: string, found: unknown): MemError {
  const shown = String(maskSecrets(JSON.stringify(found)?.slice(0, 1000) ?? "nothing")).slice(0, 80);
  return new MemError("invalid_argument", `The ${field} must be ${expected}, not ${shown}.`);
}

function masked(field: string, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = maskSecrets(checkedText(field, value));
  const half = LONGEST.searched / 2;
  return (text.length > LONGEST.searched ? `${text.slice(0, half)}\n${text.slice(-half)}` : text).trim() || undefined;
}

function checkedSignals(signals: Signals): Signals {
  if (!isRecord(signals)) throw invalid("signals", "an object", signals);
  for (const name of Object.keys(signals)) checkedChoice("signal", name, Object.keys(SIGNAL_FIELDS));
  return Object.fromEntries(Object.entries(signals).flatMap(([name, seen]) => (seen ? [[name, true]] : [])));
}

function checkedCause(cause: Cause): Cause {
  const kind = checkedChoice("cause's kind", cause.kind, CAUSE_KINDS);
  const subject = masked("cause's subject", cause.subject)?.slice(0, LONGEST.note).trim();
  if (subject) return { kind, subject };
  if (WITHOUT_SUBJECT.has(kind)) return { kind };
  throw invalid(`subject of ${kind}`, "the tool, path, port or command at fault", cause.subject);
}

function checkedMetrics({ durationSec, tokensUsed, toolCalls }: RunMetrics): RunMetrics {
  const metrics = withoutUndefined({ durationSec, tokensUsed, toolCalls });
  for (const [name, amount] of Object.entries(metrics)) {
    if (!Number.isFinite(amount) || amount < 0) throw invalid(`metric ${name}`, "a number from 0", amount);
  }
  return metrics;
}

function withoutUndefined<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<T>;
}
