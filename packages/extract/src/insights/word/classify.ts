import type { MemoryScope } from "@mem/core";
import { tokenize } from "@mem/core/text";
import { isInstruction } from "../english/grammar.js";
import { maskCode } from "../english/mask.js";
import type { Insight } from "../insight.js";
import { hasRole } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import type { Reading } from "../weigh/reading.js";

const STANDING_RULE = /\b(?:always|never|must|fundamental)\b/i;
const PITFALL = /\b(?:anti-pattern|pitfall|causes)\b/i;
const HYPOTHETICAL =
  /\b(?:to (?:avoid|prevent|stop)|preventing)\b[^.]*|^(?:if|when|since) [^,]*(?=,)|\beven (?:though|if)\b.*|\bso\b.*\b(?:not|never|cannot)\b.*/gi;
const ANY_AGENT = new Set(
  tokenize(
    "general purpose generalPurpose default agent subagent code dev developer engineer generator manager specialist expert writer",
  ),
);
/** The typical words of each kind of agent, such as a tester or a reviewer, besides those of its name. */
const TRADES = [
  "test tester qa spec suite fixture mock assertion flaky coverage",
  "review reviewer reviewing diff approve",
  "doc docs documentation readme changelog",
  "security vulnerability injection secret exploit",
].map((words) => tokenize(words));

/** Where two types fit, the one with the lower priority is given; use can promote it later. */
export function typeOf({ passage, text }: Reading, title: string): Insight["type"] {
  const fails = (words: string): boolean => hasCue(words.replace(HYPOTHETICAL, ""), "failure");
  const { section } = passage;
  if (hasCue(title, "proposal") || (section === "future" && !fails(title))) return "idea";
  if (passage.form === "measurement" || hasCue(title, "gain") || hasCue(title, "target")) return "goal";
  const decided = section === "decision" || hasRole(passage, "decision");
  const isRule = STANDING_RULE.test(maskCode(title)) && (decided || section === "rule" || passage.declared);
  if (isRule && !fails(text) && !hasRole(passage, "fix")) return "core";
  if (hasCue(title, "prohibition") || PITFALL.test(maskCode(title))) return "redflag";
  // Bad news alone is no red flag. It takes a cause, a remedy or a named thing to know what to avoid.
  const showsWhatToAvoid = hasRole(passage, "cause", "fix") || hasCue(text, "cause") || title.includes("`");
  const isFault =
    fails(title) || (fails(text) && !isInstruction(title) && section !== "lesson" && section !== "praise");
  return !decided && isFault && showsWhatToAvoid ? "redflag" : "learning";
}

/** A lesson goes to one agent only if no other agent stated it and its title is about that agent's trade. */
export function scopeOf(group: readonly Reading[], title: string): MemoryScope {
  const agent = group[0] && agentOf(group[0]);
  if (!agent || group.some((member) => (agentOf(member) ?? agent) !== agent)) return "base";
  const terms = new Set(tokenize(title));
  const isItsTrade = tokenize(agent)
    .filter((term) => !ANY_AGENT.has(term))
    .flatMap((term) => TRADES.find((trade) => trade.includes(term)) ?? [term, term.replace(/er$/, "")])
    .some((term) => terms.has(term));
  return isItsTrade ? `agents/${agent.replaceAll("_", "-")}` : "base";
}

function agentOf({ passage: { source, line } }: Reading): string | undefined {
  return source.assignments.findLast((assignment) => assignment.line <= line)?.agent;
}
