import { type Experience, SIGNAL_FIELDS, type Signals, type TaskSignature, type Verdict } from "./experience.js";

const ADDED_SIGNALS: ReadonlySet<string> = new Set(["userPraised", "qualityGateFailed"]);

/** One line of the log. The original tool's fields come first, and ours follow. */
export function formatRun(run: Experience): string {
  return JSON.stringify({
    id: run.id,
    ts: run.ts,
    skill: run.skill,
    trigger: run.trigger,
    task_signature: signatureFields(run.signature),
    context: run.context,
    ...verdictFields(run),
    task_terms: run.terms.join(" "),
  });
}

/** A line that corrects the run whose id is `corrects`. It has the shape of a run, so that older readers accept it. */
export function formatVerdict(
  head: { id: string; ts: string; skill: string; corrects: string; signature?: TaskSignature },
  verdict: Verdict,
): string {
  const { id, ts, skill, corrects, signature } = head;
  const task_signature = signature && signatureFields(signature);
  return JSON.stringify({ id, ts, skill, corrects, task_signature, ...verdictFields(verdict) });
}

function signatureFields({ intent, scale, domain, keywords }: TaskSignature): TaskSignature {
  return { intent, scale, domain, keywords };
}

function verdictFields(verdict: Verdict): Record<string, unknown> {
  const { status, confidence, signals, feedback, metrics, cause, error, files, commands, dirtyAtStart } = verdict;
  const observed = { error, files, commands, dirty_at_start: dirtyAtStart };
  return {
    outcome: { status, signals: signalFields(signals), user_feedback: feedback ?? null, confidence },
    metrics: { duration_sec: metrics.durationSec, tokens_used: metrics.tokensUsed, tool_calls: metrics.toolCalls },
    cause: cause && { kind: cause.kind, subject: cause.subject },
    observed: Object.values(observed).some((value) => value !== undefined) ? observed : undefined,
  };
}

function signalFields(signals: Signals): Record<string, boolean> {
  const fields: Record<string, boolean> = {};
  for (const [name, field] of Object.entries(SIGNAL_FIELDS)) {
    const seen = signals[name as keyof Signals] === true;
    if (seen || !ADDED_SIGNALS.has(name)) fields[field] = seen;
  }
  return fields;
}
