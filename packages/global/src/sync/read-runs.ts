import { maskSecrets } from "@mem/core/internal";
import {
  checkLogSize,
  type Experience,
  parseExperienceLog,
  SIGNAL_FIELDS,
  type Signals,
} from "@mem/core/internal/experience";
import type { Cell } from "../database/session.js";
import { readFile } from "./read-file.js";
import type { Source } from "./source.js";

type Mask = (text: string) => string;

const MOST_REMEMBERED = 10_000;

/** The runs of every worktree's log. A run that several logs hold counts once. */
export const readRuns: Source["read"] = async (files, diagnostics) => {
  const logs: (readonly Experience[])[] = [];
  for (const file of files.toSorted((a, b) => +a.modifiedAt - +b.modifiedAt)) {
    const runs = await readFile(file, diagnostics, async (found) => {
      checkLogSize(file.size, file.path);
      const log = parseExperienceLog((await file.folder.storage.read(file.path)) ?? "", file.path);
      found.push(...log.diagnostics);
      return log.entries;
    });
    if (runs) logs.push(runs);
  }
  return rowsOf(logs.length > 1 ? merge(logs) : (logs[0] ?? []));
};

/** A later log has the last word on a run, unless it does not know the outcome. */
function merge(logs: readonly (readonly Experience[])[]): Iterable<Experience> {
  const merged = new Map<string, Experience>();
  for (const log of logs) {
    // Within one log, runs that look alike are still separate runs.
    const repeats = new Map<string, number>();
    for (const run of log) {
      const identity = `${run.ts} ${run.id} ${run.skill}`;
      const repeat = repeats.get(identity) ?? 0;
      repeats.set(identity, repeat + 1);
      const key = `${repeat} ${identity}`;
      if (run.status !== "unknown" || !merged.has(key)) merged.set(key, run);
    }
  }
  return merged.values();
}

function* rowsOf(runs: Iterable<Experience>): Iterable<Cell[]> {
  const mask = rememberingMask();
  for (const { id, ts, skill, trigger, signature, context, status, signals, feedback, metrics } of runs) {
    const { intent, scale, domain, keywords } = signature;
    yield [
      maskSecrets(id),
      new Date(ts),
      mask(skill),
      trigger,
      ...[intent, scale, domain].map((word) => (word ? mask(word) : undefined)),
      keywords.map(mask),
      maskedJson(context, mask),
      status,
      Object.keys(signals).map((signal) => SIGNAL_FIELDS[signal as keyof Signals]),
      feedback && mask(feedback),
      metrics.durationSec,
      metrics.tokensUsed,
      metrics.toolCalls,
    ];
  }
}

/** Each text is masked alone, where no escape hides it, and then the whole, where a key can give a value away. */
function maskedJson(value: unknown, mask: Mask): string | undefined {
  try {
    const json = JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? mask(item) : item));
    const masked = mask(json);
    if (masked !== json) JSON.parse(masked);
    return masked;
  } catch {
    // Too deep to write, or no longer JSON once masked.
    return undefined;
  }
}

/** Runs repeat their skills and words, and masking each anew was the largest cost of a sync. */
function rememberingMask(): Mask {
  const known = new Map<string, string>();
  return (text) => {
    const masked = known.get(text) ?? maskSecrets(text);
    if (known.size < MOST_REMEMBERED) known.set(text, masked);
    return masked;
  };
}
