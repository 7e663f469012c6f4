import { tokenize } from "@mem/core/text";
import {
  capitalize,
  isClause,
  isInstruction,
  isReport,
  isStatement,
  pointsBack,
  splitAtVerb,
  uncapitalize,
} from "../english/grammar.js";
import { maskAsides, maskCode, replaceInProse } from "../english/mask.js";
import { asAdvice, asPresent, withoutFrame } from "../english/rephrase.js";
import type { Role } from "../read/labels.js";
import { hasCue, isSpecific, signCount } from "../weigh/cues.js";
import type { Weighed } from "../weigh/weigh.js";
import { clausesOf, firstClause, LONGEST_TITLE } from "./clauses.js";
import { tidy } from "./tidy.js";

const ROLE_POINTS: Record<Role | "lead", number> = {
  lesson: 2,
  decision: 2,
  lead: 1.5,
  problem: 1.5,
  cause: 1.5,
  fix: 1,
  statement: 1,
  reason: -0.5,
  context: -1,
  cost: -2,
  aside: -2,
};
const UNFINISHED =
  /\b(?:the|a|an|of|to|for|with|and|or|by|is|are|has|have|that|following|follows|below|above|in|as|from|includes?|included|handles|because)$|\?$/i;
const LOOSE_REFERENCE =
  /\b(?:this(?! (?:repo|project|codebase))|these|those|here|above|below|of them|would then|in the same|the (?:original |same |current )?(?:fix|change|issue|implementation|spec|plan)|^(?:spec|plan))\b/i;
const LOOSE_OBJECT = /^((?:\S+ ){1,4})(?:it|them)(?=$|[ ;,])/;
const FAULT =
  /^(?:no|missing|stale|duplicated?|hard-?coded|race|potential|possible|silent|(?:un|in)\w+(?:ed|ent|ect|ete|id|safe)) /i;
const DATED = / (?:now|currently|initially|also)(?= \w)/g;
const DIARY =
  /^(?:\w+ly )?(?:fix|address|resolve|diagnose|verify|confirm|validate|find|catch|discover|notice|investigate|analyze|complete|try|miss|forget|lose|break|spend|fail|hit|see|get|run|cause|take|do (?!not))\b/i;
const WORK_DONE =
  /\b(?:was|were|has been|have been|is) (?:not )?(?:modified|updated|added|created|noted|maintained|considered|documented|implemented|completed)\b/i;

export interface TitleOption {
  text: string;
  role: Role | "lead";
  /** The position of its sentence among those of the same role. */
  position: number;
  instructs: boolean;
  quality: number;
}

/** Every clause of a passage that could head it, rated. */
export function titleOptions({ passage, core }: Weighed): TitleOption[] {
  return [
    ...optionsOf(passage.lead, "lead", 0, isInstruction(passage.lead) ? 1 : 0),
    ...core.flatMap((sentence, index) => {
      const { text, role, listed } = sentence;
      const position = core.slice(0, index).filter((earlier) => earlier.role === role).length;
      // The title should come from the sentence that made the passage worth keeping.
      const points = Math.min(signCount(text), 2) / 2 - position / 4 - (listed && role !== "reason" ? 1 : 0);
      return optionsOf(
        withPronounsResolved(text, passage.sentences[passage.sentences.indexOf(sentence) - 1]?.text ?? ""),
        role,
        position,
        points,
      );
    }),
  ];
}

/** "The `cache` is shared. Never mutate it" gives "Never mutate `cache`". */
function withPronounsResolved(sentence: string, previous: string): string {
  const subject = /^(?:[\w-]+ ){0,2}(`[^`]+`)/.exec(previous)?.[1];
  const owner = /^The \w+$/.exec(splitAtVerb(previous)?.subject ?? "")?.[0];
  const owned = sentence.replace(/^Its /, owner ? `${owner}'s ` : "The ").replace(/^Their /, "The ");
  if (!subject || isReport(previous) || isInstruction(previous)) return owned;
  return owned
    .replace(/^It (?=is|does|has|must|can)/, () => `${subject} `)
    .replace(/^(Move|Add|Rename) (?=to |into )/, (verb) => `${verb}${subject} `)
    .replace(LOOSE_OBJECT, (_, before) => before + subject);
}

function optionsOf(sentence: string, role: TitleOption["role"], position: number, points: number): TitleOption[] {
  const opensList = sentence.endsWith(":");
  return clausesOf(asPresent(withoutFrame(tidy(sentence)))).flatMap(({ text: clause, later, cut }) => {
    const undated = replaceInProse(later ? capitalize(clause) : clause, DATED, "");
    const text = phrase(undated, role) ?? (later || cut ? undefined : completed(undated, role));
    if (text === undefined || text.length > LONGEST_TITLE) return [];
    const instructs = isInstruction(firstClause(text));
    const penalty = (later ? 0.75 : 0) + (cut ? 0.25 : 0) + (opensList && !cut ? 1.5 : 0);
    return [
      { text, role, position, instructs, quality: ROLE_POINTS[role] + points + merit(text, instructs) - penalty },
    ];
  });
}

/** The clause as a statement or an instruction; nothing if it is neither. */
function phrase(clause: string, role: TitleOption["role"]): string | undefined {
  if (!isWhole(clause)) return undefined;
  if (role === "lead" && isLabel(clause)) return undefined;
  const advice = asAdvice(clause);
  // What went wrong must never be turned into what to do.
  if (advice !== clause) return role === "problem" || role === "cause" || DIARY.test(advice) ? undefined : advice;
  const head = firstClause(clause);
  if (!isWhole(head)) return undefined;
  // In "`strict`: reject unknown keys", the code is what the clause is about.
  if (/^`[^`]+`$/.test(head) && clause.startsWith(`${head}: `))
    return phrase(capitalize(clause.slice(head.length + 2)), role) && !isReport(clause.slice(head.length + 2))
      ? clause
      : undefined;
  if (isInstruction(head)) return role === "problem" || role === "cause" ? undefined : clause;
  if (isStatement(head) && !isReport(head)) return clause;
  return role === "reason" && /^[A-Z][a-z]+s /.test(head) && head === clause ? clause : undefined;
}

/** A decision or a finding that is only named gets the verb that its label implies. */
function completed(name: string, role: TitleOption["role"]): string | undefined {
  if (!isWhole(name) || isClause(name) || firstClause(name) !== name) return undefined;
  if (role === "problem" && FAULT.test(name) && termCount(name) >= 5)
    return `Watch for ${uncapitalize(name.replace(/^No /, "missing "))}`;
  if (role !== "decision" || /^(?:no|yes|not|option)\b/i.test(name)) return undefined;
  return `Use ${uncapitalize(name.replace(/ (?:selected|chosen)$/, ""))}`;
}

function isWhole(clause: string): boolean {
  const isBalanced = !/[`()"|]/.test(maskAsides(clause).replace(/`X*`|\(X*\)|"X*"/g, ""));
  return isBalanced && !pointsBack(clause) && !UNFINISHED.test(maskCode(clause));
}

/** "Test Suite Hardening" and "Mock socket recursion" are labels, though they could be read as orders. */
function isLabel(text: string): boolean {
  if (/^(?:use|never|always|do not|don't|avoid|prefer|keep|move)\b/i.test(text)) return false;
  return text.split(" ").length < 5 || !/ (?!(?:for|of|and|the|to|in|as|vs|with|on) )[a-z`]/.test(text);
}

function merit(text: string, instructs: boolean): number {
  const terms = termCount(text);
  const prose = maskCode(text);
  let points = Math.min(terms, 8) / 2 + Math.min(terms, 12) / 8 - 3.5;
  if (instructs || hasCue(text, "rule")) points += 1;
  if (hasCue(text, "prohibition")) points += 1;
  if (hasCue(text, "failure") || hasCue(text, "contrast") || hasCue(text, "gain")) points += 1;
  if (hasCue(text, "cause")) points += 0.5;
  if (isSpecific(text)) points += 0.5;

  if (hasCue(text, "paperwork") || /#\d/.test(prose)) points -= 4;
  if (hasCue(text, "chore") && !hasCue(text, "cause") && !hasCue(text, "contrast")) points -= 1.5;
  if (WORK_DONE.test(prose) || /^\w+ \d+ /.test(prose)) points -= 2;
  if (hasCue(text, "praise") || hasCue(text, "forecast")) points -= 1;
  if (isLoose(text)) points -= 2.5;
  if (/\b(?:will|we|I|our)\b|→/.test(prose)) points -= 0.5;
  return points;
}

/** Whether it speaks of "this" or "the fix", which a later reader cannot see. */
export function isLoose(text: string): boolean {
  return LOOSE_REFERENCE.test(maskCode(text)) || LOOSE_OBJECT.test(maskCode(text));
}

/** A piece of code counts as two terms, however long it is. */
export function termCount(text: string): number {
  return new Set(tokenize(text.replace(/`[^`]*`/g, ""))).size + (text.split("`").length - 1);
}
