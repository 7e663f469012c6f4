import { tokenize } from "@mem/core/text";
import { LONGEST_TITLE } from "../../candidates/schemas.js";
import { isInstruction, isReport, isStatement, pointsBack } from "../english/grammar.js";
import { maskAsides, maskCode, replaceInProse } from "../english/mask.js";
import type { Role } from "../read/labels.js";
import { hasRole } from "../read/passage.js";
import { hasCue, isSpecific, signCount } from "../weigh/cues.js";
import { isOffered } from "../weigh/declared.js";
import type { Weighed } from "../weigh/pick.js";
import { isJoined } from "../weigh/reading.js";
import { shortenAtWord, tidy, withoutEnding } from "./tidy.js";

/** Below this chance, a passage that its author did not offer as a lesson is too often none. */
const SURE = 0.6;
/** What follows one of these only explains, so a sentence that is too long may end before it. */
const EXPLANATION =
  /,? (?:because|since|due to) |, (?:so|which|\w+ing) | so that | to (?:avoid|prevent|ensure) |; | (?:—|--) /;
const POINTS_ELSEWHERE =
  /\b(?:this(?! (?:repo|project|codebase))|these|those|above|below|both|such|the (?:same|other|rest|fix|change|issue|problem|implementation|spec|plan|story|feature))\b|^(?:\S+ ){1,4}(?:it|them)\b/i;
const NAMES_THE_WORK = /\b[A-Z]{1,4}-?\d{1,3}\b(?<!\b(?:S3|EC2|UTF-8|ES6))|#\d|\b(?:option|approach|plan) [A-Z\d]\b/;
const DATED = /\b(?:current(?:ly)?|now|existing|new|old|still|already|yet|will|today|initially|previous(?:ly)?)\b/i;
const NOT_PROSE = /: |[→|=]|->|\?$/;
/** Words for a tool's lasting limitation, as opposed to a fault of the code under repair. */
const LIMIT =
  /\b(?:no longer (?:exported|supported|available)|(?:does not|doesn't) support|(?:is|are) deprecated|by default)\b/;
const PAST = /\w (?:\w+ed|broke|hung|lost|threw)\b/;
const SECONDARY: Role[] = ["reason", "cost", "context"];
const TO_DO =
  /^(?:fix|extract|move|rename|replace|delete|remove|touch|extend|introduce|change|modify|investigate|wire|refactor)\b/i;

interface Option {
  text: string;
  role: Role;
  /** It is the headline, or the first sentence in its role. A later one is more often a detail or a caveat. */
  opens: boolean;
  /** Its author offers it as a lesson. */
  offered: boolean;
}

/** The author's own sentence, if one says the lesson and can be read alone. It may be cut, but is never reworded. */
export function titleOf(weighed: Weighed): string | undefined {
  if ((weighed.chance < SURE && !weighed.passage.declared) || weighed.passage.form === "measurement") return undefined;
  const titles = optionsOf(weighed)
    .filter((option) => staysTrue(option, weighed))
    // Without its reason, a report of what was done is only a line of a changelog.
    .map(({ text }) => (text.length > LONGEST_TITLE && !isReport(text) ? withoutExplanation(text) : text))
    .filter((text) => standsAlone(text, weighed));
  return titles.find((text) => hasCue(text, "prohibition")) ?? titles[0];
}

/** The most telling sentence, to show a passage by until someone words it. */
export function excerptOf(weighed: Weighed): string {
  const merit = ({ text, role, opens }: Option): number =>
    Math.min(text.split(" ").length / 3, 2) +
    Number(signCount(text) > 0) +
    Number(opens) -
    2 * Number(pointsBack(text) || SECONDARY.includes(role) || role === "fix");
  const [best] = optionsOf(weighed).sort((a, b) => merit(b) - merit(a));
  return shortenAtWord(best?.text ?? tidy(weighed.text), LONGEST_TITLE);
}

function optionsOf({ passage, core }: Weighed): Option[] {
  const { lead, sentences } = passage;
  const own = core
    .filter(({ text, listed }) => !listed && !text.endsWith(":"))
    .map((sentence) => ({ ...sentence, opens: sentence === sentences.find(({ role }) => role === sentence.role) }));
  return [{ text: lead, role: "statement" as const, opens: true }, ...own]
    .map((option) => ({ ...option, text: withoutEnding(tidy(option.text)), offered: isOffered(option.text, passage) }))
    .filter(({ text }) => text !== "");
}

function withoutExplanation(sentence: string): string {
  const text = replaceInProse(sentence, / \((?!not|only|except|unless)[^()]*\)/g, "");
  if (text.length <= LONGEST_TITLE) return text;
  const end = maskAsides(text).search(EXPLANATION);
  return end < 0 || /\b(?:but|unless|except|only)\b/.test(text.slice(end)) ? text : text.slice(0, end);
}

function standsAlone(text: string, { passage }: Weighed): boolean {
  const prose = maskCode(text);
  const [claim = ""] = prose.split(EXPLANATION);
  if (text.length > LONGEST_TITLE || pointsBack(text) || POINTS_ELSEWHERE.test(claim)) return false;
  if (NAMES_THE_WORK.test(prose) || NOT_PROSE.test(prose) || hasCue(text, "paperwork")) return false;
  const terms = new Set(tokenize(text)).size;
  const hasName = isSpecific(text) || /\s[A-Z]\w/.test(text);
  return passage.declared ? terms >= 3 : terms >= (hasName ? 5 : /^The /.test(text) ? 9 : 7);
}

/** Whether a sentence outlasts the work. Steps and faults do not; rules, reasoned choices and what happened do. */
function staysTrue({ text, role, opens, offered }: Option, { passage, core }: Weighed): boolean {
  const { section } = passage;
  const [claim = ""] = maskCode(text).split(EXPLANATION);
  if (SECONDARY.includes(role) || DATED.test(claim)) return false;
  if (hasCue(text, "proposal")) return opens && (isInstruction(text) || offered);
  if (hasCue(claim, "hedge") || hasCue(claim, "praise") || section === "future" || section === "routine") return false;
  const isReasoned = hasCue(text, "cause") || hasCue(text, "contrast");
  const isChoice = (section === "decision" && role === "statement") || role === "decision";
  const isSettled =
    isChoice &&
    opens &&
    (isReasoned || hasCue(text, "rule") || (role === "decision" && isJoined(passage) && isInstruction(text)));
  if (isReport(text)) return opens && isReasoned && !hasCue(text, "chore") && (isChoice || offered || role === "fix");
  if (isInstruction(text)) {
    if (hasCue(text, "prohibition"))
      return offered || (!TO_DO.test(text.replace(/^\w+ not /i, "")) && (isReasoned || isChoice || role === "fix"));
    return offered || (isSettled && !hasCue(text, "chore") && !TO_DO.test(text));
  }
  if (isSettled && !hasCue(claim, "lack") && claim.split(" ").length > 4) return true;
  if (!isStatement(text)) return false;
  const isHistory = opens && hasCue(text, "blame") && PAST.test(claim) && !/\b(?:is|are)\b/.test(claim);
  const isGeneral = (isHistory || /^[A-Z]\w+ing /.test(text)) && hasCue(text, "failure");
  if (isGeneral || hasCue(text, "gain") || hasCue(text, "target") || (opens && LIMIT.test(claim))) return true;
  const isRule = /\b(?:must|never|always)\b/i.test(claim);
  // If the passage also holds a fix or a prohibition, that makes a better title than this sentence.
  const isOutweighed = hasRole(passage, "fix") || core.some((other) => hasCue(other.text, "prohibition"));
  if (offered)
    return isRule || (opens && !isOutweighed && role !== "problem" && !/\bcause\b/i.test(passage.sectionName));
  return isRule && (isChoice || section === "rule" || section === "lesson");
}
