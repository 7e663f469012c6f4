import { FIELD_OF } from "./fields.js";
import { type Means, PLACING_VERBS } from "./means.js";
import { hasContrast, type LessonClaim, likeness, termsOf } from "./subjects.js";

/**
 * Whether two lessons recommend different tools for one job: "use Jest for unit tests" and "write unit tests with
 * Vitest".
 */
export function picksAnother(a: LessonClaim, b: LessonClaim, isVouched: boolean): boolean {
  const [ours, theirs] = [a.claim.means, b.claim.means];
  if (!ours || !theirs) return false;
  // If one lesson's title names the other's choice, the two choices go together and do not compete.
  const mentions = ({ lesson }: LessonClaim, { terms }: Means): boolean =>
    terms.every((term) => lesson.titleTerms.has(term));
  if (mentions(a, theirs) || mentions(b, ours)) return false;
  const picked = [...ours.terms, ...theirs.terms];
  const [job = [], other = []] = [a, b].map(({ claim }) =>
    termsOf(claim).filter((term) => !picked.includes(term) && !PLACING_VERBS.test(term)),
  );
  if (job.length === 0 || other.length === 0 || hasContrast(a, b, picked)) return false;
  if (!ours.isName || !theirs.isName)
    return (isVouched || ours.isName || theirs.isName) && job.length > 1 && likeness(job, other) > 0.9;
  const [field, otherField] = [ours, theirs].map(({ terms }) => FIELD_OF.get(terms[0] ?? ""));
  const areUnlike = field !== undefined && otherField !== undefined && field !== otherField;
  return likeness(job, other) >= (areUnlike ? 0.95 : isVouched ? 0.55 : 0.7);
}
