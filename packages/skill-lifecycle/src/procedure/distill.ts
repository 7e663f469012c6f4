import { maskSecrets } from "@mem/core";
import { shorten } from "@mem/core/internal";
import type { Procedure, ToolCall } from "../input/completion.js";
import { type CallKind, hasFailed, kindOf, subjectOf } from "../input/tool-calls.js";

const MAX_CALLS = 500;
const MAX_STEPS = 40;
const MAX_PITFALLS = 10;
const LONGEST_SUBJECT = 300;
const LOOKING_AROUND =
  /^(?:ls|pwd|cat|head|tail|grep|rg|tree|wc|which|echo|cd|git (?:status|diff|show))(?: [^>|;&]*)?$/;
const ERROR_LINE = /error|fail|fatal|cannot|denied|not found|no such|missing|invalid/i;
const HOME = /(?<![\w.])(?:\/home|\/Users|[A-Z]:\\Users)[/\\][^\s/\\]+/g;
const VERBS: Partial<Record<CallKind, string>> = { shell: "Run", edit: "Edit", read: "Read", web: "Fetch" };

interface Attempt {
  kind: CallKind;
  tool: string;
  subject: string;
  /** Present when it failed. */
  error?: string;
}

/** The calls that worked as steps, and those that failed as pitfalls. File contents and output are left out. */
export function distill(task: string, calls: readonly ToolCall[], root?: string): Partial<Procedure> {
  const attempts = calls
    .slice(-MAX_CALLS)
    .map((call) => toAttempt(call, root))
    .filter(matters);
  const worked = attempts.filter(({ error }) => error === undefined);
  if (worked.every(({ kind }) => kind === "read")) return {};
  const edited = new Set(worked.filter(({ kind }) => kind === "edit").map(({ subject }) => subject));
  const steps = worked.filter(({ kind, subject }) => kind !== "read" || !edited.has(subject)).map(toStep);
  // A command that was repeated, such as the tests, belongs where it ran last.
  const distinct = steps.filter((step, i) => steps.lastIndexOf(step) === i);
  const tooMany = distinct.length > MAX_STEPS;
  const pitfalls = attempts.flatMap((attempt, i) => toPitfall(attempt, attempts.slice(i + 1)) ?? []);
  return {
    description: shorten(withoutPlaces(task, root).split(/\n|(?<=[.!?]) /, 1)[0] ?? "", LONGEST_SUBJECT),
    steps: tooMany ? withinLimit(distinct.filter((step) => !step.startsWith("Read "))) : distinct,
    pitfalls: [...new Set(pitfalls)].slice(0, MAX_PITFALLS),
  };
}

function withinLimit(steps: string[]): string[] {
  if (steps.length <= MAX_STEPS) return steps;
  const gap = `(${steps.length - MAX_STEPS} more steps of the recorded run are left out here.)`;
  return [...steps.slice(0, MAX_STEPS / 2), gap, ...steps.slice(-MAX_STEPS / 2)];
}

function toAttempt(call: ToolCall, root: string | undefined): Attempt {
  const kind = kindOf(call);
  // Masking comes first: a secret that is cut in two is no longer recognised.
  const linesOf = (text: string): string[] =>
    withoutPlaces(maskSecrets(text), root).replaceAll("\\\n", " ").split("\n");
  const [first = "", ...more] = kind === "other" ? [] : linesOf(subjectOf(call));
  const subject = kind === "web" ? (first.split(/[?#]/, 1)[0] ?? "") : more.length > 0 ? `${first} …` : first;
  const errors = linesOf(call.error ?? "").filter((line) => line.trim() !== "" && !/^exit code/i.test(line));
  const error = shorten((errors.find((line) => ERROR_LINE.test(line)) ?? errors[0] ?? "").trim(), 160);
  return { kind, tool: call.name, subject: shorten(subject, LONGEST_SUBJECT), ...(hasFailed(call) && { error }) };
}

function matters({ kind, subject }: Attempt): boolean {
  if (kind === "other") return true;
  return kind in VERBS && subject !== "" && !(kind === "shell" && LOOKING_AROUND.test(subject));
}

function toStep({ kind, tool, subject }: Attempt): string {
  return kind === "other" ? `Use the ${code(shorten(tool, 100))} tool.` : `${VERBS[kind]} ${code(subject)}.`;
}

function toPitfall(attempt: Attempt, later: readonly Attempt[]): string | undefined {
  const { kind, subject, error } = attempt;
  if (error === undefined || (kind !== "shell" && kind !== "web")) return undefined;
  const failure = `${code(subject)} failed${error === "" ? "" : ` with ${code(error)}`}.`;
  const worked = later.filter((next) => next.error === undefined && next.kind !== "read");
  const retry = worked.findIndex((next) => next.subject === subject);
  // It passed with nothing changed, so the failure teaches nothing.
  if (retry === 0) return undefined;
  const remedy = worked[retry - 1];
  if (remedy) return `${failure} It worked after this step: ${toStep(remedy)}`;
  const variant = worked.slice(0, 3).find((next) => next.kind === kind && sharesWord(next.subject, subject));
  return variant ? `${failure} ${code(variant.subject)} worked instead.` : failure;
}

function sharesWord(a: string, b: string): boolean {
  const words = new Set(a.split(" "));
  return b.split(" ").some((word) => /^\w/.test(word) && words.has(word));
}

function withoutPlaces(text: string, root: string | undefined): string {
  const relative = root && root.length > 1 ? text.replaceAll(`${root}/`, "").replaceAll(`cd ${root} && `, "") : text;
  return relative.replace(HOME, "~");
}

/** An inline code span that its content cannot close. */
function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, gap] = ["`".repeat(longestRun + 1), longestRun > 0 ? " " : ""];
  // Claude Code runs !`command` when it loads a skill.
  return fence + gap + text.replaceAll("!`", "! `").replace(/!$/, "! ") + gap + fence;
}
