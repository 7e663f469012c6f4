import { tokenize } from "@mem/core/text";
import {
  capitalize,
  isClause,
  isInstruction,
  isReport,
  isStatement,
  pointsBack,
  uncapitalize,
} from "../english/grammar.js";
import { codeSpans, maskAsides, maskCode } from "../english/mask.js";
import { asAdvice } from "../english/rephrase.js";
import type { Role } from "../read/labels.js";
import type { Passage } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import { firstClause } from "./clauses.js";

/** Where in a passage a clause comes from. */
export type Part = Role | "lead";

const UNFINISHED =
  /\b(?:the|a|an|of|to|for|with|and|or|by|is|are|has|have|that|following|follows|below|above|in|as|from|includes?|included|handles|because)$|\?$/i;
const FAULT =
  /^(?:no|missing|stale|duplicated?|hard-?coded|race|potential|possible|silent|(?:un|in)\w+(?:ed|ent|ect|ete|id|safe)) /i;
const FAULT_NOUN =
  /\b(?:collision|race|race condition|leak|mismatch|drift|regression|crash|overflow|bypass) (?:in|on|between|during) /;
const NOUN_CHAIN = /^(?:[\w-]+ ){1,2}\w+(?:[ts]ion|ment|ity) (?:with|of|in|from|between) /;
const DIARY =
  /^(?:\w+ly )?(?:fix|address|resolve|diagnose|verify|confirm|validate|find|catch|discover|notice|investigate|analyze|complete|try|assume|expect|miss|forget|lose|break|spend|fail|hit|see|get|run|cause|take|do (?!not))\b/i;

/** The clause as a statement or an instruction; nothing if it is neither. */
export function phrase(clause: string, role: Part): string | undefined {
  if (!isWhole(clause)) return undefined;
  if (role === "lead" && isLabel(clause)) return undefined;
  const advice = asAdvice(clause);
  // What went wrong must never be turned into what to do.
  const isFault = role === "problem" || role === "cause";
  if (advice !== clause && isFault) return hasCue(clause, "backfire") ? `Mistake: ${uncapitalize(clause)}` : undefined;
  if (advice !== clause) return DIARY.test(advice) ? undefined : advice;
  const head = firstClause(clause);
  if (!isWhole(head)) return undefined;
  // In "`strict`: reject unknown keys", the code is what the clause is about.
  if (/^`[^`]+`$/.test(head) && clause.startsWith(`${head}: `))
    return phrase(capitalize(clause.slice(head.length + 2)), role) && !isReport(clause.slice(head.length + 2))
      ? clause
      : undefined;
  if (isInstruction(head)) return isFault ? undefined : clause;
  if (isStatement(head) && !isReport(head)) return clause;
  return role === "reason" && /^[A-Z][a-z]+s /.test(head) && head === clause ? clause : undefined;
}

/** A decision or a finding that is only named gets the verb that its label implies. */
export function completed(name: string, role: Part, { section, source: { commonWords } }: Passage): string | undefined {
  const head = firstClause(name);
  // "Dual storage: cookies for guests" names a choice and spells it out.
  const isSpeltOut = role === "decision" && !isClause(head) && !isClause(name.slice(head.length + 2).trim());
  if (!isWhole(name) || isClause(name) || (head !== name && !isSpeltOut)) return undefined;
  if (role === "problem" && (FAULT.test(name) || FAULT_NOUN.test(name)) && termCount(name) >= 5)
    return `Watch for ${uncapitalize(name.replace(/^No /, "missing "), commonWords)}`;
  if (role === "statement" && section === "future" && termCount(name) >= 5)
    return `Consider ${uncapitalize(name, commonWords)}`;
  if (role !== "decision" || /^(?:no|yes|not|option)\b/i.test(name)) return undefined;
  return `Use ${uncapitalize(name.replace(/ (?:selected|chosen)$/, ""), commonWords)}`;
}

function isWhole(clause: string): boolean {
  const isBalanced = !/[`()"|]/.test(maskAsides(clause).replace(/`X*`|\(X*\)|"X*"/g, ""));
  return isBalanced && !pointsBack(clause) && !UNFINISHED.test(maskCode(clause));
}

/** "Test Suite Hardening" and "Mock socket recursion" are labels, though they could be read as orders. */
function isLabel(text: string): boolean {
  if (/^(?:use|never|always|do not|don't|avoid|prefer|keep|move)\b/i.test(text)) return false;
  return (
    (!isStatement(text) && NOUN_CHAIN.test(text)) ||
    text.split(" ").length < (isStatement(text) ? 4 : 5) ||
    !/ (?!(?:for|of|and|the|to|in|as|vs|with|on) )[a-z`]/.test(text)
  );
}

/** A piece of code counts as two terms, however long it is. */
export function termCount(text: string): number {
  return (
    new Set(tokenize(text.replace(/`[^`]*`/g, ""))).size + 2 * codeSpans(text).filter((code) => /\w/.test(code)).length
  );
}
