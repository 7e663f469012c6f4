import { tokenize } from "@mem/core/text";
import { capitalize, isClause, isStatement, pointsBack, uncapitalize } from "../english/grammar.js";
import type { Role } from "../read/labels.js";
import type { Passage, Sentence } from "../read/passage.js";
import { hasCue } from "../weigh/cues.js";
import type { Group } from "../weigh/merge.js";
import type { Weighed } from "../weigh/weigh.js";
import { clausesOf } from "./clauses.js";
import { tidy, withoutEnding } from "./tidy.js";

const ROOM = 600;
const LONGEST_SENTENCE = 360;
const THIN = 140;
const OPENINGS: Partial<Record<Role, string>> = { cause: "Cause", fix: "Fix", reason: "Why", cost: "Trade-off" };

/** The passage in whole sentences, completed from its restatements and placed in its subject. */
export function describe(main: Weighed, group: Group, title: string, itemSubject: string): string {
  let text = retell(main);
  for (const other of group.slice(0, 6)) {
    if (other === main || other.weight < 1) continue;
    const addition = retell(other);
    const explains = !main.joined && !hasCue(text, "cause") && (other.joined || hasCue(addition, "cause"));
    const fits = text.length + addition.length < ROOM && !pointsBack(addition) && isClause(addition);
    if ((explains || text.length < THIN) && fits && newShare(addition, text) > 0.4) text += ` ${addition}`;
  }
  const subject = [main.passage.topic, itemSubject].find((name) => name && !hasCue(name, "paperwork"));
  if (!subject || newShare(subject, `${title} ${text}`) <= 0.5) return text;
  return `${capitalize(withoutEnding(tidy(subject)))}: ${uncapitalize(text)}`;
}

function retell({ passage, core }: Weighed): string {
  const sentences = withAntecedent(passage, core);
  let text = leadOf(passage, sentences);
  let previous: Sentence | undefined;
  for (const [index, sentence] of sentences.entries()) {
    const words = shorten(tidy(sentence.text));
    const next = sentences[index + 1];
    // A line that announces a code block says nothing without it.
    if (!words || (sentence.text.endsWith(":") && !next?.listed && text && words.length < 50)) continue;
    if (previous && text.length + words.length > ROOM && sentence.role === previous.role) continue;
    const opening = previous && sentence.role !== previous.role ? OPENINGS[sentence.role] : undefined;
    const labelled = opening && !/^(?:fixed|resolved|the (?:root )?(?:fix|cause))\b/i.test(words);
    if (sentence.listed && previous && !opening)
      text = `${withoutEnding(text)}${previous.listed ? ";" : ":"} ${uncapitalize(words)}`;
    else if (!previous && text.endsWith(":")) text += ` ${uncapitalize(words)}`;
    else text += ` ${labelled ? `${opening}: ${uncapitalize(words)}` : words}`;
    text = `${withoutEnding(text.trim())}${text.endsWith("?") ? "" : "."}`;
    previous = sentence;
  }
  return text;
}

function leadOf({ lead }: Passage, sentences: readonly Sentence[]): string {
  const words = withoutEnding(tidy(lead));
  if (!words || hasCue(words, "paperwork") || newShare(words, sentences[0]?.text ?? "") === 0) return "";
  return isStatement(words) || words.split(" ").length > 4 ? `${words}.` : `${words}:`;
}

/** Adds the sentence that an opening "This" refers to, the context of a decision, and its cost. */
function withAntecedent({ sentences }: Passage, core: readonly Sentence[]): Sentence[] {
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
