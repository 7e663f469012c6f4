import { capitalize, isInstruction, isReport, splitAtVerb } from "../english/grammar.js";
import { maskCode, replaceInProse } from "../english/mask.js";
import { asPresent, withCopula, withoutFrame } from "../english/rephrase.js";
import { hasRole, type Passage, type Sentence } from "../read/passage.js";
import { hasCue, isSpecific, signCount } from "../weigh/cues.js";
import type { Weighed } from "../weigh/weigh.js";
import { clausesOf, firstClause, LONGEST_TITLE } from "./clauses.js";
import { completed, type Part, phrase, termCount } from "./phrase.js";
import { tidy } from "./tidy.js";

const ROLE_POINTS: Record<Part, number> = {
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
const LOOSE_REFERENCE =
  /\b(?:this(?! (?:repo|project|codebase))|these|those|here|above|below|of them|would then|therefore|in the same|the (?:original |same |current )?(?:fix|change|issue|implementation|spec|plan)|^(?:spec|plan|implementation))\b/i;
const LOOSE_OBJECT = /^((?:\S+ ){1,4})(?:it|them)(?=$|[ ;,])/;
/** Cut from the end of its sentence, "the prompt shows a value" no longer says which prompt. */
const LEANS_BACK = / there\b|^The [a-z]+ (?:always |never |only )?[a-z]+s /;
const DATED = / (?:now|currently|initially|also)(?= \w)/g;
const WORK_DONE =
  /\b(?:was|were|has been|have been|is) (?:not )?(?:modified|updated|added|created|noted|maintained|considered|documented|implemented|completed)\b|` (?:added|updated|created|modified)\b(?!.* (?:to (?:prevent|avoid)|because|so) )/i;

export interface TitleOption {
  text: string;
  role: Part;
  /** The position of its sentence among those of the same role. */
  position: number;
  instructs: boolean;
  quality: number;
}

/** Every clause of a passage that could head it, rated. */
export function titleOptions({ passage, core }: Weighed): TitleOption[] {
  return [
    ...optionsOf(passage, passage.lead, "lead", 0, isInstruction(passage.lead) ? 1 : 0),
    ...core.flatMap((sentence, index) => {
      const { text, listed } = sentence;
      const role = isNoAdvice(sentence, passage) ? "problem" : sentence.role;
      const position = core.slice(0, index).filter((earlier) => earlier.role === role).length;
      // The title should come from the sentence that made the passage worth keeping.
      const points = Math.min(signCount(text), 2) / 2 - position / 4 - (listed && role !== "reason" ? 1 : 0);
      return optionsOf(
        passage,
        withPronounsResolved(text, passage.sentences[passage.sentences.indexOf(sentence) - 1]?.text ?? ""),
        role,
        position,
        points,
      );
    }),
  ];
}

/** A past action is advice only if it was a choice with a reason. It may have backfired, or been undone by a fix. */
function isNoAdvice({ role, text }: Sentence, passage: Passage): boolean {
  if (role !== "statement" || !isReport(tidy(text).replace(/^(?:we|I) /i, ""))) return false;
  const isChoice =
    passage.section === "decision" ||
    hasCue(text, "cause") ||
    hasCue(text, "contrast") ||
    hasCue(text, "rule") ||
    hasCue(text, "gain");
  return hasCue(text, "backfire") || hasRole(passage, "fix") || (!isChoice && !hasCue(text, "repair"));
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

function optionsOf(passage: Passage, sentence: string, role: Part, position: number, points: number): TitleOption[] {
  const opensList = sentence.endsWith(":");
  return clausesOf(withCopula(asPresent(withoutFrame(tidy(sentence))))).flatMap(({ text: clause, later, cut }) => {
    const undated = replaceInProse(later ? capitalize(clause) : clause, DATED, "");
    const text = phrase(undated, role) ?? (later || cut ? undefined : completed(undated, role, passage));
    if (text === undefined || text.length > LONGEST_TITLE) return [];
    const instructs = isInstruction(firstClause(text));
    const penalty = (later ? (LEANS_BACK.test(text) ? 3 : 0.75) : 0) + (cut ? 0.25 : 0) + (opensList && !cut ? 1.5 : 0);
    return [
      { text, role, position, instructs, quality: ROLE_POINTS[role] + points + merit(text, instructs) - penalty },
    ];
  });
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
  if (WORK_DONE.test(prose) || (instructs && /^\w+ \d+ /.test(prose))) points -= 2;
  if (hasCue(text, "praise") || hasCue(text, "forecast")) points -= 1;
  if (isLoose(text)) points -= 2.5;
  if (/\b(?:will|we|I|our)\b|→/.test(prose)) points -= 0.5;
  return points;
}

/** Whether it speaks of "this" or "the fix", which a later reader cannot see. */
export function isLoose(text: string): boolean {
  return LOOSE_REFERENCE.test(maskCode(text)) || LOOSE_OBJECT.test(maskCode(text));
}
