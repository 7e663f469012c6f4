import type { MemoryScope } from "@mem/core";
import { tokenize } from "@mem/core/text";
import { maskCode } from "../english/mask.js";
import type { Insight } from "../insight.js";
import { hasRole } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import type { Group } from "../weigh/merge.js";
import type { Weighed } from "../weigh/weigh.js";

const STANDING_RULE = /\b(?:always|never|must|every)\b|^(?:do not|don't)\b/i;
const ACHIEVEMENT =
  /\b(?:target|budget|achiev\w+|improv\w+|reduc\w+|cut|dropped|fell|went from|faster|smaller|down from)\b/i;
const PURPOSE = /\bto (?:avoid|prevent|stop)\b[^.]*/gi;
const ANY_AGENT = new Set(
  tokenize(
    "general purpose generalPurpose default agent subagent code dev developer engineer generator manager specialist expert writer",
  ),
);

/** Where two types fit, the one with the lower priority is given; use can promote it later. */
export function typeOf({ passage, text }: Weighed, title: string): Insight["type"] {
  const fails = (words: string): boolean => hasCue(words.replace(PURPOSE, ""), "failure");
  if (hasCue(title, "proposal") || (passage.section === "future" && hasCue(text, "proposal"))) return "idea";
  if (passage.form === "measurement") return "goal";
  if (fails(title) || hasRole(passage, "cause") || (hasRole(passage, "problem") && hasRole(passage, "fix")))
    return "redflag";
  if (hasCue(title, "measurement") && ACHIEVEMENT.test(title)) return "goal";
  const decided = passage.section === "decision" || hasRole(passage, "decision");
  if (!decided && (passage.section === "risk" || fails(text))) return "redflag";
  if (passage.section === "problem" && !/deviation/i.test(passage.sectionName)) return "redflag";
  return STANDING_RULE.test(maskCode(title)) && (decided || passage.section === "rule") ? "core" : "learning";
}

/** A lesson goes to one agent only if nobody else stated it and its title is about that agent's trade. */
export function scopeOf(group: Group, title: string): MemoryScope {
  const { agent } = group[0].passage.source;
  if (!agent || group.some(({ passage }) => passage.source.agent !== agent)) return "base";
  const terms = new Set(tokenize(title));
  const isItsTrade = tokenize(agent).some(
    (term) => !ANY_AGENT.has(term) && (terms.has(term) || terms.has(term.replace(/er$/, ""))),
  );
  return isItsTrade ? `agents/${agent.replaceAll("_", "-")}` : "base";
}
