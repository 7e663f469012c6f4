import { setCosine } from "@mem/core/internal/text";
import type { FollowedLog } from "../log/follow-log.js";
import type { Skill } from "../skills/discover-skills.js";
import type { Descriptions } from "./descriptions.js";
import { NEUTRAL, outcomeValue, type Scored, type Strategy } from "./route.js";

/** Moves each skill's rule score towards its outcomes on tasks with the same words. */
export function learningStrategy(skills: readonly Skill[], descriptions: Descriptions, log: FollowedLog): Strategy {
  return ({ terms, rules }) => {
    const described = descriptions.scores(terms);
    const wanted = new Set(terms);
    const similar: Scored["similar"] = [];
    const ranking = skills.map(({ name }, i) => {
      const rule = rules.get(name)?.score ?? described[i] ?? 0;
      let [sum, weights] = [0, 0];
      for (const run of log.runsOf(name).slice(-50)) {
        const similarity = setCosine(wanted, new Set(run.terms));
        if (similarity >= 0.3) similar.push({ run, similarity });
        sum += similarity ** 2 * outcomeValue(run);
        weights += similarity ** 2;
      }
      return {
        skill: name,
        rule,
        experience: weights ? sum / weights : NEUTRAL,
        score: (rule / 2 + sum) / (0.5 + weights),
      };
    });
    return { ranking: ranking.sort((a, b) => b.score - a.score), alpha: 0.5, similar };
  };
}
