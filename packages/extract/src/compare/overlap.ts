import { sharedCount } from "@mem/core/internal/text";
import { FIELD_OF } from "./fields.js";
import { once, type Profile, READ_LENGTH } from "./profile.js";
import { readWords, weightOf } from "./words.js";

/** What two lessons have in common. */
export interface Overlap {
  /** From 0 to 1. */
  similarity: number;
  shared: string[];
  /** Whether both have descriptions, and these bear out that the titles are about one thing. */
  isVouched: boolean;
}

export function overlapOf(a: Profile, b: Profile): Overlap {
  const shared: string[] = [];
  let [product, titleProduct] = [0, 0];
  for (const [term, weight] of a.terms) {
    const other = b.terms.get(term);
    if (other === undefined) continue;
    shared.push(term);
    product += weight * other;
    if (a.titleTerms.has(term) && b.titleTerms.has(term)) titleProduct += weight * other;
  }
  const cosine = product / (a.length * b.length);
  const areDescribed = a.description !== "" && b.description !== "";
  // A bare title is not made less alike by the other's long description.
  const similarity = areDescribed ? cosine : Math.max(cosine, titleProduct / (a.titleLength * b.titleLength));
  const isVouched = areDescribed && cosine >= 0.25 && topicEvidence(a, b, shared) >= SAME_SUBJECT;
  return { similarity: Math.min(1, similarity), shared, isVouched };
}

/** The evidence that makes two lessons related. */
export const SAME_TOPIC = 1.25;
const SAME_SUBJECT = 1.5;
const USUAL_TERMS = 16;

/**
 * How strongly the shared terms point to one topic. An everyday word that stands in both titles and nowhere else is
 * often a pun ("cold start", "cold storage"), so names, phrases, repetition and a common field count for more.
 */
export function topicEvidence(a: Profile, b: Profile, shared: readonly string[]): number {
  let evidence = sharesField(a, b) ? 0.8 : 0;
  for (const term of shared) {
    const isName = FIELD_OF.has(term) || (namesOf(a).has(term) && namesOf(b).has(term));
    const titles = Number(a.titleTerms.has(term)) + Number(b.titleTerms.has(term));
    const isRepeated = titles > 0 && (a.detailTerms.has(term) || b.detailTerms.has(term));
    evidence += weightOf(term) * (0.5 + 0.1 * titles + (isName ? 0.6 : 0) + (isRepeated ? 0.2 : 0));
  }
  if (shared.length > 1 && sharedCount(phrasesOf(a), phrasesOf(b)) > 0) evidence += 0.6;
  // Long lessons share more words by chance.
  return evidence / Math.max(1, Math.sqrt(a.terms.size * b.terms.size) / USUAL_TERMS);
}

/** Whether the two use different words of one field. */
function sharesField(a: Profile, b: Profile): boolean {
  const theirs = technicalTermsOf(b);
  return technicalTermsOf(a).some((term) =>
    theirs.some((other) => other !== term && FIELD_OF.get(other) === FIELD_OF.get(term)),
  );
}

const technicalTermsOf = once(({ terms }) => [...terms.keys()].filter((term) => FIELD_OF.has(term)));
const phrasesOf = once(({ claims }) => new Set(claims.flatMap((claim) => claim.phrases.map(String))));

/** The terms of words written as names: with a capital inside a sentence, a digit, an underscore or backticks. */
const namesOf = once(({ title, detail }) => {
  const written = `${title.slice(0, READ_LENGTH)}. ${detail}`.match(
    /`[^`]+`|\b[A-Za-z]+[A-Z\d_]\w*|(?<=[\w,] )[A-Z]\w+/g,
  );
  return new Set(readWords(written?.join(" ") ?? "").flatMap(({ terms }) => terms));
});
