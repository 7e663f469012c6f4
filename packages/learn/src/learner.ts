import { MemError } from "@mem/core/internal";
import type { Conversation } from "./conversation.js";
import { readCorrection } from "./corrections/read-correction.js";
import { correctionLessons } from "./history/correction-lessons.js";
import { addToHistory, emptyHistory, type History } from "./history/history.js";
import type { Lesson, WatchedLesson } from "./history/lesson.js";
import { mistakeLessons } from "./history/mistake-lessons.js";
import { type ParseShell, splitAtSpaces } from "./mistakes/commands.js";
import { type CallState, followCall, noteEdit, type Watch } from "./mistakes/follow-calls.js";
import { isEdit, shellCallOf } from "./mistakes/tools.js";

const MOST_WATCHED = 100;
const MOST_PENDING = 2000;

/** Options of `createLearner`. */
export interface LearnerOptions {
  /** An earlier learner's `history`, to go on from. Default: none. */
  history?: History;
  /** A shell parser. Default: commands are split at spaces, which misreads quoted text. */
  parseShell?: ParseShell;
  /** Dates the steps that have no time. Default: the system clock. */
  now?: () => Date;
}

/** Finds lessons in the conversations of one project. */
export interface Learner {
  /** Reads one conversation, a step at a time. Give the oldest first. Reading one again adds only what is new. */
  read(conversation: Conversation): Promise<void>;
  /** The mistakes, most often repeated first, then the corrections. */
  lessons(): Lesson[];
  /** All that the lessons are made from, as plain JSON: masked, and bounded in size. */
  readonly history: History;
}

/**
 * Starts a learner, which keeps all that it knows in memory.
 *
 * @example
 * ```ts
 * import { createLearner } from "@mem/learn";
 *
 * const shell = (command: string, output: string, error: boolean) =>
 *   ({ role: "tool", id: command, name: "Bash", input: { command }, output, error }) as const;
 * const steps = [shell("python a.py", "python: command not found", true), shell("python3 a.py", "ok", false)];
 *
 * const learner = createLearner();
 * await learner.read({ id: "monday", steps });
 * console.log(learner.lessons()[0]?.title); // Use `python3`, not `python`
 * ```
 */
export function createLearner(options: LearnerOptions = {}): Learner {
  const { parseShell = splitAtSpaces, now = () => new Date() } = options;
  const history = { ...emptyHistory(), ...options.history };
  const watches = new Map<string, Watch>();
  for (const { watch } of mistakeLessons(history)) if (watch) watches.set(watch.key, watch);

  async function read(conversation: Conversation): Promise<void> {
    const { id, steps } = conversation ?? {};
    if (typeof id !== "string" || typeof steps !== "object" || steps === null)
      throw new MemError("invalid_argument", 'read needs a conversation, as in { id: "a", steps: [] }.');
    const state: CallState = {};
    let found = emptyHistory();
    let watched = [...watches.values()];
    for await (const step of steps) {
      if (step.role === "assistant") continue;
      const sighting = { conversation: id, id: step.id, at: step.at ?? now().toISOString() };
      if (step.role === "user") {
        const correction = readCorrection(step.text);
        if (correction) found.corrections.push({ ...correction, ...sighting });
        continue;
      }
      if (isEdit(step.name)) noteEdit(state);
      const call = shellCallOf(step, sighting);
      if (!call) continue;
      const { episodes, passes } = followCall(state, call, watched, parseShell);
      found.episodes.push(...episodes);
      found.passes.push(...passes);
      for (const { fix } of episodes) {
        if (!fix?.warns || watches.has(fix.key)) continue;
        watches.set(fix.key, { ...fix.warns, key: fix.key });
        watched = [...watches.values()].slice(-MOST_WATCHED);
      }
      if (found.episodes.length + found.passes.length < MOST_PENDING) continue;
      addToHistory(history, found);
      found = emptyHistory();
    }
    addToHistory(history, found);
  }

  return { read, history, lessons: () => lessonsOf(history).map(({ watch, ...lesson }) => lesson) };
}

export function lessonsOf(history: History): WatchedLesson[] {
  return [...mistakeLessons(history), ...correctionLessons(history.corrections)];
}
