import { PROHIBITION } from "@mem/core/internal";
import type { Sentence } from "./sentences.js";

const LONGEST_FULL_BODY = 20;
const LONGEST_FULL_CHARACTERS = 4000;

/** Words of a check that looks back over the turn. */
export const RETROSPECTIVE = /\b(?:after|afterwards|when (?:finished|done)|once (?:finished|done)|did I|clean ?up)\b/i;
// Stricter than RETROSPECTIVE: "after" in the middle of a sentence usually tells a story or a date.
const LOOKS_BACK =
  /^\W{0,4}(?:always )?(?:after (?!that|all|which)|afterwards|clean ?up\b)|\b(?:when|once) (?:you(?:'re| are) )?(?:finished|done)\b|\bdid I\b|\bbefore (?:finishing|ending (?:the|your) turn)\b/i;
const AFTER_TOOL = /^\W{0,4}after\b/i;
const TOOL_FAILURE =
  /^\W{0,4}(?:when|whenever|if) (?!(?:the |a )?user)[^,]{0,80}\b(?:blocked|denied|rejected|fails?|errors|times out|exits|crashes)\b/i;
const RULE = new RegExp(
  String.raw`\b(?:${PROHIBITION}|always|must|not|no|use[sd]?|prefer|before|after|only|block|require[sd]?|needs?|should|warning|instead|run|check)\b`,
  "i",
);

/** The events at which a note is worth delivering. */
export function classifyEvents(facts: {
  sentences: readonly Sentence[];
  hasKeywords: boolean;
  hasToolAction: boolean;
  /** It says what the mistake looks like, so its words in a prompt would only be noise. */
  namesMistake: boolean;
  /** The user gave phrases that should fire it. */
  hasExamples: boolean;
}): string[] {
  const { sentences, hasKeywords, hasToolAction, namesMistake, hasExamples } = facts;
  const description = sentences[0]?.prose ?? "";
  const arisesInTools = namesMistake || AFTER_TOOL.test(description) || TOOL_FAILURE.test(description);
  const typedAbout = hasKeywords && (hasExamples || !(hasToolAction && arisesInTools));
  const looksBack = sentences.some(
    ({ prose, headline }) => LOOKS_BACK.test(prose) && (headline || !AFTER_TOOL.test(prose)),
  );
  return [
    ...(typedAbout ? ["UserPromptSubmit"] : []),
    ...(hasToolAction ? ["PreToolUse"] : []),
    ...(looksBack && (typedAbout || hasToolAction) ? ["Stop"] : []),
  ];
}

/** Short rules and warnings are delivered whole; playbooks and background as a pointer to the file. */
export function chooseInject(description: string, body: string): "full" | "summary" {
  const short = body.length <= LONGEST_FULL_CHARACTERS && body.trim().split("\n").length <= LONGEST_FULL_BODY;
  // The words of a rule are known only in English.
  const english = !/(?![a-z])\p{L}/iu.test(description);
  return short && (!english || isRule(description, body)) ? "full" : "summary";
}

/** Whether a note tells the agent what to do, rather than giving background. */
function isRule(description: string, body: string): boolean {
  return RULE.test(description) || RULE.test(body);
}
