import type { Experience, OutcomeStatus, TaskSignature } from "@mem/core/internal/experience";
import type { TaskReading } from "../log/signature.js";

/** `strong` from a confidence of 0.8, `good` from 0.6, `weak` from 0.4, and `none` below that. */
export type Band = "strong" | "good" | "weak" | "none";

/** One skill's standing for a task. Every number is from 0 to 1. */
export interface RankedSkill {
  skill: string;
  score: number;
  /** How well its description or a configured rule fits the task. */
  rule: number;
  /** How it did on tasks like this one; 0.5 without evidence. */
  experience: number;
}

/** A past run on a task like the one being routed. */
export interface SimilarTask {
  id: string;
  ts: string;
  skill: string;
  status: OutcomeStatus;
  keywords: string[];
  similarity: number;
}

/** A recommendation with its evidence. */
export interface Route {
  /** The first of `ranking`, or `undefined` when there is no good match. */
  skill: string | undefined;
  /** The score of the first of `ranking`. */
  confidence: number;
  band: Band;
  /** The second of `ranking`, if anything speaks for it. */
  alternative: RankedSkill | undefined;
  /** Whether the alternative is within 0.05. */
  closeCall: boolean;
  /** Every skill, best first, even when there is no good match. */
  ranking: RankedSkill[];
  /** The conditions or description words behind the best skill's rule score. */
  reasons: string[];
  /** The share of experience in the best skill's score. */
  alpha: number;
  /** How many similar runs were found, and how many of them succeeded, or did not, with the best skill. */
  evidence: { similar: number; succeeded: number; failed: number };
  /** The latest five of those runs, newest first. */
  similar: SimilarTask[];
  signature: TaskSignature;
  strategy: "learning" | "memento";
}

export interface Query extends TaskReading {
  /** The score and the conditions of the best configured rule, for each skill that one names. */
  rules: ReadonlyMap<string, { score: number; reasons: string[] }>;
  now: number;
}

/** What a route shows of a run. */
export type ShownRun = Pick<Experience, "id" | "ts" | "skill" | "status"> & {
  signature: Pick<TaskSignature, "keywords">;
};

export interface SimilarRun {
  run: ShownRun;
  /** The run's `ts` in milliseconds. */
  time: number;
  similarity: number;
}

export interface Scored {
  ranking: RankedSkill[];
  alpha: number;
  similar: SimilarRun[];
}

export type Strategy = (query: Query) => Scored;

export const NEUTRAL = 0.5;
/** Runs seeded from history count for less than observed ones. */
export const INFERRED_WEIGHT = 0.7;
const WEAKEST_MATCH = 0.4;
const CLOSE_CALL = 0.05;
const FAINTEST_ALTERNATIVE = 0.005;
const SHOWN_SIMILAR = 5;
/** Keeps a sum such as 0.7 + 0.1 from falling just short of a threshold. */
export const EPSILON = 1e-9;

export function outcomeValue({ status }: Pick<Experience, "status">): number {
  return status === "success" ? 1 : status === "partial" ? 0.5 : 0;
}

export function toRoute(
  { ranking, alpha, similar }: Scored,
  about: Pick<Route, "reasons" | "signature" | "strategy">,
): Route {
  const [best, second] = ranking;
  const confidence = best?.score ?? 0;
  const band = bandOf(confidence + EPSILON);
  const isSupported =
    second && second.score >= FAINTEST_ALTERNATIVE && (second.rule > 0 || second.experience > NEUTRAL);
  const alternative = isSupported ? second : undefined;
  return {
    skill: band === "none" ? undefined : best?.skill,
    confidence,
    band,
    alternative,
    closeCall: alternative !== undefined && confidence - alternative.score <= CLOSE_CALL + EPSILON,
    ranking,
    alpha,
    evidence: {
      similar: similar.length,
      succeeded: similar.filter(({ run }) => run.skill === best?.skill && run.status === "success").length,
      failed: similar.filter(({ run }) => run.skill === best?.skill && run.status !== "success").length,
    },
    similar: latestOf(similar).map(({ run: { id, ts, skill, status, signature }, similarity }) => {
      return { id, ts, skill, status, keywords: [...signature.keywords], similarity };
    }),
    ...about,
  };
}

/** One pass, since most of a long log can be similar. Of two runs at one time, the later in the list comes first. */
function latestOf(similar: readonly SimilarRun[]): SimilarRun[] {
  let latest: SimilarRun[] = [];
  for (const found of similar) {
    if (found.time < (latest[SHOWN_SIMILAR - 1]?.time ?? Number.NEGATIVE_INFINITY)) continue;
    latest = [found, ...latest].sort((a, b) => b.time - a.time).slice(0, SHOWN_SIMILAR);
  }
  return latest;
}

function bandOf(confidence: number): Band {
  if (confidence >= 0.8) return "strong";
  if (confidence >= 0.6) return "good";
  return confidence >= WEAKEST_MATCH ? "weak" : "none";
}
