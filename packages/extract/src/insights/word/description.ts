import { tokenize } from "@mem/core/text";
import { isClause, isStatement, pointsBack } from "../english/grammar.js";
import { asAdvice } from "../english/rephrase.js";
import type { Role } from "../read/labels.js";
import type { Passage, Sentence } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import type { Weighed } from "../weigh/weigh.js";
import { clausesOf } from "./clauses.js";
import { tidy, withoutEnding } from "./tidy.js";

const ROOM = 550;
const LONGEST_SENTENCE = 400;
const THIN = 160;
const OPENINGS: Partial<Record<Role, string>> = { cause: "Cause", fix: "Fix", reason: "Why", cost: "Trade-off" };

/** The passage in whole sentences, completed from its restatements and placed in its subject. */
export function describe(main: Weighed, restatements: readonly Weighed[], title: string, itemSubject: string): string {
  let text = retell(main, "");
  let explained = main.joined;
  for (const other of restatements) {
    if (
      !(text.length < THIN || (!explained && (other.joined || (!hasCue(text, "cause") && hasCue(other.text, "cause")))))
    )
      continue;
    const addition = retell(other, text);
    if (
      text.length + addition.length > ROOM ||
      pointsBack(addition) ||
      !isClause(addition) ||
      hasCue(addition, "paperwork")
    )
      continue;
    if (other.passage.form !== "measurement" && newShare(other.text, main.text) > 0.8) continue;
    text += ` ${addition}`;
    explained ||= other.joined;
  }
  const subjects = [main.passage.topic, itemSubject].filter((name) => name && !hasCue(name, "paperwork"));
  const missing = subjects.find((name) => newShare(name, `${title} ${text}`) >= 0.5);
  return missing && text ? `${text} Context: ${withoutEnding(tidy(missing))}.` : text;
}

/** Leaves out the sentences that only repeat what is `known`. */
function retell({ passage, core }: Weighed, known: string): string {
  const sentences = withSurroundings(passage, core).filter(({ text }) => !known || newShare(text, known) > 0.4);
  let text = known ? "" : leadOf(passage, sentences);
  let previous: Sentence | undefined;
  for (const [index, sentence] of sentences.entries()) {
    const words = shorten(sentence.role === "fix" && previous ? asAdvice(tidy(sentence.text)) : tidy(sentence.text));
    const next = sentences[index + 1];
    // A line that announces a code block says nothing without it.
    if (!words || (sentence.text.endsWith(":") && !next?.listed && previous && words.length < 50)) continue;
    if (next && !previous && !text && /^\w+ of them\b/.test(words)) continue;
    if (
      previous &&
      sentence.role === previous.role &&
      (text.length + words.length > ROOM || hasCue(words, "paperwork") || hasCue(words, "intent"))
    )
      continue;
    const opening = previous && sentence.role !== previous.role ? OPENINGS[sentence.role] : undefined;
    const labelled = opening && !/^(?:fixed|resolved|the (?:root )?(?:fix|cause))\b/i.test(words);
    const continuesList = sentence.listed && previous && !opening && sentence.role !== "reason";
    if (continuesList) text = `${withoutEnding(text)}${previous?.listed ? ";" : ":"} ${words}`;
    else text += ` ${labelled ? `${opening}: ` : ""}${words}`;
    text = `${withoutEnding(text.trim())}${/\?$|[.!?]"$/.test(text) ? "" : "."}`;
    previous = sentence;
  }
  return text;
}

function leadOf({ lead }: Passage, sentences: readonly Sentence[]): string {
  const words = withoutEnding(tidy(lead));
  if (!words || hasCue(words, "paperwork") || newShare(words, sentences[0]?.text ?? "") === 0) return "";
  return words.split(" ").length > 4 ? `${words}.` : `${words}:`;
}

/** Adds the sentence that an opening "This" refers to, the context of a decision, and its cost. */
function withSurroundings({ sentences }: Passage, core: readonly Sentence[]): Sentence[] {
  const [first] = core;
  const before = first && pointsBack(first.text) ? sentences[sentences.indexOf(first) - 1] : undefined;
  const context = sentences.find(({ role, text }) => role === "context" && (isStatement(text) || text.endsWith("?")));
  const cost = sentences.find(({ role }) => role === "cost");
  return sentences.filter((sentence) => core.includes(sentence) || [before, context, cost].includes(sentence));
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
