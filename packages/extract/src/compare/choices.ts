import { FIELD_OF } from "./fields.js";
import { hasContrast, type LessonClaim, likeness, termsOf } from "./subjects.js";
import { SCOPE_WORDS, wordSet } from "./vocabulary.js";
import type { Word } from "./words.js";

/** What a clause picks to do its job with: Jest in "use Jest for unit tests". */
export interface Means {
  terms: string[];
  /** Whether it is written as a name, unlike "fixtures" or "a helper". */
  isName: boolean;
}

const PICKS = wordSet("use uses prefer choose chose adopt adopted pick with using via through as");
/** After these, a place is the choice and not the scope: "store sessions in Redis", unlike "run the tests in CI". */
const PLACES =
  /^(?:(?:store|keep|live|save|host|put|come|go|write|name|switch|move|standardi[sz]e)(?:s|d|e[sd])?|kept|written|(?:deploy|publish)\w*)$/;

export function meansOf(words: readonly Word[]): Means | undefined {
  const isPlaced = words.some(({ text }) => PLACES.test(text));
  const isNamed = (word?: Word): boolean => /[A-Z]|[a-z]\d|_/.test(word?.written ?? "");
  const start = words.findIndex(
    ({ text }, at) =>
      PICKS.has(text) ||
      (isPlaced && /^(?:in|on|to|from)$/.test(text)) ||
      (/^(?:is|are)$/.test(text) && isNamed(words[at + 1])),
  );
  const rest = words.slice(start + 1);
  const end = rest.findIndex(
    ({ text }, at) => at > 0 && (SCOPE_WORDS.has(text) || /^(?:to|as|when|if|and|,)$/.test(text)),
  );
  const phrase = end < 0 ? rest : rest.slice(0, end);
  const terms = phrase.flatMap((word) => word.terms);
  if (start < 0 || terms.length === 0 || phrase.length > 4) return undefined;
  const isBareWord = phrase.length === 1 && !/[^s]s$|ing$/.test(phrase[0]?.text ?? "");
  return { terms, isName: isBareWord || isNamed(phrase.at(-1)) };
}

/** "Use Jest for unit tests" against "write unit tests with Vitest". Both claims are endorsed. */
export function picksAnother(a: LessonClaim, b: LessonClaim, isVouched: boolean): boolean {
  const [ours, theirs] = [a.claim.means, b.claim.means];
  if (!ours || !theirs) return false;
  // One may only be a detail of the other, or go together with it.
  const mentions = ({ lesson }: LessonClaim, { terms }: Means): boolean =>
    terms.every((term) => lesson.titleTerms.has(term));
  if (mentions(a, theirs) || mentions(b, ours)) return false;
  const picked = [...ours.terms, ...theirs.terms];
  const [job = [], other = []] = [a, b].map(({ claim }) =>
    termsOf(claim).filter((term) => !picked.includes(term) && !PLACES.test(term)),
  );
  if (job.length === 0 || other.length === 0 || hasContrast(a, b, picked)) return false;
  if (!ours.isName || !theirs.isName)
    return (isVouched || ours.isName || theirs.isName) && job.length > 1 && likeness(job, other) > 0.9;
  const [field, otherField] = [ours, theirs].map(({ terms }) => FIELD_OF.get(terms[0] ?? ""));
  const areUnlike = field !== undefined && otherField !== undefined && field !== otherField;
  return likeness(job, other) >= (areUnlike ? 0.95 : isVouched ? 0.55 : 0.7);
}
