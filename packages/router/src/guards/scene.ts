import type { Cause, Experience } from "@mem/core/internal/experience";
import {
  type CauseContext,
  causeOf,
  type FailureGroup,
  isProjectPath,
  relativeTo,
  spansDomains,
  wentWrong,
} from "./group-failures.js";
import { STAGE_OF } from "./stages.js";

/** The state of a project during one past run, as far as some checks can see it. */
export interface Scene {
  /** What the replay does to an empty repository, in order. */
  steps: [step: "file" | "change" | "tool" | "no_tool" | "passing" | "failing" | "port", subject: string][];
  action?: { files: string[]; commands: string[] };
}

const MOST_FILES = 50;

/** Rebuilds a run from what it recorded. Where a success recorded nothing, what it needed is taken to be there. */
export function sceneOf(run: Experience, groups: readonly FailureGroup[], causeContext: CauseContext): Scene {
  const own = wentWrong(run) ? causeOf(run, causeContext) : undefined;
  const files = run.files
    ?.map((file) => relativeTo(causeContext.project, file))
    .filter(isProjectPath)
    .slice(0, MOST_FILES);
  const recorded = files?.length ? files : undefined;
  if (groups.every(({ cause }) => STAGE_OF[cause.kind] === "verify_action")) {
    const named = (kind: Cause["kind"]): string[] => (own?.kind === kind && own.subject ? [own.subject] : []);
    const commands = run.commands?.length ? run.commands : named("forbidden_command");
    return { steps: [], action: { files: recorded ?? named("forbidden_path"), commands } };
  }

  const steps: Scene["steps"] = [];
  const changes = new Set<string>();
  const results = new Map<string, boolean>();
  const startedClean = groups.some(
    (group) => group.cause.kind === "dirty_tree" && !(run.dirtyAtStart ?? group.runs.includes(run)),
  );
  for (const group of groups) {
    const { kind, subject = "" } = group.cause;
    const struck = group.runs.includes(run);
    if (kind === "missing_tool") steps.push([struck || managedWithout(run, group) ? "no_tool" : "tool", subject]);
    if (kind === "missing_file" && !struck && !managedWithout(run, group)) steps.push(["file", subject]);
    if (kind === "port_in_use") steps.push(["port", struck ? "busy" : "free"]);
    if (kind === "dirty_tree" && !startedClean) changes.add("uncommitted");
    if (kind === "cross_domain" && !(startedClean && !struck)) {
      const imagined = struck || spansDomains(run) ? ["first/file", "second/file"] : ["first/file"];
      for (const file of recorded ?? imagined) changes.add(file);
    }
    if (kind === "missing_change")
      for (const file of recorded ?? [struck ? "another file" : subject]) changes.add(file);
    if (kind === "check_failed") {
      const [program = ""] = subject.split(" ");
      results.set(program, results.get(program) === true || struck || run.signals.qualityGateFailed === true);
    }
  }
  for (const file of changes) steps.push(["change", file]);
  for (const [program, fails] of results) steps.push([fails ? "failing" : "passing", program]);
  return { steps };
}

/**
 * Whether a run succeeded without the missing tool or file: it lies between two failures, and its commands never
 * mention it.
 */
function managedWithout(run: Experience, { cause, runs }: FailureGroup): boolean {
  const [time, first, last] = [run, runs[0], runs.at(-1)].map((each) => Date.parse(each?.ts ?? "")) as [
    number,
    number,
    number,
  ];
  if (run.status !== "success" || !run.commands?.length || time <= first || time >= last) return false;
  return ![...run.commands, ...(run.files ?? [])].some((text) => text.includes(cause.subject ?? ""));
}
