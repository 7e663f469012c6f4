import { DAY_MS } from "@mem/core/internal";
import { type Experience, SCALES, type Scale, type TaskSignature } from "@mem/core/internal/experience";
import type { FollowedLog } from "../log/follow-log.js";
import type { Skill } from "../skills/discover-skills.js";
import type { Descriptions } from "./descriptions.js";
import { EPSILON, INFERRED_WEIGHT, NEUTRAL, outcomeValue, type SimilarRun, type Strategy } from "./route.js";

const SIMILAR_FROM = 0.5;
const DAILY_DECAY = 0.95;

/** A signature in the form in which it is compared. Words are numbered, and an unknown scale is -1. */
interface EncodedSignature {
  intent: number;
  scale: number;
  domain: number;
  keywords: number[];
}

interface CodedRun extends EncodedSignature {
  run: Experience;
  time: number;
  trust: number;
  value: number;
}

/**
 * The original tool's three layers: rules, similar signatures, and a blend that grows with their number.
 * Each run's weight depends on both the task's keywords and the time of day, so an exact score visits every run.
 */
export function mementoStrategy(skills: readonly Skill[], descriptions: Descriptions, log: FollowedLog): Strategy {
  const numbers = new Map<string, number>();
  const coded = new WeakMap<readonly Experience[], CodedRun[]>();
  const decays: number[] = [];

  function numberOf(word: string): number {
    if (!numbers.has(word)) numbers.set(word, numbers.size);
    return numbers.get(word) as number;
  }

  function runsOf(skill: string): CodedRun[] {
    const runs = log.runsOf(skill);
    if (!coded.has(runs)) coded.set(runs, runs.map(codeRun));
    return coded.get(runs) as CodedRun[];
  }

  function codeRun(run: Experience): CodedRun {
    const { intent, scale, domain, keywords } = code(run.signature, numberOf);
    const trust = run.trigger === "inferred" ? INFERRED_WEIGHT : 1;
    return { intent, scale, domain, keywords, run, time: Date.parse(run.ts), trust, value: outcomeValue(run) };
  }

  function decayAfter(ms: number): number {
    const days = Math.max(0, Math.floor(ms / DAY_MS));
    decays[days] ??= DAILY_DECAY ** days;
    return decays[days];
  }

  return ({ signature, terms, rules, now }) => {
    const described = descriptions.scores(terms);
    const runs = skills.map(({ name }) => runsOf(name));
    const task = code(signature, (word) => numbers.get(word) ?? -1);
    const similar: SimilarRun[] = [];
    const parts = skills.map(({ name }, i) => {
      let sum = 0;
      let weights = 0;
      for (const past of runs[i] ?? []) {
        const similarity = signatureSimilarity(task, past) * past.trust;
        if (similarity + EPSILON < SIMILAR_FROM) continue;
        similar.push({ run: past.run, time: past.time, similarity });
        const weight = similarity * decayAfter(now - past.time);
        sum += weight * past.value;
        weights += weight;
      }
      const experience = weights > 0 ? sum / weights : NEUTRAL;
      return { skill: name, rule: rules.get(name)?.score ?? described[i] ?? 0, experience };
    });
    const alpha = Math.min(0.7, 0.3 + 0.04 * similar.length);
    const ranking = parts.map((part) => ({ ...part, score: (1 - alpha) * part.rule + alpha * part.experience }));
    return { ranking: ranking.sort((a, b) => b.score - a.score), alpha, similar };
  };
}

function code(
  { intent, scale, domain, keywords }: TaskSignature,
  numberOf: (word: string) => number,
): EncodedSignature {
  return {
    intent: numberOf(intent),
    scale: SCALES.indexOf(scale as Scale),
    domain: numberOf(domain.toLowerCase()),
    keywords: [...new Set(keywords.map((word) => word.normalize().toLowerCase()))].map(numberOf),
  };
}

function signatureSimilarity(a: EncodedSignature, b: EncodedSignature): number {
  const scale = a.scale < 0 || b.scale < 0 ? 0 : Math.max(0, 1 - Math.abs(a.scale - b.scale) / 2);
  let shared = 0;
  for (const keyword of a.keywords) if (b.keywords.includes(keyword)) shared++;
  const jaccard = shared / (a.keywords.length + b.keywords.length - shared || 1);
  return 0.4 * Number(a.intent === b.intent) + 0.25 * scale + 0.2 * jaccard + 0.15 * Number(a.domain === b.domain);
}
