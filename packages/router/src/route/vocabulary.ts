import { weightOf } from "./features.js";

/** What one feature says about one skill. */
export interface Posting {
  skill: number;
  /** BM25's saturated frequency in the description alone, and together with the successful tasks. */
  stated: number;
  frequency: number;
  /** The feature's part of the description, of the successful tasks and of the failed ones, each a unit vector. */
  described: number;
  succeeded: number;
  failed: number;
  /** Its weight in the skill's regression from features to outcome. */
  slope: number;
  /** How fully the skill counts as having the feature, from 0 to 1. */
  share: number;
}

/** A word, a piece of one, or a part of a signature, with the skills that it says something about. */
export interface Feature {
  weight: number;
  postings: Posting[];
  /** The sum of the postings' shares. */
  holders: number;
  /** Near 0 when every skill has it, and 1 when only one does. */
  rarity: number;
  /** Its weight in the task being routed, and 0 at all other times. */
  asked: number;
}

export interface Vocabulary {
  add(name: string): Feature;
  /** A feature that nothing has is not stored. */
  find(name: string): Feature;
  /** Swaps one skill's postings. */
  replace(before: ReadonlyMap<Feature, Posting>, after: ReadonlyMap<Feature, Posting>): void;
}

export function createVocabulary(skills: number): Vocabulary {
  const features = new Map<string, Feature>();
  // In a catalogue of two, a word that both have would otherwise count for nothing.
  const catalogue = skills + 5;
  const idf = (holders: number): number => Math.log(1 + (catalogue - holders + 0.5) / (holders + 0.5));
  const rarest = idf(1);
  const find = (name: string): Feature =>
    features.get(name) ?? { weight: weightOf(name), postings: [], holders: 0, rarity: 1, asked: 0 };

  function count(feature: Feature, shares: number): void {
    if (shares === 0) return;
    feature.holders += shares;
    feature.rarity = idf(Math.max(1, feature.holders)) / rarest;
  }

  return {
    find,
    add(name) {
      const feature = find(name);
      features.set(name, feature);
      return feature;
    },
    replace(before, after) {
      for (const [feature, posting] of before) {
        const [at, next] = [feature.postings.indexOf(posting), after.get(feature)];
        if (next) feature.postings[at] = next;
        else feature.postings.splice(at, 1);
        count(feature, (next?.share ?? 0) - posting.share);
      }
      for (const [feature, posting] of after) {
        if (before.has(feature)) continue;
        feature.postings.push(posting);
        count(feature, posting.share);
      }
    },
  };
}
