import { FIELD_OF } from "./fields.js";
import type { Profile } from "./profile.js";
import { weightOf } from "./words.js";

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
    const isName = FIELD_OF.has(term) || (a.names.has(term) && b.names.has(term));
    const titles = Number(a.titleTerms.has(term)) + Number(b.titleTerms.has(term));
    const isRepeated = titles > 0 && (a.detailTerms.has(term) || b.detailTerms.has(term));
    evidence += weightOf(term) * (0.5 + 0.1 * titles + (isName ? 0.6 : 0) + (isRepeated ? 0.2 : 0));
  }
  if (shared.length > 1 && sharesPhrase(a, b)) evidence += 0.6;
  // Long lessons share more words by chance.
  return evidence / Math.max(1, Math.sqrt(a.terms.size * b.terms.size) / USUAL_TERMS);
}

/** Whether the two use different words of one field. */
function sharesField(a: Profile, b: Profile): boolean {
  for (const [field, ours] of a.fields) {
    const theirs = b.fields.get(field);
    if (theirs && (ours.length > 1 || theirs.length > 1 || ours[0] !== theirs[0])) return true;
  }
  return false;
}

function sharesPhrase(a: Profile, b: Profile): boolean {
  const theirs = phrasesOf(b);
  for (const phrase of phrasesOf(a)) if (theirs.has(phrase)) return true;
  return false;
}

const knownPhrases = new WeakMap<Profile, Set<string>>();

function phrasesOf(profile: Profile): Set<string> {
  const phrases = knownPhrases.get(profile) ?? new Set(profile.claims.flatMap((claim) => claim.phrases.map(String)));
  knownPhrases.set(profile, phrases);
  return phrases;
}
