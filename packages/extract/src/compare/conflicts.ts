import { isInstruction } from "../insights/english/grammar.js";
import { hasCue } from "../insights/weigh/cues.js";
import { picksAnother } from "./choices.js";
import type { Claim } from "./claims.js";
import type { Profile } from "./profile.js";
import { clashes, isSameAmount } from "./quantities.js";
import {
  coverage,
  hasContrast,
  haveOneSubject,
  haveOtherLabels,
  haveOtherScopes,
  type LessonClaim,
  likeness,
  termsOf,
  total,
} from "./subjects.js";
import { OPENING_CHOICES, QUESTION_OF } from "./vocabulary.js";

/** Why two lessons cannot both be followed, if they cannot. */
export function findConflict(existing: Profile, candidate: Profile, isVouched: boolean): string | undefined {
  // When the titles are the same, any disagreement is in the descriptions, so compare those.
  const haveOneTitle = existing.canonical.title === candidate.canonical.title;
  const claimsOf = ({ claims, details }: Profile): Claim[] => (haveOneTitle ? details.slice(0, 1) : claims);
  for (const ours of claimsOf(existing)) {
    for (const theirs of claimsOf(candidate)) {
      const reason = compareClaims({ claim: ours, lesson: existing }, { claim: theirs, lesson: candidate }, isVouched);
      if (reason) return reason;
    }
  }
  if (!isVouched) return undefined;
  if (blames(candidate, existing)) return "The candidate's description is against what the existing memory recommends.";
  return blames(existing, candidate)
    ? "The existing memory's description is against what the candidate recommends."
    : undefined;
}

/** A title says what to do, and its description often says what that replaces: "Raw SQL is banned". */
function blames(critic: Profile, { claims: [advice], type }: Profile): boolean {
  if (!advice || !isEndorsed(advice) || type === "redflag") return false;
  const advised = termsOf(advice);
  return critic.details.some((claim) => {
    const faulted = claim.favours ? claim.rejected : claim.subject;
    const isOwn = faulted.every((term) => critic.titleTerms.has(term));
    return (
      faulted.length > Number(!claim.favours && claim.kind === "rule") &&
      !isOwn &&
      faulted.every((term) => advised.includes(term))
    );
  });
}

function compareClaims(a: LessonClaim, b: LessonClaim, isVouched: boolean): string | undefined {
  if (isEndorsed(a.claim) && isEndorsed(b.claim) && picksAnother(a, b, isVouched))
    return "They choose different things for one job.";
  if (haveOtherLabels(a.claim, b.claim)) return undefined;
  if (turnsDown(a, b, isVouched)) return "The candidate chooses what the existing memory turns down.";
  if (turnsDown(b, a, isVouched)) return "The candidate turns down what the existing memory chooses.";
  if (a.claim.order && b.claim.order) {
    return reversesOrder(a.claim, b.claim) ? "They ask for the same steps in opposite orders." : undefined;
  }
  const rivals = rivalAnswers(a.claim, b.claim);
  if (rivals) {
    const bothChosen = isEndorsed(a.claim) && isEndorsed(b.claim) && !namesKinds(a.claim, b.claim, rivals);
    return bothChosen && haveOneSubject(a, b, isVouched, rivals)
      ? "They make opposite choices on the same subject."
      : undefined;
  }
  if (opposes(a, b, isVouched)) return "The candidate recommends what the existing memory warns against.";
  if (opposes(b, a, isVouched)) return "The candidate warns against what the existing memory recommends.";
  return clashingAmounts(a, b, isVouched);
}

function isEndorsed({ favours, kind }: Claim): boolean {
  return favours && kind !== "warning";
}

/** Whether one claim rejects what the other recommends: "use A, not B" against "use B". */
function turnsDown(a: LessonClaim, b: LessonClaim, isVouched: boolean): boolean {
  const { rejected, subject } = a.claim;
  if (rejected.length === 0 || !a.claim.favours || !isEndorsed(b.claim)) return false;
  const distinct = rejected.filter((term) => !termsOf(a.claim).includes(term));
  const chosen = termsOf(b.claim);
  const taken = distinct.filter((term) => chosen.includes(term) && !b.claim.rejected.includes(term));
  if (total(taken) < 0.5 * total(distinct) || taken.length === 0) return false;
  const preferred = termsOf(a.claim).filter((term) => !chosen.includes(term));
  if (a.claim.omits) return b.claim.kind === "rule" && preferred.length === 0;
  if (b.claim.rejected.some((term) => preferred.includes(term))) return !haveOtherScopes(a, b, taken);
  if (!subject.some((term) => preferred.includes(term)) && taken.length < distinct.length) return false;
  if (preferred.length === 0 || haveOtherScopes(a, b, taken)) return false;
  const context = chosen.filter((term) => !distinct.includes(term));
  return isVouched || context.length === 0 || coverage(context, a.lesson) >= 0.3;
}

/** "Avoid X" or "X causes bugs" against "always X" or "X works well". */
function opposes(against: LessonClaim, pro: LessonClaim, isVouched: boolean): boolean {
  if (isEndorsed(against.claim) || !isEndorsed(pro.claim)) return false;
  if (against.claim.order || hasContrast(against, pro) || haveOtherScopes(against, pro)) return false;
  if (against.claim.quantities.some((ours) => !pro.claim.quantities.some((theirs) => isSameAmount(ours, theirs)))) {
    return false;
  }
  const endorsed = termsOf(pro.claim);
  if (against.claim.kind === "warning") {
    // With no verb to go by, the red flag must open with the very thing that the other lesson praises.
    const opening = against.claim.subject.slice(0, 2);
    const isPraised = pro.claim.kind === "verdict" && opening.every((term) => endorsed.includes(term));
    const practice = termsOf(against.claim).slice(0, endorsed.length);
    const isAdvised =
      against.claim.namesPractice && endorsed.length > 1 && endorsed.every((term) => practice.includes(term));
    const namesOnlyIt = opening.length > 1 && termsOf(against.claim).every((term) => pro.claim.subject.includes(term));
    // It also conflicts if it faults the very practice that the other lesson advises, and that lesson adds no remedy.
    const isSamePractice = pro.claim.namesPractice
      ? against.claim.subject.slice(0, 3).includes(pro.claim.opener ?? "")
      : opening.every((term) => endorsed.includes(term)) && coverage(endorsed, against.lesson) >= 0.8;
    return (
      isAdvised ||
      (isVouched && isSamePractice && namesFault(against.lesson.title)) ||
      (isPraised && (namesOnlyIt || coverage(endorsed, against.lesson) >= 0.7))
    );
  }
  const warned = termsOf(against.claim);
  if (!against.claim.subject.some((term) => endorsed.includes(term))) return false;
  if (warned.some((term) => pro.claim.rejected.includes(term) && !endorsed.includes(term))) return false;
  if (isAlsoAgainst(pro.lesson, warned)) return false;
  const areVerdicts = against.claim.kind === "verdict" && (pro.claim.kind === "verdict" || pro.claim.namesPractice);
  const isWarnedCovered = coverage(warned, pro.lesson) >= (isVouched ? (areVerdicts ? 0.5 : 0.6) : 0.75);
  const isAdvice = against.claim.kind === "rule" || pro.claim.kind !== "statement";
  const needed = isVouched ? (isAdvice ? 0.3 : 0.6) : isAdvice ? 0.6 : 0.9;
  const isAside = !isVouched && pro.claim.kind === "statement" && coverage(endorsed, against.lesson) < 0.55;
  return isWarnedCovered && !isAside && coverage(pro.claim.subject, against.lesson) >= needed;
}

/** A red flag's title may also be advice, which agrees with the same advice under another type. */
function namesFault(title: string): boolean {
  return !isInstruction(title) && hasCue(title, "failure");
}

function isAlsoAgainst({ claims }: Profile, warned: readonly string[]): boolean {
  return claims.some((claim) => !claim.favours && warned.every((term) => termsOf(claim).includes(term)));
}

function reversesOrder(a: Claim, b: Claim): boolean {
  if (!a.order || !b.order || a.kind === "warning" || b.kind === "warning" || (!a.favours && !b.favours)) return false;
  const { first, second } = a.order;
  const kept = Math.min(likeness(first, b.order.first), likeness(second, b.order.second));
  const swapped = Math.min(likeness(first, b.order.second), likeness(second, b.order.first));
  return a.favours === b.favours ? swapped > 0.6 && swapped > kept : kept > 0.6 && kept > swapped;
}

/** Such as "lazily" in one claim and "eagerly" in the other. */
function rivalAnswers(a: Claim, b: Claim): string[] | undefined {
  const [ours, theirs] = [termsOf(a), termsOf(b)];
  for (const term of ours) {
    const question = QUESTION_OF.get(term);
    if (question === undefined || theirs.includes(term)) continue;
    const rival = theirs.find((other) => QUESTION_OF.get(other) === question && !ours.includes(other));
    if (rival) return [term, rival];
  }
  return undefined;
}

/** "Cache static assets" and "cache dynamic assets" are about two kinds of thing; neither chooses between them. */
function namesKinds(a: Claim, b: Claim, [ours = "", theirs = ""]: readonly string[]): boolean {
  const namesKind = ({ opener, subject, phrases, kind }: Claim, term: string): boolean =>
    opener === term
      ? kind !== "verdict" && !OPENING_CHOICES.has(term)
      : subject.indexOf(term) > 0 && phrases.some(([modifier]) => modifier === term);
  return namesKind(a, ours) && namesKind(b, theirs);
}

function clashingAmounts(a: LessonClaim, b: LessonClaim, isVouched: boolean): string | undefined {
  if (!isEndorsed(a.claim) || !isEndorsed(b.claim)) return undefined;
  const unmatched = ({ quantities }: Claim, other: Claim): Claim["quantities"] =>
    quantities.filter((ours) => !other.quantities.some((theirs) => isSameAmount(ours, theirs)));
  for (const ours of unmatched(a.claim, b.claim)) {
    const theirs = unmatched(b.claim, a.claim).find((other) => clashes(ours, other));
    if (!theirs) continue;
    // Without a unit, only its size suggests that two numbers measure the same thing.
    const areComparable = ours.unit !== "" || ours.written.length === theirs.written.length;
    if (
      areComparable
        ? haveOneSubject(a, b, isVouched && ours.unit !== "", [])
        : likeness(termsOf(a.claim), termsOf(b.claim)) > 0.99
    ) {
      return `They set different amounts for the same thing: ${ours.written} and ${theirs.written}.`;
    }
  }
  return undefined;
}
