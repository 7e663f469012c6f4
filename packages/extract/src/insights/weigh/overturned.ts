import { codeSpans } from "../english/mask.js";
import { hasRole } from "../read/passage.js";
import { hasCue } from "./cues.js";
import { likeness, type Reading } from "./reading.js";

const STAGES = ["planned", "unknown", "happened"];
const REPLACED = /\b(?:instead of|rather than|in place of|replaced) (?:[\w-]+ ){0,3}`([^`]+)`/gi;
const OLD_STATE_HEADING =
  /^(?:current|existing|old|previous) (?:\w+ )?(?:state|behaviou?r|implementation|flow|code)\b/i;
const OLD_STATE = /^(?:(?:the )?current|today|at present|right now)\b|^[^,;]*\bcurrently\b/i;
const REVERSAL =
  /\b(?:(?:real|actual|true) (?:root )?(?:cause|problem|culprit|reason)|red herring|ruled out|misdiagnos\w+|(?:was|is)(?: not|n't) (?:the|to) (?:root )?(?:cause|problem|culprit|issue|blame)|turn(?:s|ed) out (?:not to|to be (?:wrong|false|unrelated))|(?:did|does)(?: not|n't) (?:help|fix|solve)|made no difference|(?:diagnosis|theory|hypothesis|guess|assumption) was (?:wrong|incorrect))\b/i;
const NEW_CAUSE = /\b(?:real|actual|true) (?:root )?(?:cause|culprit)\b/i;
const OPENING = /^(?:description|problem|issue|bug|story|context|background|summary|overview|initial)\b/i;
const CAUSE = /\b(?:root causes?|caused by|the cause)\b/i;
const MOST_REVERSALS = 50;
const SAME_MATTER = 0.1;
const SAME_CAUSE = 0.2;

/** Drops what was no longer true when the work ended: the state that it set out to change, and wrong guesses and plans. */
export function withoutOverturned(readings: readonly Reading[]): Reading[] {
  const stage = ({ passage }: Reading): number => STAGES.indexOf(passage.source.stage);
  const inOrder = readings.toSorted((a, b) => stage(a) - stage(b));
  const places = new Map(inOrder.map((reading, at) => [reading, at]));
  const isLater = (later: Reading, earlier: Reading): boolean => (places.get(later) ?? 0) > (places.get(earlier) ?? 0);
  const reversals = inOrder.filter(({ text }) => REVERSAL.test(text)).slice(-MOST_REVERSALS);
  const finding = inOrder.findLast((reading) => statesCause(reading) && !isGuess(reading));
  const replaced = new Set(
    readings.filter(happened).flatMap(({ text }) => [...text.matchAll(REPLACED)].map(([, name]) => name)),
  );
  const hasCurrentFile = readings.some(({ passage }) => !passage.source.superseded);

  const isDisproved = (reading: Reading): boolean =>
    (finding !== undefined && isLater(finding, reading) && isRivalOf(finding, reading)) ||
    (!REVERSAL.test(reading.text) && reversals.some((later) => isLater(later, reading) && reverses(later, reading)));
  return readings.filter((reading) => {
    if (reading.passage.source.superseded && hasCurrentFile) return false;
    if (isOldState(reading) || (isDiagnosis(reading) && isDisproved(reading))) return false;
    return happened(reading) || !chosenIn(reading).some((name) => replaced.has(name));
  });
}

function happened({ passage }: Reading): boolean {
  return passage.source.stage === "happened" || passage.section === "problem";
}

function isOldState({ passage, core }: Reading): boolean {
  if (passage.source.stage === "happened" || hasRole(passage, "fix", "decision")) return false;
  const names = [passage.lead, ...passage.headings];
  return names.some((name) => OLD_STATE_HEADING.test(name)) || OLD_STATE.test(core[0]?.text ?? "");
}

function statesCause({ passage, text }: Reading): boolean {
  return hasRole(passage, "cause") || CAUSE.test(`${passage.headings.at(-1)} ${text}`);
}

function isDiagnosis(reading: Reading): boolean {
  const { passage, text } = reading;
  if (passage.section === "decision" || passage.section === "risk") return false;
  return statesCause(reading) || (hasCue(text, "cause") && hasCue(text, "failure"));
}

function reverses({ terms, text }: Reading, earlier: Reading): boolean {
  if (isGuess(earlier) || likeness(earlier.terms, terms) > SAME_MATTER) return true;
  return statesCause(earlier) && NEW_CAUSE.test(text);
}

/** Whether a later passage names a different cause, which shows that the report's first one was only a guess. */
function isRivalOf(finding: Reading, earlier: Reading): boolean {
  const { source, headings } = earlier.passage;
  const isOpening = source === finding.passage.source && OPENING.test(headings.at(-1) ?? "");
  const namesAnother = hasCue(earlier.text, "blame") && likeness(earlier.terms, finding.terms) < SAME_CAUSE;
  return isGuess(earlier) || (isOpening && namesAnother);
}

function isGuess({ passage: { headings }, text }: Reading): boolean {
  return hasCue(`${headings.at(-1)}. ${text}`, "hedge") || /^expected\b/i.test(headings.at(-1) ?? "");
}

/** The code that a plan or a decision picks, as opposed to what it turns down. */
function chosenIn({ passage, core }: Reading): string[] {
  const [claim = ""] = (core[0]?.text ?? "").split(/\b(?:instead of|rather than|not|never|from|because|since)\b/i);
  const proposes = passage.source.stage === "planned" || passage.section === "decision";
  return proposes && !hasCue(claim, "failure") ? codeSpans(claim) : [];
}
