import type { Experience } from "@mem/core/internal/experience";
import type { FollowedLog } from "../log/follow-log.js";
import type { Skill } from "../skills/discover-skills.js";
import type { Descriptions } from "./descriptions.js";
import { featuresOf, letterTriples } from "./features.js";
import { compareRuns, compareWords, Match } from "./match.js";
import { DAY_MS, NEUTRAL, type Strategy } from "./route.js";
import { createModeller, type SkillModel } from "./skill-model.js";
import { createVocabulary } from "./vocabulary.js";
import { addRunFit, chancesOf, setWordFit, trustIn } from "./weights.js";

/** Only the likeliest skills have their runs compared with the task one by one. */
const SHORTLIST = { byFit: 8, byRule: 2 };
/** The evidence that it takes to move the experience score halfway from neutral. */
const DOUBT = 0.2;

/** Scores each skill by the chance that it is the right one, from its description and its runs. */
export function learningStrategy(skills: readonly Skill[], descriptions: Descriptions, log: FollowedLog): Strategy {
  const vocabulary = createVocabulary(skills.length);
  const modelFor = createModeller(skills, vocabulary);
  const built: { runs: readonly Experience[]; day: number; model: SkillModel }[] = [];

  function currentModel(skill: number, runs: readonly Experience[], day: number): SkillModel {
    const last = built[skill];
    if (last?.runs === runs && last.day === day) return last.model;
    const model = modelFor(skill, runs, day);
    vocabulary.replace(last?.model.postings ?? new Map(), model.postings);
    built[skill] = { runs, day, model };
    return model;
  }

  return (query) => {
    const [day, described] = [Math.floor(query.now / DAY_MS), descriptions.scores(query.terms)];
    const matches = skills.map(({ name }, i) => {
      const configured = query.rules.get(name)?.score;
      return new Match(
        name,
        currentModel(i, log.runsOf(name), day),
        configured ?? described[i] ?? 0,
        configured !== undefined,
      );
    });
    const features = featuresOf(query).map(vocabulary.find);
    compareWords(matches, features, [...new Set(letterTriples(query.terms))].map(vocabulary.find));
    setWordFit(matches, query.terms.length);
    const likeliest = shortlist(matches);
    const similar = compareRuns(likeliest, features);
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
