import { readReaction } from "@mem/learn";
import { createExperienceLog, type ExperienceLog, type Signals, signalsFromPrompt } from "@mem/router";
import { isCheckCommand } from "@mem/router/internal";
import type { HookEvent } from "../hook-event.js";
import type { EventContext } from "../loop/event-context.js";
import { addStep, maskedStart } from "../loop/steps.js";
import type { LoggedRun, OpenRun, Step } from "../state/session.js";
import { checkResult, verifiesActions } from "./guards.js";
import { findSkills } from "./open-skills.js";
import { countUse } from "./skill-drafts.js";

const MOST_OPEN_RUNS = 5;

/** Notes that a skill is at work. A host announces the loading of a skill, never its end: that is the end of the turn. */
export async function startRun(
  context: EventContext,
  skill: string,
  options: { task?: string; byUser?: boolean },
): Promise<void> {
  const guarded = (await context.attempt(() => verifiesActions(context, skill))) ?? false;
  const repeated = await context.updateSession((session) => {
    const runs = session.runs ?? [];
    if (runs.some((run) => run.skill === skill)) return [];
    const given = options.task && maskedStart(options.task);
    const wasOffered = session.offered?.some(({ name }) => name === skill);
    const run: OpenRun = {
      skill,
      task: (options.byUser ? given : [session.task, given].filter(Boolean).join("\n")) ?? "",
      trigger: options.byUser ? "user_explicit" : wasOffered ? "router_suggested" : "auto_chained",
      startedAt: +context.now(),
      verifiesActions: guarded,
      toolCalls: 0,
      steps: [],
    };
    session.runs = [...runs, run].slice(-MOST_OPEN_RUNS);
    const unjudged = session.awaiting?.filter((logged) => logged.skill === skill) ?? [];
    session.awaiting = session.awaiting?.filter((logged) => logged.skill !== skill);
    return unjudged;
  });
  for (const run of repeated) await correct(context, run, { reInvoked: true });
}

/** Logs the turn's runs with what is known so far, and returns the warnings of their guards. */
export async function finishRuns(
  context: EventContext,
  turn: readonly HookEvent[],
  options: { verify: boolean; except?: (run: OpenRun) => boolean },
): Promise<string[]> {
  // Remove the runs from the session first, so that a repeated Stop logs nothing twice.
  const runs = await context.updateSession((session) => {
    const finished = session.runs?.filter((run) => !options.except?.(run)) ?? [];
    session.runs = session.runs?.filter((run) => options.except?.(run));
    return finished;
  });
  const warnings: string[] = [];
  for (const run of runs) {
    const check = options.verify ? (await context.attempt(() => checkResult(context, run.skill)))?.text : undefined;
    if (check) warnings.push(check);
    await context.attempt(() => logRun(context, withTranscript(run, turn, context.project.root), turn, Boolean(check)));
  }
  return warnings;
}

/** Lets the user's prompt judge the runs before it. A prompt that only asks about them leaves them waiting. */
export async function judgeRuns(context: EventContext, prompt: string): Promise<void> {
  const judged = await context.updateSession((session) => {
    const verdicts = (session.awaiting ?? []).map((run) => ({
      run,
      signals: signalsFromPrompt(prompt, { ...run.observed, skill: run.skill, read: readReaction }),
    }));
    const decided = verdicts.filter(({ signals }) => Object.keys(signals).length > 0);
    session.awaiting = session.awaiting?.filter((run) => !decided.some((verdict) => verdict.run === run));
    return decided;
  });
  for (const { run, signals } of judged) await correct(context, run, signals, prompt);
}

async function logRun(
  context: EventContext,
  run: OpenRun,
  turn: readonly HookEvent[],
  guardWarned: boolean,
): Promise<void> {
  const { steps, skill, startedAt } = run;
  const observed = {
    signals: signalsOf(steps, guardWarned),
    error: steps.at(-1)?.error ?? gateOf(steps)?.error,
    files: [...new Set(steps.flatMap(({ file, failed }) => (file && !failed ? file : [])))],
    commands: steps.flatMap(({ command }) => command || []).slice(-50),
    metrics: {
      durationSec: Math.max(0, Math.round((+context.now() - startedAt) / 1000)),
      toolCalls: run.toolCalls,
      tokensUsed: turn.at(-1)?.tokens_used,
    },
  };
  let failed = Boolean(observed.error || observed.signals.qualityGateFailed);
  let runId = `${skill}/${startedAt}`;
  if (context.config.hooks.skillRuns) {
    const task = turn[0]?.prompt ?? run.task;
    const entry = await (await openLog(context)).log({ skill, task, trigger: run.trigger, ...observed, private: true });
    failed = entry.status === "failure" || entry.status === "partial";
    runId = entry.id;
    const brokeDown = entry.status === "failure" && entry.cause !== undefined;
    const logged: LoggedRun = { id: entry.id, skill: entry.skill, signature: entry.signature, observed, brokeDown };
    await context.updateSession((session) => {
      session.awaiting = [...(session.awaiting ?? []), logged].slice(-MOST_OPEN_RUNS);
    });
  }
  await countUse(context, skill, failed ? "failed" : "success", runId);
}

async function correct(context: EventContext, run: LoggedRun, said: Signals, prompt?: string): Promise<void> {
  // If the run failed for a known cause, it stays a failure even when the user moves on.
  if (!context.config.hooks.skillRuns || (run.brokeDown && said.userProceeded)) return;
  const feedback = said.userCorrected || said.userPraised ? prompt : undefined;
  const signals = { ...run.observed.signals, ...said };
  await (await openLog(context)).correct(run, { ...run.observed, signals, feedback, private: true });
  if (said.userCorrected) await countUse(context, run.skill, "failed", run.id);
}

async function openLog(context: EventContext): Promise<ExperienceLog> {
  const { skills } = await findSkills(context);
  return createExperienceLog({ ...context, mainRoot: context.project.mainRoot, skills });
}

/** The last test, build or lint command decides the quality gate: an earlier failure was mended. */
function gateOf(steps: readonly Step[]): Step | undefined {
  return steps.findLast(({ command, failed }) => failed !== undefined && endsWithCheck(command ?? ""));
}

function signalsOf(steps: readonly Step[], guardWarned: boolean): Signals {
  const gate = gateOf(steps);
  return {
    ...(steps.some(({ failed }) => failed) && { errorOccurred: true }),
    ...(guardWarned || gate?.failed ? { qualityGateFailed: true } : gate && { qualityGatePassed: true }),
  };
}

/** After a pipe or a semicolon, the exit code is another program's. */
function endsWithCheck(command: string): boolean {
  return isCheckCommand(command.replaceAll("2>&1", "").split("&&").at(-1)?.trim() ?? "");
}

/** Codex's hooks hide exit codes, and its transcript has them. A transcript that lags its hooks is not used. */
function withTranscript(run: OpenRun, turn: readonly HookEvent[], root: string): OpenRun {
  const calls = turn.filter(({ hook_event_name }) => hook_event_name === "PostToolUse");
  const lacksCodes = run.steps.some(({ command, failed }) => command && failed === undefined);
  if (!lacksCodes || calls.length < run.toolCalls) return run;
  const replayed = { ...run, steps: [], toolCalls: 0 };
  for (const call of calls.slice(-run.toolCalls)) addStep(replayed, call, root);
  return replayed;
}
