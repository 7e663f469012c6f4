import { wordSet } from "@mem/core/internal";
import { rootOf } from "./vocabulary.js";
import { isNumber, type Word } from "./words.js";

/** An amount that a statement sets. */
export interface Quantity {
  /** `time`, `size`, `percent`, a currency sign, the thing counted, or empty for a bare number. */
  unit: string;
  /** In the smallest unit of its kind. */
  value: number;
  bound?: "upper" | "lower";
  written: string;
}

export interface Numbers {
  quantities: Quantity[];
  /** Numbers and letters that name a thing: "step 2", "p95", "plan B". */
  labels: string[];
  /** The other words. */
  rest: Word[];
}

const DAY = 86_400_000;
const SCALES: [unit: string, factor: number, names: string][] = [
  ["time", 1, "ms millisecond"],
  ["time", 1000, "s sec second"],
  ["time", 60_000, "min minute"],
  ["time", 3_600_000, "h hr hour"],
  ["time", DAY, "d day"],
  ["time", 7 * DAY, "week"],
  ["time", 30 * DAY, "month"],
  ["time", 365 * DAY, "year"],
  ["size", 1, "byte"],
  ["size", 1e3, "kb kib kilobyte"],
  ["size", 1e6, "mb mib megabyte"],
  ["size", 1e9, "gb gib gigabyte"],
  ["size", 1e12, "tb tib terabyte"],
  ["percent", 1, "% percent"],
  ["pixels", 1, "px pixel"],
  ["times", 1, "x time"],
];
const UNITS = new Map(
  SCALES.flatMap(([unit, factor, names]) =>
    names.split(" ").flatMap((name) => [name, `${name}s`].map((spelling) => [spelling, { unit, factor }] as const)),
  ),
);
const SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const UPPER = wordSet("under below within most max maximum less fewer < ≤");
const LOWER = wordSet("over above least min minimum more > ≥");
const SETTERS = wordSet("is are be to on at of = : port version limit size timeout");
const COUNTING_VERBS = new Set(
  "run start spawn allow allocate reserve send hold store retain have accept return fetch show require"
    .split(" ")
    .map(rootOf),
);
/** After these an amount is history, as the first is in "from 480 ms to 12 ms". */
const PAST_AMOUNT = wordSet("from was were took reached measured saved");
const CURRENCIES = wordSet("$ € £");

export function readNumbers(words: readonly Word[]): Numbers {
  const numbers: Numbers = { quantities: [], labels: [], rest: [] };
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Word;
    const found = quantityAt(words, at);
    if (found) {
      if (!PAST_AMOUNT.has(words[at - 1]?.text ?? "")) numbers.quantities.push(found);
      if (words[at - 1]?.text === "port") numbers.rest.pop();
      if (UNITS.has(words[at + 1]?.text ?? "")) at++;
      continue;
    }
    if (/\d/.test(word.text) || isLetterLabel(words, at)) numbers.labels.push(word.text);
    numbers.rest.push(word);
  }
  return numbers;
}

export function isSameAmount(a: Quantity, b: Quantity): boolean {
  // A bare number may be a version, and 3.1 is not 3.10.
  if (a.unit === "") return a.written === b.written;
  // A month is 30 days or 31, and a megabyte 1,000 kilobytes or 1,024.
  const isConverted = a.written.split(" ")[1] !== b.written.split(" ")[1];
  const tolerance = isConverted && (a.unit === "time" || a.unit === "size") ? 0.05 : 0;
  return a.unit === b.unit && Math.abs(a.value - b.value) <= tolerance * Math.max(a.value, b.value);
}

/** Whether two amounts contradict each other. A minimum below a maximum does not. */
export function clashes(a: Quantity, b: Quantity): boolean {
  if (a.unit !== b.unit || isSameAmount(a, b)) return false;
  if (!a.bound || !b.bound || a.bound === b.bound) return true;
  return a.bound === "lower" ? a.value > b.value : b.value > a.value;
}

function quantityAt(words: readonly Word[], at: number): Quantity | undefined {
  const text = words[at]?.text ?? "";
  const value =
    /^[\d.,]+$/.test(text) && isNumber(text) ? Number.parseFloat(text.replaceAll(",", "")) : SPELLED.indexOf(text);
  if (!(value >= 0)) return undefined;
  const [before = "", next = ""] = [words[at - 1]?.text, words[at + 1]?.text];
  const lead = words.slice(Math.max(0, at - 3), at).map((word) => word.text);
  const bound = lead.some((w) => UPPER.has(w)) ? "upper" : lead.some((w) => LOWER.has(w)) ? "lower" : undefined;
  const scale = UNITS.get(next);
  if (scale) return { unit: scale.unit, value: value * scale.factor, bound, written: `${text} ${next}` };
  if (CURRENCIES.has(before)) return { unit: before, value, bound, written: before + text };

  const [counted] = words[at + 1]?.terms ?? [];
  // After a noun a number is a name, as in "worker 2 restarts"; after a verb or a preposition it is an amount.
  const followsNoun = Boolean(words[at - 1]?.terms.length) && !COUNTING_VERBS.has(rootOf(before));
  if (counted && !followsNoun && (next.endsWith("s") || value === 1)) {
    return { unit: counted, value, bound, written: `${text} ${next}` };
  }
  const isChosen = words[at - 2]?.text === "use" && !counted;
  const isSet = isNumber(text) && (SETTERS.has(before) || bound !== undefined || isChosen);
  return isSet ? { unit: "", value, bound, written: text.replaceAll(",", "") } : undefined;
}

function isLetterLabel(words: readonly Word[], at: number): boolean {
  return /^[A-HJ-Z]$/.test(words[at]?.written ?? "") && Boolean(words[at - 1]?.terms.length);
}
