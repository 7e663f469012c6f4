import type { Skill } from "../skills/discover-skills.js";
import { COLUMN, ROW } from "./feature-table.js";
import { featuresOf, keyOf, letterTriples, weightOf } from "./features.js";
import { rarityAmong, type SkillCounts } from "./holders.js";
import { compareRuns, compareWords, type Feature, Match } from "./match.js";
import type { Models } from "./models.js";
import { NEUTRAL, type Strategy } from "./route.js";
import type { SkillModel } from "./skill-model.js";
import { addRunFit, chancesOf, setWordFit, trustIn } from "./weights.js";

/** Only the likeliest skills have their runs compared with the task one by one. */
const SHORTLIST = { byFit: 8, byRule: 2 };
/** The evidence that it takes to move the experience score halfway from neutral. */
const DOUBT = 0.2;

const knownStrengths = new WeakMap<SkillModel, { holders: SkillCounts; version: number; strengths: Float64Array }>();

/** Scores each skill by the chance that it is the right one, from its description and its runs. */
export function learningStrategy(skills: readonly Skill[], { all, holders, descriptions }: Models): Strategy {
  const rarityOf = rarityAmong(skills.length);

  function toFeature(name: string): Feature {
    const key = keyOf(name);
    return { key, weight: weightOf(name), rarity: rarityOf(holders.of(key)) };
  }

  function strengthsOf(model: SkillModel): Float64Array {
    const known = knownStrengths.get(model);
    if (known?.holders === holders && known.version === holders.version) return known.strengths;
    const { keys, rows } = model;
    const strengths = new Float64Array(keys.length);
    for (let place = 0; place < keys.length; place++)
      strengths[place] = (rows[place * ROW + COLUMN.weight] as number) * rarityOf(holders.of(keys[place] as number));
    knownStrengths.set(model, { holders, version: holders.version, strengths });
    return strengths;
  }

  return (query) => {
    const described = descriptions.scores(query.terms);
    const matches = skills.map(({ name }, i) => {
      const configured = query.rules.get(name)?.score;
      return new Match(name, all[i] as SkillModel, configured ?? described[i] ?? 0, configured !== undefined);
    });
    const features = featuresOf(query).map(toFeature);
    compareWords(matches, features, [...new Set(letterTriples(query.terms))].map(toFeature));
    setWordFit(matches, query.terms.length);
    const likeliest = shortlist(matches);
    const similar = compareRuns(likeliest, features, strengthsOf);
    for (const match of likeliest) addRunFit(match);

    const chances = chancesOf(matches, query.terms.length);
    const scored = matches.map((match, i) => {
      const expected = match.configured ? match.rule : (chances[i] ?? 0);
      return { match, score: (1 - match.reliance) * expected + match.reliance * match.record };
    });
    scored.sort((a, b) => b.score - a.score);
    const trust = trustIn(scored[0]?.match);
    const ranking = scored.map(({ match: { name, rule, succeeded, failed }, score }) => {
      const experience = (succeeded + DOUBT * NEUTRAL) / (succeeded + failed + DOUBT);
      return { skill: name, score: trust * score, rule, experience };
    });
    return { ranking, alpha: shareOfExperience(scored[0]?.match), similar };
  };
}

/** Includes the skills that rules favour, whose failures may be the very reason why they fit badly. */
function shortlist(matches: readonly Match[]): Set<Match> {
  const related = matches.filter(({ bm25, failed }) => bm25 > 0 || failed > 0);
  const described = matches.filter(({ rule }) => rule > 0);
  return new Set([
    ...related.sort((a, b) => b.fit - a.fit).slice(0, SHORTLIST.byFit),
    ...described.sort((a, b) => b.rule - a.rule).slice(0, SHORTLIST.byRule),
    ...matches.filter(({ configured }) => configured),
  ]);
}

function shareOfExperience(match: Match | undefined): number {
  if (!match) return 0;
  const learned = match.succeeded + match.failed;
  return match.configured ? match.reliance : learned / (learned + match.described || 1);
}
