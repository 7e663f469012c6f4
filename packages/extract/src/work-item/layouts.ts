import { baseName } from "@mem/core/internal";
import type { WorkFile } from "../work-file.js";
import { countTasks, isSuccess, labelledValue } from "./status.js";

/** What a layout's own files say about completion. `signal` reads as a clause, such as "tasks.md has 2 open tasks". */
export interface Completion {
  complete: boolean;
  signal: string;
  subtasks?: number;
}

/** `undefined` when the files are not in this layout. */
type Layout = (files: readonly WorkFile[]) => Completion | undefined;

const named = (files: readonly WorkFile[], name: RegExp): WorkFile[] =>
  files.filter(({ path }) => name.test(baseName(path)));
const isArchived = ({ path }: WorkFile): boolean => /(?:^|\/)archive\//i.test(path);

function stated(file: WorkFile | undefined, status: string | undefined, subtasks?: number): Completion | undefined {
  if (!file || !status) return undefined;
  return { complete: isSuccess(status), signal: `${baseName(file.path)} says "${status}"`, subtasks };
}

function ticked(file: WorkFile | undefined): Completion | undefined {
  if (!file) return undefined;
  const { done, open } = countTasks(file.text);
  const name = baseName(file.path);
  if (open > 0) return { complete: false, signal: `${name} has ${open} of ${done + open} tasks open` };
  return done > 0 ? { complete: true, signal: `every task in ${name} is ticked`, subtasks: done } : undefined;
}

function allDone(files: WorkFile[], kind: string): Completion {
  const statusOf = ({ text }: WorkFile): string | undefined => labelledValue(text, "status");
  const open = files.find((file) => !isSuccess(statusOf(file)));
  if (open) return stated(open, statusOf(open)) ?? { complete: false, signal: `${baseName(open.path)} has no status` };
  return { complete: true, signal: `every ${kind} is done`, subtasks: files.length };
}

function archivedAndTicked(tasks: WorkFile | undefined, kind: string): Completion | undefined {
  const completion = ticked(tasks);
  return tasks && completion?.complete && !isArchived(tasks)
    ? { complete: false, signal: `the ${kind} is not archived` }
    : completion;
}

// The spec's own status goes stale first, so the execution's records come before it.
const crux: Layout = (files) => {
  const subtasks = named(files, /^subtask-.*\.md$/i).length || undefined;
  const sources = [
    [/^status\.ya?ml$/i, "aggregate_state"],
    [/^execution-report.*\.md$/i, "status"],
    [/^spec-.*\.md$/i, "status"],
  ] as const;
  return sources
    .map(([name, label]) => {
      const file = named(files, name).at(-1);
      return stated(file, file && labelledValue(file.text, label), subtasks);
    })
    .find((completion) => completion !== undefined);
};

const kiro: Layout = (files) => {
  const [spec] = named(files, /^spec\.json$/i);
  const phase = stated(spec, spec && /"phase"\s*:\s*"([^"]{1,80})"/i.exec(spec.text)?.[1]);
  const tasks = ticked(named(files, /^tasks\.md$/i)[0]);
  return phase && !phase.complete && tasks?.complete ? tasks : phase;
};

const backlog: Layout = (files) => {
  const tasks = named(files, /^[a-z]+-\d+(?:\.\d+)* - .*\.md$/i);
  return tasks.length > 0 ? allDone(tasks, "task") : undefined;
};

const gsd: Layout = (files) => {
  const plans = named(files, /(?:^|\d-)PLAN\.md$/i).filter(({ path }) => baseName(path) !== "plan.md");
  const [verification] = named(files, /(?:^|-)VERIFICATION\.md$/i);
  const verified = stated(
    verification,
    verification && labelledValue(verification.text, "status"),
    plans.length || undefined,
  );
  if (plans.length === 0 || verified) return verified;
  const paths = new Set(files.map(({ path }) => path.toLowerCase()));
  const open = plans.find(({ path }) => !paths.has(path.toLowerCase().replace(/plan\.md$/, "summary.md")));
  if (open) return { complete: false, signal: `${baseName(open.path)} has no summary` };
  return { complete: true, signal: "every plan has a summary", subtasks: plans.length };
};

const bmad: Layout = (files) => {
  const stories = named(files, /^\d+-\d+[a-z]?-.*\.md$/i).filter(({ text }) => labelledValue(text, "status"));
  if (stories.length === 0) return undefined;
  const completion = allDone(stories, "story");
  const hasRetrospective = named(files, /retro/i).length > 0;
  return completion.complete && !hasRetrospective
    ? { complete: false, signal: "the epic has no retrospective" }
    : completion;
};

const codev: Layout = (files) => {
  const stages = files.flatMap(
    ({ path }) => /(?:^|\/)(specs|plans|reviews)\/\d+-[^/]+\.md$/i.exec(path)?.[1]?.toLowerCase() ?? [],
  );
  if (stages.length === 0) return undefined;
  return stages.includes("reviews")
    ? { complete: true, signal: "it has a review" }
    : { complete: false, signal: "it has no review" };
};

const openSpec: Layout = (files) =>
  named(files, /^proposal\.md$/i).length > 0 ? archivedAndTicked(named(files, /^tasks\.md$/i)[0], "change") : undefined;

const conductor: Layout = (files) => {
  const [plan] = named(files, /^plan\.md$/i);
  const isTrack = named(files, /^metadata\.json$/i).length > 0 || /(?:^|\/)conductor\//i.test(plan?.path ?? "");
  return isTrack ? archivedAndTicked(plan, "track") : undefined;
};

const specKit: Layout = (files) => ticked(named(files, /^tasks\.md$/i)[0]);

/** The verdict of the first layout that knows these files. */
export function completionOf(files: readonly WorkFile[]): Completion | undefined {
  for (const layout of [crux, kiro, backlog, gsd, bmad, codev, openSpec, conductor, specKit]) {
    const completion = layout(files);
    if (completion) return completion;
  }
  return undefined;
}
