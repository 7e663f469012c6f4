export const LOG = ".claude/memento/experience.jsonl";

/** A line as the original tool writes it. */
export function oldEntry({
  skill = "maintenance",
  ts = "2026-03-25T12:00:00+00:00",
  status = "success",
  trigger = "user_explicit",
  tokens = undefined,
  ...signature
} = {}) {
  return JSON.stringify({
    id: "exp_20260325_001",
    ts,
    skill,
    trigger,
    task_signature: {
      intent: "bugfix",
      scale: "single_file",
      domain: "auth",
      keywords: ["login", "token"],
      ...signature,
    },
    context: { source_code: true },
    outcome: { status, signals: { user_proceeded: true }, user_feedback: null },
    metrics: { tokens_used: tokens },
  });
}

export const times = (count, item) => Array.from({ length: count }, () => item);
export const textOf = async (storage, path) => new TextDecoder().decode(await storage.read(path));
