// Whether two claims are about the same thing.
import type { Claim } from "./claims.js";
import type { Profile } from "./profile.js";
import { weightOf } from "./words.js";

/** One claim, with the lesson that makes it. */
export interface LessonClaim {
  claim: Claim;
  lesson: Profile;
}

export function haveOneSubject(
  a: LessonClaim,
  b: LessonClaim,
  isVouched: boolean,
  apartFrom: readonly string[],
): boolean {
  if (hasContrast(a, b, apartFrom) || haveOtherScopes(a, b, apartFrom)) return false;
  const [ours = [], theirs = []] = [a, b].map(({ claim }) => termsOf(claim).filter((t) => !apartFrom.includes(t)));
  if (ours.length === 0 || theirs.length === 0) return ours.length === theirs.length;
  const covered = [coverage(ours, b.lesson), coverage(theirs, a.lesson)];
  const [least, most] = [Math.min(...covered), Math.max(...covered)];
  if (isVouched) return most >= 0.6 && least >= 0.35;
  return (most === 1 && least >= 0.8) || addsVerb(a.claim, b.claim) || addsVerb(b.claim, a.claim);
}

/** Whether two subjects differ only by a trailing verb, as "API listens on" and "API moved to" do. */
function addsVerb(longer: Claim, shorter: Claim): boolean {
  const isOneLonger =
    longer.subject.length === shorter.subject.length + 1 && String(longer.scope) === String(shorter.scope);
  return (
    isOneLonger && longer.quantities.length > 0 && shorter.subject.every((term, at) => longer.subject[at] === term)
  );
}

/** "Access tokens" and "refresh tokens": one noun, told apart by words that the other lesson never uses. */
export function hasContrast(a: LessonClaim, b: LessonClaim, apartFrom: readonly string[] = []): boolean {
  const isOwn = (term: string, other: LessonClaim): boolean =>
    !other.lesson.terms.has(term) && !apartFrom.includes(term);
  return a.claim.phrases.some(
    ([ours, noun]) => isOwn(ours, b) && b.claim.phrases.some(([theirs, other]) => other === noun && isOwn(theirs, a)),
  );
}

/** Whether each claim names a scope, such as "in CI", that the other lesson hardly mentions. */
export function haveOtherScopes(a: LessonClaim, b: LessonClaim, apartFrom: readonly string[] = []): boolean {
  const isElsewhere = ({ claim }: LessonClaim, { lesson }: LessonClaim): boolean => {
    const scope = claim.scope.filter((term) => !apartFrom.includes(term));
    return scope.length > 0 && coverage(scope, lesson) < 0.3;
  };
  return isElsewhere(a, b) && isElsewhere(b, a);
}

export function haveOtherLabels(a: Claim, b: Claim): boolean {
  const lacks = (ours: Claim, theirs: Claim): boolean => ours.labels.some((label) => !theirs.labels.includes(label));
  return lacks(a, b) && lacks(b, a);
}

export function termsOf({ subject, scope }: Claim): string[] {
  return [...subject, ...scope];
}

/** The share of these terms that a lesson uses. Its title counts for more than the rest. */
export function coverage(terms: readonly string[], lesson: Profile): number {
  let found = 0;
  for (const term of terms)
    found += weightOf(term) * (lesson.titleTerms.has(term) ? 1 : lesson.terms.has(term) ? 0.75 : 0);
  return found / (total(terms) || 1);
}

export function likeness(a: readonly string[], b: readonly string[]): number {
  return total(a.filter((term) => b.includes(term))) / Math.sqrt(total(a) * total(b));
}

export function total(terms: readonly string[]): number {
  return terms.reduce((sum, term) => sum + weightOf(term), 0);
}
