import { tokenize } from "@mem/core/text";
import { capitalize, isInstruction, isReport, isStatement, pointsBack, uncapitalize } from "../english/grammar.js";
import { maskAsides, maskCode, replaceInProse } from "../english/mask.js";
import type { Role } from "../read/labels.js";
import type { Passage } from "../read/passage.js";
import { hasCue, isSpecific } from "../weigh/cues.js";
import type { Weighed } from "../weigh/weigh.js";
import { clausesOf, firstClause } from "./clauses.js";
import { asAdvice, tidy, withoutCauseFrame, withoutEnding } from "./tidy.js";

const LONGEST_TITLE = 120;
const ROLE_POINTS: Record<Role | "lead", number> = {
  lead: 1.5,
  lesson: 2,
  decision: 2,
  problem: 1.5,
  cause: 1.5,
  fix: 1,
  statement: 1,
  reason: -1,
  context: -1,
  cost: -2,
  aside: -2,
};
const UNFINISHED =
  /\b(?:the|a|an|of|to|for|with|and|or|by|is|are|has|have|that|following|follows|below|above|in|as|from|includes?|handles|because)$|\?$/i;
const LOOSE_REFERENCE = /\b(?:this|these|those|here|above|below|the same)\b|^\S+ (?:it|them)\b/i;
const REPAIRED = /^(?:Fixed|Addressed|Resolved) (?:an? |the )?([\w /-]+?)(?: in `|:)/;
const DATED = / (?:now|currently)(?= \w)/g;
const DIARY =
  /^(?:fix|address|resolve|diagnose|verify|confirm|validate|find|catch|discover|notice|investigate|analyze|complete|try|miss|forget|lose|break|spend|fail|hit|see|get|run)\b/i;

export interface Title {
  text: string;
  /** Above 0 it can stand alone. */
  quality: number;
  instructs: boolean;
}

interface Option extends Title {
  role: Role | "lead";
}

/** The best title that the author's own words give, or none when no clause would make sense alone. */
export function titleOf({ passage, core }: Weighed, itemSubject: string): Title | undefined {
  const headline =
    passage.lead || (passage.section === "decision" || passage.section === "problem" ? passage.topic : "");
  const options = [
    ...optionsOf(headline, "lead").map((option) => ({ ...option, quality: option.quality - (passage.lead ? 0 : 1) })),
    ...core.flatMap(({ text, role, listed }, index) =>
      optionsOf(text, role).map((option) => ({ ...option, quality: option.quality - (listed ? 1 : 0) - index / 4 })),
    ),
  ];
  const titles = [
    ...options.map((option) => withSubject(option, passage, itemSubject)),
    ...withRemedy(options),
    ...withReason(options),
  ];
  return titles.filter(({ quality }) => quality > 0).sort((a, b) => b.quality - a.quality)[0];
}

function optionsOf(sentence: string, role: Option["role"]): Option[] {
  const opensList = sentence.endsWith(":");
  return clausesOf(withoutCauseFrame(tidy(sentence))).flatMap(({ text: clause, later, cut }) => {
    const text = phrase(capitalize(replaceInProse(clause, DATED, "")), role);
    if (text === undefined || text.length > LONGEST_TITLE) return [];
    const instructs = isInstruction(firstClause(text));
    const penalty = (later ? 0.75 : 0) + (cut ? 0.25 : 0) + (opensList && !cut ? 1 : 0);
    return [{ text, role, instructs, quality: ROLE_POINTS[role] + merit(text, instructs) - penalty }];
  });
}

/** The clause as a statement or an instruction; nothing if it is neither. */
function phrase(clause: string, role: Option["role"]): string | undefined {
  if (pointsBack(clause) || UNFINISHED.test(maskCode(clause)) || !isBalanced(clause)) return undefined;
  const advice = asAdvice(clause);
  // What went wrong must never be turned into what to do.
  if (advice !== clause) return role === "problem" || role === "cause" || DIARY.test(advice) ? undefined : advice;
  const head = firstClause(clause);
  if (isTitleCase(clause) && role !== "decision") return undefined;
  if (isInstruction(head) || (isStatement(head) && !isReport(head))) return clause;
  if (role !== "decision" || head !== clause || /^(?:no|yes|not)\b/i.test(clause)) return undefined;
  return `Use ${uncapitalize(clause.replace(/ (?:selected|chosen)$/, ""))}`;
}

/** "Test Suite Hardening" is a label, though it could be read as an order. */
function isTitleCase(text: string): boolean {
  return !/ (?!(?:for|of|and|the|to|in|as|vs|with|on) )[a-z`]/.test(text);
}

function isBalanced(text: string): boolean {
  const rest = maskAsides(text).replace(/`X*`|\(X*\)|"X*"/g, "");
  return !/[`()"|]/.test(rest);
}

function merit(text: string, instructs: boolean): number {
  const terms = termCount(text);
  let points = Math.min(terms, 8) / 2 + Math.min(terms, 12) / 8 - 3.5;
  if (hasCue(text, "chore") && !hasCue(text, "cause") && !hasCue(text, "contrast")) points -= 1.5;
  if (/^\w+ \d+ /.test(text)) points -= 2;
  if (instructs || hasCue(text, "rule")) points += 1;
  if (hasCue(text, "failure") || hasCue(text, "contrast") || hasCue(text, "measurement")) points += 1;
  if (hasCue(text, "cause")) points += 0.5;
  if (isSpecific(text)) points += 0.5;
  if (hasCue(text, "paperwork")) points -= 2;
  if (hasCue(text, "praise") || hasCue(text, "forecast")) points -= 1;
  if (LOOSE_REFERENCE.test(maskCode(text))) points -= 1.5;
  if (/\b(?:will|now|currently|we|I|our)\b|→/.test(maskCode(text))) points -= 0.5;
  return points;
}

/** A piece of code counts as two terms, however long it is. */
function termCount(text: string): number {
  return new Set(tokenize(text.replace(/`[^`]*`/g, ""))).size + (text.split("`").length - 1);
}

/** "Problem; what to do", where both fit. */
function withRemedy(options: readonly Option[]): Title[] {
  const problems = options.filter(
    ({ role, instructs, quality }) => role !== "fix" && role !== "reason" && !instructs && quality > 1,
  );
  const fixes = options.filter(({ role, instructs }) => (role === "fix" || role === "lesson") && instructs);
  return problems.flatMap((problem) =>
    fixes
      .map((fix) => ({
        text: `${problem.text}; ${uncapitalize(fix.text)}`,
        instructs: true,
        quality: Math.max(problem.quality, fix.quality) + 1,
      }))
      .filter(({ text }) => text.length <= LONGEST_TITLE && text.split(";").length === 2),
  );
}

/** "Decision: its reason", where both fit. */
function withReason(options: readonly Option[]): Title[] {
  const decisions = options.filter(
    ({ role, text }) => role === "decision" && firstClause(text) === text && !hasCue(text, "cause"),
  );
  const reasons = options.filter(
    ({ role, instructs, text }) => role === "reason" && !instructs && firstClause(text) === text,
  );
  return decisions.flatMap((decision) =>
    reasons
      .map((reason) => ({
        ...decision,
        text: `${decision.text}: ${uncapitalize(reason.text)}`,
        quality: decision.quality + 1 + reason.quality / 4,
      }))
      .filter(({ text }) => text.length <= LONGEST_TITLE),
  );
}

/** Puts the headline, the heading or the item's name before a clause that does not say what it is about. */
function withSubject(title: Option, passage: Passage, itemSubject: string): Title {
  const named = isSpecific(title.text) || /\s[A-Z]/.test(title.text);
  const count = termCount(title.text);
  const repaired = REPAIRED.exec(maskAsides(passage.sentences[0]?.text ?? ""))?.[1] ?? "";
  if (count >= (named ? 7 : 9) && passage.form !== "measurement" && !repaired) return title;
  const own = new Set(tokenize(title.text));
  for (const subject of [repaired, passage.lead, passage.topic, itemSubject].map((name) => withoutEnding(tidy(name)))) {
    const terms = tokenize(subject);
    if (
      terms.length === 0 ||
      terms.length > 10 ||
      hasCue(subject, "paperwork") ||
      isStatement(subject) ||
      isReport(subject)
    )
      continue;
    const isSaid = terms.filter((term) => own.has(term)).length * 2 >= terms.length;
    if (isSaid && count > 5) return title;
    if (isSaid) continue;
    const text = `${subject}: ${uncapitalize(title.text)}`;
    if (text.length <= LONGEST_TITLE && !title.text.includes(": "))
      return { ...title, text, quality: title.quality + (count < 7 ? 0.75 : 0.25) };
  }
  return title;
}
