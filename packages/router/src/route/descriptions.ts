import { tokenize } from "@mem/core/text";
import type { Skill } from "../skills/discover-skills.js";

/** Matches tasks against the skills' names and descriptions. */
export interface Descriptions {
  /** A rule score from 0 to 1 for each skill, in the catalogue's order. */
  scores(terms: readonly string[]): Float64Array;
  /** The words of a skill's name and description that the task also has. */
  sharedWords(skill: string, terms: readonly string[]): string[];
}

const K1 = 1.2;
const B = 0.75;
const LONGEST_DESCRIPTION = 4000;

export function describe({ name, description }: Skill): string {
  return `${name} ${description.slice(0, LONGEST_DESCRIPTION)}`;
}

export function indexDescriptions(skills: readonly Skill[]): Descriptions {
  const documents = skills.map((skill) => tokenize(describe(skill)));
  const meanLength = documents.reduce((sum, terms) => sum + terms.length, 0) / (documents.length || 1);
  const postings = new Map<string, Map<number, number>>();
  for (const [skill, terms] of documents.entries()) {
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<number, number>();
      postings.set(term, counts.set(skill, (counts.get(skill) ?? 0) + 1));
    }
  }
  const rarity = (holders: number): number => Math.log(1 + (skills.length - holders + 0.5) / (holders + 0.5));

  return {
    scores(terms) {
      const scores = new Float64Array(skills.length);
      for (const term of terms) {
        const counts = postings.get(term) ?? new Map<number, number>();
        for (const [skill, count] of counts) {
          const length = (documents[skill]?.length ?? 0) / meanLength;
          const bm25 = (rarity(counts.size) * count * (K1 + 1)) / (count + K1 * (1 - B + B * length));
          scores[skill] = (scores[skill] ?? 0) + bm25 / rarity(1);
        }
      }
      const best = scores.reduce((a, b) => Math.max(a, b), 0);
      const strength = 1 - Math.exp((-1.5 * best) / Math.sqrt(Math.max(terms.length, 1)));
      return scores.map((score) => (score === 0 ? 0 : (strength * score) / best));
    },
    sharedWords(name, terms) {
      const skill = skills.find((candidate) => candidate.name === name);
      const wanted = new Set(terms);
      const words =
        (skill &&
          describe(skill)
            .toLowerCase()
            .match(/[\p{L}\p{N}]{2,}/gu)) ??
        [];
      return words.filter((word) => tokenize(word).some((term) => term.length > 1 && wanted.delete(term))).slice(0, 5);
    },
  };
}
