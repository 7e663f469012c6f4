import { type Claim, readClaims } from "./claims.js";
import type { Lesson } from "./lesson.js";
import { QUESTION_OF } from "./vocabulary.js";
import { canonicalText, readWords, weightOf } from "./words.js";

/** Stance and subject are read from this many characters of a title or a description. */
export const READ_LENGTH = 2000;
const DETAIL_WEIGHT = 0.7;

/** A lesson as it is compared. Everything beyond its terms is worked out on first use. */
export class Profile {
  readonly type: Lesson["type"];
  readonly title: string;
  /** Empty when it only repeats the title. */
  readonly description: string;
  readonly titleTerms = new Set<string>();
  /** Every term of the title, the description and the tags, with its weight. */
  readonly terms = new Map<string, number>();
  /** The title's terms, and the questions that they answer: "tabs" meets "spaces" here. */
  readonly titleKeys: string[];
  readonly length: number;
  readonly titleLength: number;
  /** The description and the tags, and their terms. */
  readonly detail: string;
  readonly detailTerms: Set<string>;
  #claims?: Claim[];
  #details?: Claim[];
  #canonical?: { title: string; description: string };

  constructor({ type, title, description, tags }: Lesson) {
    this.type = type;
    this.title = title;
    this.description = description && description !== title ? description : "";
    this.detail = `${this.description.slice(0, READ_LENGTH)} ${tags?.join(" ").slice(0, READ_LENGTH) ?? ""}`;
    this.detailTerms = new Set(readWords(this.detail).flatMap(({ terms }) => terms));
    for (const term of this.detailTerms) this.terms.set(term, weightOf(term) * DETAIL_WEIGHT);
    for (const { terms } of readWords(title.slice(0, READ_LENGTH))) for (const term of terms) this.titleTerms.add(term);
    if (this.titleTerms.size === 0) this.titleTerms.add(this.canonical.title);
    for (const term of this.titleTerms) this.terms.set(term, weightOf(term));
    const titleTerms = [...this.titleTerms];
    this.titleKeys = [...new Set([...titleTerms, ...titleTerms.flatMap((term) => QUESTION_OF.get(term) ?? [])])];
    this.length = Math.hypot(...this.terms.values());
    this.titleLength = Math.hypot(...titleTerms.map(weightOf));
  }

  /** What the title says. */
  get claims(): Claim[] {
    this.#claims ??= readClaims(this.title.slice(0, READ_LENGTH), this.type === "redflag");
    return this.#claims;
  }

  /** What the description says. */
  get details(): Claim[] {
    this.#details ??= readClaims(this.description.slice(0, READ_LENGTH), false);
    return this.#details;
  }

  get canonical(): { title: string; description: string } {
    this.#canonical ??= { title: canonicalText(this.title), description: canonicalText(this.description) };
    return this.#canonical;
  }
}

const profiles = new WeakMap<Lesson, { source: Lesson; tags: string; profile: Profile }>();

/** Reads each lesson once, however many pairs it is in, and again if it has been changed. */
export function profileOf(lesson: Lesson): Profile {
  const { type, title, description } = lesson;
  const tags = lesson.tags?.join() ?? "";
  const known = profiles.get(lesson);
  const isCurrent = known?.source.title === title && known.source.description === description;
  if (isCurrent && known.source.type === type && known.tags === tags) return known.profile;
  const profile = new Profile(lesson);
  profiles.set(lesson, { source: { type, title, description }, tags, profile });
  return profile;
}

/** Makes a function work out its result once for each profile. */
export function once<T>(read: (profile: Profile) => T): (profile: Profile) => T {
  const known = new WeakMap<Profile, T>();
  return (profile) => known.get(profile) ?? (known.set(profile, read(profile)).get(profile) as T);
}
