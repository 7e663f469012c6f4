import { STOP_WORDS, stem } from "@mem/core/internal/text";
import { verbOf } from "../english/verbs.js";
import { hasCue } from "../weigh/cues.js";

const MOST_NAMES = 4;
const WORD = /[A-Za-z][A-Za-z\d]*(?:[._'-][A-Za-z\d]+)*/g;
const NOT_A_NOUN = /(?:ly|ed|ary|ant|ical|ble|ive|ous|ful|less|'\w+)$/;
const VAGUE = new Set(
  `always never instead rather without within every existing current new old one two three four first second last still already
  longer use fix why cause trade-off context need make keep add file code value way thing time case change issue problem approach
  true false null src lib via per etc e.g i.e now even either whether actual real simple different specific main next since
  missing recent get set run work minute hour day repo project implementation original explicit spec plan line user across
  due present safe hard style function directory system numbers mode rule operation diff npx npm section command related setup environment package context none another whole past fact result note item part pattern behavior`.split(
    /\s+/,
  ),
);
const AREAS: [string, RegExp][] = [
  ["performance", /\b(?:performance|latency|faster|slower|benchmarks?|bundle size)\b|\d ?(?:ms|[KM]B)\b/i],
  ["security", /\b(?:security|vulnerab\w+|xss|csrf|injection|rate-limit\w*)\b/i],
  ["database", /\b(?:database|sql|postgres\w*|sqlite|mysql)\b/i],
  ["ci", /\bCI\b|GitHub Actions/],
  ["testing", /\b(?:tests|test suite|fixtures?|mocks?)\b/i],
  ["dependencies", /\b(?:dependencies|lockfile)\b/i],
];

/** The names and nouns that the lesson is about, then the broad area that it belongs to. */
export function tagsOf(title: string, description: string): string[] {
  const text = `${title}. ${description}`;
  const scores = new Map<string, { tag: string; score: number }>();
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const lower = word.toLowerCase();
    const verb = verbOf(lower);
    if (lower.length < 3 || lower.length > 36 || STOP_WORDS.has(lower) || hasCue(lower, "failure")) continue;
    if (VAGUE.has(verb?.base ?? lower) || VAGUE.has(lower.replace(/s$/, ""))) continue;
    const before = text.slice(Math.max(0, index - 8), index);
    const isName = /.[A-Z]|[._]/.test(word) || before.endsWith("`") || (/^[A-Z]/.test(word) && /[a-z,] $/.test(before));
    if (!isName && (NOT_A_NOUN.test(lower) || verb?.form === "past")) continue;
    const followsArticle = /\b(?:the|an?|each|every|its|one) $/i.test(before);
    const points =
      (index < title.length ? 2 : 1) * (isName ? 3 : followsArticle ? 1.5 : verb || lower.endsWith("ing") ? 0.4 : 1);
    const entry = scores.get(stem(lower)) ?? { tag: lower.replace(/'s$/, "").replace(/[._']/g, "-"), score: 0 };
    scores.set(stem(lower), { ...entry, score: entry.score + points });
  }
  const area = AREAS.find(([, pattern]) => pattern.test(text))?.[0];
  if (area) scores.delete(stem(area));
  const names = [...scores.values()].sort((a, b) => b.score - a.score).map(({ tag }) => tag);
  return [...new Set([...names.slice(0, MOST_NAMES), ...(area ? [area] : [])])];
}
