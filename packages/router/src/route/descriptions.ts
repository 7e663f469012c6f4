import { maskSecrets } from "@mem/core/internal";
import { tokenize } from "@mem/core/text";
import { lowerCaseWords } from "../log/signature.js";
import type { Skill } from "../skills/discover-skills.js";
import type { DescriptionTerms } from "./skill-model.js";

/** Matches tasks against the skills' names and descriptions. */
export interface Descriptions {
  /** A rule score from 0 to 1 for each skill, in the catalogue's order. */
  scores(terms: readonly string[]): Float64Array;
  /** The words of a skill's name and description that the task also has. */
  sharedWords(skill: string, terms: readonly string[]): string[];
  /** What the skill at this place is modelled from. */
  of(skill: number): DescriptionTerms;
  /** Plain data, from which the index can be made again without reading the descriptions. */
  documents: readonly Document[];
}

/** A skill's terms with a space on each side, their number, and how many of them are its name's. */
export type Document = [terms: string, length: number, nameLength: number];

const K1 = 1.2;
const B = 0.75;
const LONGEST_DESCRIPTION = 4000;

export function describe({ name, description }: Skill): string {
  return `${name} ${description.slice(0, LONGEST_DESCRIPTION)}`;
}

function toDocument(skill: Skill): Document {
  // These terms go into a cache.
  const terms = tokenize(maskSecrets(describe(skill)));
  return [` ${terms.join(" ")} `, terms.length, tokenize(skill.name).length];
}

export function indexDescriptions(
  skills: readonly Skill[],
  documents: readonly Document[] = skills.map(toDocument),
): Descriptions {
  const meanOf = (size: (document: Document) => number): number =>
    documents.reduce((sum, document) => sum + size(document), 0) / (documents.length || 1);
  const meanLength = meanOf(([, length]) => length);
  const meanWithName = meanOf(([, length, nameLength]) => length + nameLength) || 1;
  const countsOf = (term: string): Map<number, number> => {
    const [counts, spaced] = [new Map<number, number>(), ` ${term} `];
    documents.forEach((document, skill) => {
      for (let at = document[0].indexOf(spaced); at >= 0; at = document[0].indexOf(spaced, at + 1))
        counts.set(skill, (counts.get(skill) ?? 0) + 1);
    });
    return counts;
  };
  const rarity = (holders: number): number => Math.log(1 + (skills.length - holders + 0.5) / (holders + 0.5));

  return {
    documents,
    of(skill) {
      const [text, , nameLength] = documents[skill] as Document;
      const own = text.split(" ").filter((term) => term !== "");
      // The name counts twice.
      const terms = [...own.slice(0, nameLength), ...own];
      return { terms, relativeLength: terms.length / meanWithName };
    },
    scores(terms) {
      const scores = new Float64Array(skills.length);
      for (const term of terms) {
        const counts = countsOf(term);
        for (const [skill, count] of counts) {
          const length = (documents[skill]?.[1] ?? 0) / meanLength;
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
      const words = skill ? lowerCaseWords(describe(skill)) : [];
      return words.filter((word) => tokenize(word).some((term) => term.length > 1 && wanted.delete(term))).slice(0, 5);
    },
  };
}
