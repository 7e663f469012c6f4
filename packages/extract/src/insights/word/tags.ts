import { STOP_WORDS } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import { verbOf } from "../english/verbs.js";
import type { Rarity } from "../weigh/merge.js";

const MOST_TAGS = 5;
const WORD = /[A-Za-z][A-Za-z\d]*(?:[._-][A-Za-z\d]+)*/g;
const VAGUE = new Set(
  `always never instead rather without within every existing current new old one two three four first second last still already
  longer use fix why cause trade-off need make keep add file code value way thing time case change issue problem approach
  true false null src lib via per etc e.g i.e now even either whether actual real simple different specific main next since
  wrong missing available recent directly get set run work`.split(/\s+/),
);
const AREAS: [string, RegExp][] = [
  ["testing", /\b(?:tests?|testing|fixtures?|mocks?)\b/i],
  ["ci", /\bCI\b|GitHub Actions/],
  ["performance", /\b(?:performance|latency|faster|slower|benchmarks?|bundle size)\b|\d ?(?:ms|[KM]B)\b/i],
  ["security", /\b(?:security|vulnerab\w+|xss|csrf|injection|permissions?)\b/i],
  ["database", /\b(?:database|sql|postgres\w*|sqlite|mysql)\b/i],
  ["dependencies", /\b(?:dependency|dependencies|lockfile)\b/i],
];

/** The names and nouns that the lesson is about, then the broad area that it belongs to. */
export function tagsOf(title: string, description: string, rarity: Rarity): string[] {
  const text = `${title}. ${description}`;
  const scores = new Map<string, { tag: string; score: number }>();
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const lower = word.toLowerCase();
    const verb = verbOf(lower);
    if (
      lower.length < 3 ||
      lower.length > 30 ||
      STOP_WORDS.has(lower) ||
      VAGUE.has(verb?.base ?? lower) ||
      /(?:ly|ed)$|^\w+n$(?<=(?:does|did|is|was)n)/.test(lower)
    )
      continue;
    const before = text.slice(Math.max(0, index - 2), index);
    const isName = /.[A-Z]|[._]/.test(word) || /`$/.test(before) || (/^[A-Z]/.test(word) && /[\w,] $/.test(before));
    const terms = tokenize(word);
    const key = terms.join(" ");
    const points =
      (index < title.length ? 2 : 1) * (isName ? 3 : verb ? 0.4 : 1) * Math.sqrt(rarity(terms.at(-1) ?? ""));
    const entry = scores.get(key) ?? { tag: lower.replace(/[._]/g, "-"), score: 0 };
    scores.set(key, { ...entry, score: entry.score + points });
  }
  const areas = AREAS.filter(([, pattern]) => pattern.test(text))
    .map(([area]) => area)
    .slice(0, 1);
  const ranked = [...scores.values()].sort((a, b) => b.score - a.score).map(({ tag }) => tag);
  const names = ranked.filter((tag) => !areas.some((area) => tokenize(area)[0] === tokenize(tag).join(" ")));
  return [...new Set([...names.slice(0, MOST_TAGS - 1), ...areas])];
}
