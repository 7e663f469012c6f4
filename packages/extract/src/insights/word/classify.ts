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
const INVARIANT = /\b(?:always|never|must|fundamental)\b/i;
const ROOT_CAUSE = /\broot causes?\b/i;
const PITFALL = /\b(?:anti-pattern|pitfall|causes)\b/i;
const ACHIEVEMENT =
  /\b(?:target|budget|achiev\w+|improv\w+|reduc\w+|cut|dropped|fell|went from|faster|smaller|down from)\b/i;
const HYPOTHETICAL =
  /\b(?:to (?:avoid|prevent|stop)|preventing)\b[^.]*|^(?:if|when|since) [^,]*(?=,)|\beven (?:though|if)\b.*|\bso\b.*\b(?:not|never|cannot)\b.*/gi;
const SHORTCOMING = /\w (?:do|does|did)(?: not|n't) |\bcannot\b/;
const ANY_AGENT = new Set(
  tokenize(
    "general purpose generalPurpose default agent subagent code dev developer engineer generator manager specialist expert writer",
  ),
);
/** What the common trades deal in, besides the words of their names. */
const TRADES = [
  "test tester qa spec suite fixture mock assertion flaky coverage",
  "review reviewer reviewing diff approve",
  "doc docs documentation readme changelog",
  "security vulnerability injection secret exploit",
].map((words) => tokenize(words));

/** Where two types fit, the one with the lower priority is given; use can promote it later. */
export function typeOf({ passage, text }: Weighed, title: TitleOption): Insight["type"] {
  const fails = (words: string): boolean => hasCue(words.replace(HYPOTHETICAL, ""), "failure");
  const { section } = passage;
  if (hasCue(title.text, "proposal") || (section === "future" && hasCue(text, "proposal"))) return "idea";
  const isMeasured = hasCue(title.text, "measurement") && ACHIEVEMENT.test(title.text);
  if (passage.form === "measurement" || isMeasured || hasCue(title.text, "target")) return "goal";
  if (section === "future" && hasCue(title.text, "chore")) return "idea";
  const decided = section === "decision" || hasRole(passage, "decision");
  const deviates = /deviation/i.test(passage.sectionName) && !hasRole(passage, "fix");
  const isFault = title.role === "problem" || title.role === "cause";
  const isRule = STANDING_RULE.test(maskCode(title.text));
  const isInvariant = passage.declared && INVARIANT.test(maskCode(title.text)) && !hasRole(passage, "fix");
  if ((isInvariant || (isRule && (decided || section === "rule"))) && !fails(text)) return "core";
  // A design that speaks of the failure that it guards against is still a design.
  if (decided && !isFault && section !== "problem" && !hasCue(title.text, "prohibition")) return "learning";
  if (ROOT_CAUSE.test(passage.sectionName) && !title.instructs) return "redflag";
  if (hasCue(title.text, "technique") && !isFault && !hasCue(title.text, "lack")) return "learning";
  if (
    fails(title.text) ||
    PITFALL.test(maskCode(title.text)) ||
    hasCue(title.text, "prohibition") ||
    (isFault && !deviates)
  )
    return "redflag";
  // A title that says what to do reads as a technique, even where a fault taught it.
  if (title.instructs || title.role === "fix" || decided) return "learning";
  const troubled = SHORTCOMING.test(title.text) || section === "risk" || (section === "problem" && !deviates);
  return troubled || hasRole(passage, "fix") || (fails(text) && section !== "lesson" && section !== "praise")
    ? "redflag"
    : "learning";
}

/** A lesson goes to one agent only if no other agent stated it and its title is about that agent's trade. */
export function scopeOf(group: Group, title: string): MemoryScope {
  const agent = agentOf(group[0]);
  if (!agent || group.some((member) => (agentOf(member) ?? agent) !== agent)) return "base";
  const terms = new Set(tokenize(title));
  const isItsTrade = tokenize(agent)
    .filter((term) => !ANY_AGENT.has(term))
    .flatMap((term) => TRADES.find((trade) => trade.includes(term)) ?? [term, term.replace(/er$/, "")])
    .some((term) => terms.has(term));
  return isItsTrade ? `agents/${agent.replaceAll("_", "-")}` : "base";
}

function agentOf({ passage: { source, line } }: Weighed): string | undefined {
  return source.assignments.findLast((assignment) => assignment.line <= line)?.agent;
}
