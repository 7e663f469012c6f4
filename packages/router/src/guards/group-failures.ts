import { folderOf } from "@mem/core/internal";
import type { Cause, Experience } from "@mem/core/internal/experience";
import { inferCause, isCheckCommand } from "../log/cause.js";
import { domainOf } from "../log/signature.js";

/** The failed or partial runs that share one cause. */
export interface FailureGroup {
  cause: Cause;
  runs: Experience[];
}

/** What turns the subjects of different runs into one spelling. */
export interface CauseContext {
  /** The project's absolute path. */
  project?: string;
  /** For failed checks that name no command. */
  testCommand?: string;
}

const RUNS_PER_CAUSE = 2;
const PATH_KINDS: ReadonlySet<string> = new Set(["missing_file", "forbidden_path", "missing_change"]);

export function wentWrong({ status }: Experience): boolean {
  return status === "failure" || status === "partial";
}

/** Entries of the original tool record no cause, but their feedback or their scale may show one. */
export function causeOf(run: Experience, { project, testCommand }: CauseContext = {}): Cause | undefined {
  const cause = run.cause ?? inferCause(run) ?? (spansDomains(run) ? { kind: "cross_domain" } : undefined);
  if (!cause) return undefined;
  const { kind } = cause;
  if (kind === "cross_domain" || kind === "dirty_tree") return { kind };
  let { subject } = cause;
  if (kind === "check_failed") subject = (subject ?? testCommand)?.replace(/ +/g, " ").replace(/ run test$/, " test");
  else if (subject && PATH_KINDS.has(kind)) subject = relativeTo(project, subject);
  return subject ? { kind, subject } : { kind };
}

export function spansDomains({ signature }: Experience): boolean {
  return signature.scale === "cross_domain" || signature.scale === "system_wide";
}

/** The causes that at least two runs share, the commonest first. */
export function groupFailures(runs: readonly Experience[], causeContext: CauseContext = {}): FailureGroup[] {
  const { project, testCommand = namedTestCommand(runs) } = causeContext;
  const caused = runs.filter(wentWrong).flatMap((run) => {
    const cause = causeOf(run, { project, testCommand });
    return cause ? { run, cause } : [];
  });
  const groups = new Map<string, FailureGroup>();
  const add = (cause: Cause, run: Experience): void => {
    const key = `${cause.kind} ${cause.subject}`;
    const group = groups.get(key) ?? { cause, runs: [] };
    groups.set(key, group);
    group.runs.push(run);
  };
  for (const { cause, run } of caused) add(cause, run);
  // Two different files that were each off limits point at the folder that they share.
  for (const { cause, runs: own } of [...groups.values()]) {
    const [run] = own;
    if (!run || own.length >= RUNS_PER_CAUSE || cause.kind !== "forbidden_path") continue;
    const path = cause.subject ?? "";
    if (domainOf(path) !== undefined) add({ kind: cause.kind, subject: folderOf(path) }, run);
  }
  return [...groups.values()]
    .filter((group) => group.runs.length >= RUNS_PER_CAUSE)
    .sort((a, b) => b.runs.length - a.runs.length);
}

/** "The tests fail" and "npm test fails" are one cause, as long as the runs name no other test command. */
function namedTestCommand(runs: readonly Experience[]): string | undefined {
  const named = runs.flatMap(({ cause }) => (cause?.kind === "check_failed" && cause.subject) || []);
  const [only, ...others] = new Set(named.filter((command) => /test|jest|mocha|rspec/.test(command)));
  return others.length === 0 ? only : undefined;
}

/** Why no script can check this cause, or `undefined` when one can. */
export function whyUncheckable({ kind, subject = "" }: Cause): string | undefined {
  if (kind === "cross_domain" || kind === "dirty_tree") return undefined;
  if (kind === "check_failed") {
    if (subject === "") return "the runs name no test command; log it as the cause's subject";
    return isCheckCommand(subject) ? undefined : "a guard runs only plain calls of well-known test and build tools";
  }
  if (subject === "" || subject.length > 500 || /\p{Cc}/u.test(subject)) return "its subject is not one short line";
  if (kind === "missing_tool") return /^\w[\w.+-]*$/.test(subject) ? undefined : "that is not the name of a tool";
  if (kind === "port_in_use")
    return /^[1-9]\d*$/.test(subject) && Number(subject) < 65_536 ? undefined : "that is not a port";
  return PATH_KINDS.has(kind) && !isProjectPath(subject) ? "the path is not inside the project" : undefined;
}

export function isProjectPath(path: string): boolean {
  const isPlain = (part: string): boolean => !/^(?:|\.|\.\.|\.git)$/i.test(part) && part.length <= 200;
  return !/^~|^[a-z]:|\p{Cc}/iu.test(path) && path.split("/").every(isPlain);
}

export function relativeTo(project: string | undefined, typed: string): string {
  const [path, root] = [typed.replaceAll("\\", "/"), `${project?.replaceAll("\\", "/")}/`];
  return (project && path.startsWith(root) ? path.slice(root.length) : path).replace(/^\.\/|\/(?:\*\*?)?$/g, "");
}

/** A cause in a few words. */
export function describeCause({ kind, subject = "" }: Cause): string {
  const phrases: Record<Cause["kind"], string> = {
    missing_tool: `${subject} is not installed`,
    missing_file: `${subject} is missing`,
    dirty_tree: "there are uncommitted changes",
    port_in_use: `port ${subject} is in use`,
    cross_domain: "the change spans domains",
    forbidden_path: `${subject} is off limits`,
    forbidden_command: `${subject} must not be run`,
    check_failed: `${subject || "the test suite"} is left failing`,
    missing_change: `${subject} is left unchanged`,
  };
  return phrases[kind];
}
