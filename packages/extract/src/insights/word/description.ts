import { tokenize } from "@mem/core/text";
import { capitalize, isClause, isStatement, pointsBack } from "../english/grammar.js";
import { asAdvice } from "../english/rephrase.js";
import type { Role } from "../read/labels.js";
import type { Passage, Sentence } from "../read/passage.js";
import { hasCue, signCount } from "../weigh/cues.js";
import type { Weighed } from "../weigh/weigh.js";
import { clausesOf, firstClause } from "./clauses.js";
import { phrase } from "./phrase.js";
import { tidy, withoutEnding } from "./tidy.js";

const ROOM = 550;
const LONGEST_SENTENCE = 400;
const THIN = 160;
const OPENINGS: Partial<Record<Role, string>> = { cause: "Cause", fix: "Fix", reason: "Why", cost: "Trade-off" };
const SELF_LABELLED = /^Fix |^(?:fixed|resolved|the (?:root )?(?:fix|cause))\b/i;

/** The passage in whole sentences, completed from its restatements and placed in its subject. */
export function describe(main: Weighed, restatements: readonly Weighed[], title: string, itemSubject: string): string {
  const sentences = withoutPreamble(withSurroundings(main), title);
  let text = retell(sentences, headlineOf(main.passage, sentences, title), false);
  let explained = main.joined;
  for (const other of restatements) {
    const explains = !explained && (other.joined || (!hasCue(text, "cause") && hasCue(other.text, "cause")));
    const addition = explains || text.length < THIN ? additionFrom(other, text) : "";
    const isAbout = other.passage.form === "measurement" || newShare(other.text, main.text) <= 0.8;
    if (!addition || !isAbout || text.length + addition.length > ROOM) continue;
    text += ` ${addition}`;
    explained ||= other.joined;
  }
  // What an author files under "Lessons" is meant to hold beyond this piece of work.
  const needsPlace =
    main.passage.section !== "lesson" && itemSubject.includes(" ") && newShare(itemSubject, `${title} ${text}`) > 0.5;
  return text && needsPlace && !hasCue(itemSubject, "paperwork")
    ? `${text} From the work on ${itemSubject.startsWith("`") ? itemSubject : `"${withoutEnding(tidy(itemSubject))}"`}.`
    : text;
}

/** What a restatement says that is not yet `known`. */
function additionFrom(other: Weighed, known: string): string {
  const sentences = withSurroundings(other).filter(
    ({ text }) => newShare(text, known) > 0.4 && !hasCue(text, "paperwork"),
  );
  const [first] = sentences;
  if (!first || (!OPENINGS[first.role] && (pointsBack(first.text) || !isClause(tidy(first.text))))) return "";
  return retell(sentences, "", true);
}

function retell(sentences: readonly Sentence[], headline: string, continues: boolean): string {
  let text = headline;
  let previous: Sentence | undefined;
  for (const [index, sentence] of sentences.entries()) {
    const follows = continues || previous !== undefined;
    const plain = withoutFiling(tidy(sentence.text));
    const words = shorten(sentence.role === "fix" && follows ? asAdvice(plain) : plain);
    // A line that announces a code block says nothing without it.
    const dangles = follows && sentence.text.endsWith(":") && !sentences[index + 1]?.listed;
    const isSpare = text.length + words.length > ROOM || hasCue(words, "paperwork") || hasCue(words, "intent");
    if (!words || dangles || (sentence.role === previous?.role && isSpare)) continue;
    const opening = follows && sentence.role !== previous?.role ? OPENINGS[sentence.role] : undefined;
    const inList = sentence.listed && previous && !opening && sentence.role !== "reason";
    if (inList) text = `${withoutEnding(text)}${previous?.listed ? ";" : ":"} ${words}`;
    else text += opening && !SELF_LABELLED.test(words) ? ` ${opening}: ${words}` : ` ${words}`;
    text = `${withoutEnding(text.trim())}${/\?$|[.!?]"$/.test(text) ? "" : "."}`;
    previous = sentence;
  }
  return text;
}

/** The author's headline, where the rest leans on it or it makes a claim of its own. A mere label is left out. */
function headlineOf({ lead }: Passage, sentences: readonly Sentence[], title: string): string {
  const words = withoutEnding(tidy(lead));
  const [first] = sentences;
  const isNeeded = !first || pointsBack(first.text) || first.listed || !isClause(tidy(first.text));
  const adds =
    phrase(words, "lead") !== undefined &&
    newShare(words, [title, ...sentences.map(({ text }) => text)].join(" ")) >= 0.5 &&
    !hasCue(words, "paperwork");
  if (!words || !(isNeeded || adds)) return "";
  return words.split(" ").length > 4 || !first ? `${words}.` : `${words}:`;
}

/** Adds the sentence that an opening "This" refers to, the rest of a list, and a decision's context and cost. */
function withSurroundings({ passage: { sentences }, core }: Weighed): Sentence[] {
  const [first] = core;
  const last = core.at(-1);
  const before = first && pointsBack(first.text) ? sentences[sentences.indexOf(first) - 1] : undefined;
  const context = sentences.find(({ role, text }) => role === "context" && (isStatement(text) || text.endsWith("?")));
  const cost = sentences.find(({ role }) => role === "cost");
  const finishesList = ({ listed, role }: Sentence): boolean => listed && role === "statement" && last?.listed === true;
  return sentences.filter(
    (sentence) => core.includes(sentence) || [before, context, cost].includes(sentence) || finishesList(sentence),
  );
}

/** Drops opening sentences that have nothing to do with the one that gave the title. */
function withoutPreamble(sentences: readonly Sentence[], title: string): readonly Sentence[] {
  const key = sentences.find(({ text }) => newShare(title, text) <= 0.3);
  if (!key || key.listed || pointsBack(key.text)) return sentences;
  const start = sentences.findIndex(
    (sentence) => sentence === key || sentence.role !== "statement" || leadsUpTo(sentence.text, key.text),
  );
  return sentences.slice(start);
}

function leadsUpTo(sentence: string, key: string): boolean {
  if (hasCue(tidy(sentence), "paperwork") || hasCue(sentence, "forecast")) return false;
  return signCount(sentence) > 0 || newShare(sentence, key) < 0.9;
}

/** "Add to task 3: update the index" as "Update the index". */
function withoutFiling(sentence: string): string {
  const head = firstClause(sentence);
  const rest = capitalize(sentence.slice(head.length + 2));
  return sentence.startsWith(": ", head.length) && hasCue(head, "paperwork") && isClause(rest) ? rest : sentence;
}

function shorten(sentence: string): string {
  if (sentence.length <= LONGEST_SENTENCE) return sentence;
  const fitting = clausesOf(sentence).filter(({ text, later }) => !later && text.length <= LONGEST_SENTENCE);
  return fitting.sort((a, b) => b.text.length - a.text.length)[0]?.text ?? "";
}

/** The share of a text's terms that another does not have. */
function newShare(text: string, known: string): number {
  const have = new Set(tokenize(known));
  const terms = tokenize(text);
  return terms.filter((term) => !have.has(term)).length / (terms.length || 1);
}
