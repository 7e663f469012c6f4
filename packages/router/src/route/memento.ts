import { type Experience, SCALES, type Scale, type TaskSignature } from "@mem/core/internal/experience";
import { jaccard } from "@mem/core/internal/text";
import type { FollowedLog } from "../log/follow-log.js";
import type { Skill } from "../skills/discover-skills.js";
import type { Descriptions } from "./descriptions.js";
import { DAY_MS, EPSILON, INFERRED_WEIGHT, NEUTRAL, outcomeValue, type Scored, type Strategy } from "./route.js";

const SIMILAR_FROM = 0.5;
const DAILY_DECAY = 0.95;

const keywordSets = new WeakMap<TaskSignature, Set<string>>();

/** The original tool's three layers: rules, similar signatures, and a blend that grows with their number. */
export function mementoStrategy(skills: readonly Skill[], descriptions: Descriptions, log: FollowedLog): Strategy {
  return ({ signature, terms, rules, now }) => {
    const described = descriptions.scores(terms);
    const similar: Scored["similar"] = [];
    const parts = skills.map(({ name }, i) => {
      const own = log.runsOf(name).flatMap((run) => {
        const similarity =
          signatureSimilarity(signature, run.signature) * (run.trigger === "inferred" ? INFERRED_WEIGHT : 1);
        return similarity + EPSILON >= SIMILAR_FROM ? { run, similarity } : [];
      });
      for (const found of own) similar.push(found);
      return { skill: name, rule: rules.get(name)?.score ?? described[i] ?? 0, experience: meanOutcome(own, now) };
    });
    const alpha = Math.min(0.7, 0.3 + 0.04 * similar.length);
    const ranking = parts.map((part) => ({ ...part, score: (1 - alpha) * part.rule + alpha * part.experience }));
    return { ranking: ranking.sort((a, b) => b.score - a.score), alpha, similar };
  };
}

function signatureSimilarity(a: TaskSignature, b: TaskSignature): number {
  const [from, to] = [SCALES.indexOf(a.scale as Scale), SCALES.indexOf(b.scale as Scale)];
  const scale = from < 0 || to < 0 ? 0 : Math.max(0, 1 - Math.abs(from - to) / 2);
  const domain = a.domain.toLowerCase() === b.domain.toLowerCase();
  return (
    0.4 * Number(a.intent === b.intent) +
    0.25 * scale +
    0.2 * jaccard(keywordsOf(a), keywordsOf(b)) +
    0.15 * Number(domain)
  );
}

function keywordsOf(signature: TaskSignature): Set<string> {
  const keywords =
    keywordSets.get(signature) ?? new Set(signature.keywords.map((word) => word.normalize().toLowerCase()));
  keywordSets.set(signature, keywords);
  return keywords;
}

function meanOutcome(similar: readonly { run: Experience; similarity: number }[], now: number): number {
  let [sum, weights] = [0, 0];
  for (const { run, similarity } of similar) {
    const weight = similarity * DAILY_DECAY ** Math.max(0, Math.floor((now - Date.parse(run.ts)) / DAY_MS));
    sum += weight * outcomeValue(run);
    weights += weight;
  }
  return weights > 0 ? sum / weights : NEUTRAL;
}
