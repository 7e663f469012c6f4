import { type Lesson, relate } from "@mem/extract";
import { createLessonIndex } from "@mem/extract/internal";
import { type Figure, formatMs, seededRandom, timeInTurns } from "../measure.js";

const SYLLABLES = "ba ko mi ru sen ta vo lin pe dar gu no shi fel tro zam".split(" ");
const VOCABULARY_SIZE = 4000;
const OPENINGS = ["Always", "Never", "Use", "Avoid", "Prefer", ""];

/** Lessons whose words are as unevenly common as those of real text. */
function makeLessons(count: number, seed: number): Lesson[] {
  const random = seededRandom(seed);
  const word = (): string => {
    const rank = Math.floor(20 * (VOCABULARY_SIZE / 20) ** (random(10_000) / 10_000));
    return [...rank.toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join("");
  };
  const words = (length: number): string => Array.from({ length }, word).join(" ");
  return Array.from({ length: count }, () => ({
    type: random(4) === 0 ? "redflag" : "learning",
    title: `${OPENINGS[random(OPENINGS.length)]} ${words(3)} in the ${words(2)}`,
    description: `The ${words(6)} because the ${words(5)}. It took ${random(900)} ms for ${words(4)}.`,
    tags: [word(), word(), word()],
  }));
}

export async function measure(): Promise<Figure[]> {
  const large = makeLessons(10_000, 1);
  const small = large.slice(0, 1000);
  const candidates = makeLessons(5, 2);
  // Copies, so that no round profits from lessons that an earlier one has read.
  const fresh = (lessons: readonly Lesson[]): Lesson[] => lessons.map((lesson) => ({ ...lesson }));
  const compare = (lessons: readonly Lesson[]) => (): unknown => {
    const index = createLessonIndex(fresh(lessons));
    return fresh(candidates).map((candidate) => index.nearest(candidate, 3));
  };
  const times = await timeInTurns(
    {
      small: compare(small),
      large: compare(large),
      everyPair: () => fresh(large).map((lesson) => candidates.map((candidate) => relate(lesson, candidate).relation)),
    },
    9,
  );
  return [
    {
      name: "index 10,000 memories and compare 5 candidates",
      ratio: times.large / times.small,
      baseline: `1,000 memories (${formatMs(times.small)})`,
      atMost: 12,
    },
    {
      name: "the same, against having no index",
      ratio: times.large / times.everyPair,
      baseline: `relate on every pair (${formatMs(times.everyPair)})`,
      atMost: 1,
    },
  ];
}
