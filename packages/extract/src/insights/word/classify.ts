import type { MemoryScope } from "@mem/core";
import { tokenize } from "@mem/core/text";
import { maskCode } from "../english/mask.js";
import type { Insight } from "../insight.js";
import { hasRole } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import type { Group } from "../weigh/merge.js";
import type { Weighed } from "../weigh/weigh.js";
import type { TitleOption } from "./title-options.js";

const STANDING_RULE = /\b(?:always|never|must|every|requires explicit)\b|^(?:do not|don't)\b/i;
const ACHIEVEMENT =
  /\b(?:target|budget|achiev\w+|improv\w+|reduc\w+|cut|dropped|fell|went from|faster|smaller|down from)\b/i;
const HYPOTHETICAL = /\b(?:to (?:avoid|prevent|stop)|preventing)\b[^.]*|^if [^,]*|\bso\b.*\b(?:not|never|cannot)\b.*/gi;
const SHORTCOMING = /\w (?:do|does|did)(?: not|n't) |\bcannot\b/;
const ANY_AGENT = new Set(
  tokenize(
    "general purpose generalPurpose default agent subagent code dev developer engineer generator manager specialist expert writer",
  ),
);

/** Where two types fit, the one with the lower priority is given; use can promote it later. */
export function typeOf({ passage, text }: Weighed, title: TitleOption): Insight["type"] {
  const fails = (words: string): boolean => hasCue(words.replace(HYPOTHETICAL, ""), "failure");
  const { section } = passage;
  if (hasCue(title.text, "proposal") || (section === "future" && hasCue(text, "proposal"))) return "idea";
  if (passage.form === "measurement" || (hasCue(title.text, "measurement") && ACHIEVEMENT.test(title.text)))
    return "goal";
  const decided = section === "decision" || hasRole(passage, "decision");
  const deviates = /deviation/i.test(passage.sectionName) && !hasRole(passage, "fix");
  const isFault = title.role === "problem" || title.role === "cause";
  const isRule = STANDING_RULE.test(maskCode(title.text));
  if (isRule && (decided || section === "rule") && !fails(text)) return "core";
  if (fails(title.text) || hasCue(title.text, "prohibition") || (isFault && !deviates)) return "redflag";
  // A title that says what to do reads as a technique, even where a fault taught it.
  if (title.instructs || decided) return "learning";
  const troubled = SHORTCOMING.test(title.text) || section === "risk" || (section === "problem" && !deviates);
  return troubled || hasRole(passage, "fix") || (fails(text) && section !== "lesson" && section !== "praise")
    ? "redflag"
    : "learning";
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
