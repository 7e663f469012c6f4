import { tokenize } from "@mem/core/text";
import { capitalize, isInstruction, isReport, isStatement, splitAtVerb, uncapitalize } from "../english/grammar.js";
import { codeSpans, maskAsides, replaceInProse } from "../english/mask.js";
import { verbOf } from "../english/verbs.js";
import type { Passage } from "../read/passage.js";
import { hasCue, isSpecific } from "../weigh/cues.js";
import type { Weighed } from "../weigh/weigh.js";
import { firstClause, LONGEST_TITLE } from "./clauses.js";
import { termCount } from "./phrase.js";
import { tidy, withoutEnding } from "./tidy.js";
import { isLoose, type TitleOption, titleOptions } from "./title-options.js";

/** Below this no clause of the passage would make sense alone. */
const LEAST_QUALITY = 1.5;
const REPAIRED = /^(?:Fixed|Addressed|Resolved) (?:an? |the )?([\w /-]+?)(?: in `|:)/;
/** Words that fit any subject. */
const FILLER = /\b(?:most|best|comprehensive|simplest|existing|current|patterns?|approach|handling|logic)\b/gi;
const UNNAMED = /^The (?:command|function|script|action|job|utility|helper|component|module|method|feature|code)\b/;
const BENEFIT = /^(?:avoid|prevent|keep|maintain|preserve|ensure|fix|reduce|eliminate|minimize|allow|enable|protect)$/;

/** The best title that the author's own words give. */
export function titleOf(weighed: Weighed, itemSubject: string): TitleOption | undefined {
  const options = titleOptions(weighed);
  const whole = options
    .filter(({ role, text }) => role !== "reason" || isStatement(text))
    .map((option) => (isBareRemedy(option) ? { ...option, quality: option.quality - 3 } : option));
  const [best] = [
    ...whole.map((option) => asRepaired(option, weighed.passage) ?? withSubject(option, weighed.passage, itemSubject)),
    ...withRemedy(options),
    ...withConsequence(options),
    ...withReason(options, weighed.passage),
  ]
    .filter(({ quality, text }) => quality >= LEAST_QUALITY && text.length <= LONGEST_TITLE)
    .sort((a, b) => b.quality - a.quality);
  return best ?? (weighed.offered ? asWritten(weighed, options, itemSubject) : undefined);
}

/** A lesson that its author offers as one is kept however plainly it is put, if it can be read alone. */
function asWritten({ passage, core }: Weighed, options: TitleOption[], itemSubject: string): TitleOption | undefined {
  const sentence = withoutEnding(tidy(core[0]?.text ?? passage.lead));
  const isWhole = !isReport(sentence) && !core[0]?.text.endsWith(":") && sentence.length <= LONGEST_TITLE;
  const whole = { text: sentence, role: "statement" as const, position: 0, instructs: false, quality: 0 };
  const title = [...options.toSorted((a, b) => b.quality - a.quality), ...(isWhole ? [whole] : [])].find(
    ({ text }) => termCount(text) >= 3 && !hasCue(text, "paperwork") && !hasCue(text, "praise"),
  );
  return title && withSubject(title, passage, itemSubject);
}

/** "Restructure the test" names nothing, and makes little sense without its problem. */
function isBareRemedy({ role, text }: TitleOption): boolean {
  return role === "fix" && !isSpecific(text) && /^\w+ the /.test(text);
}

/** "Fixed the login bug: sessions now survive" says how things work, and what it is about. */
function asRepaired(title: TitleOption, { sentences, source }: Passage): TitleOption | undefined {
  const [first = { text: "" }] = sentences;
  const repaired = REPAIRED.exec(maskAsides(first.text))?.[1]?.replace(/ (?:bug|issue|regression|problem)$/, "");
  if (!repaired || title.instructs || !/ (?:now|no longer) /.test(first.text)) return undefined;
  const text = `${capitalize(repaired)}: ${uncapitalize(title.text, source.commonWords)}`;
  return { ...title, role: "fix", text, quality: title.quality + 2 };
}

function isOneClause({ text }: TitleOption): boolean {
  return firstClause(text) === text;
}

/** "Problem; what to do". */
function withRemedy(options: readonly TitleOption[]): TitleOption[] {
  const single = options.filter((option) => isOneClause(option) && option.quality > (option.instructs ? -1.5 : 0));
  const problems = single.filter(
    ({ role, instructs, position, text }) =>
      !instructs &&
      ["problem", "cause", "statement"].includes(role) &&
      (position === 0 || (role === "statement" && hasCue(text, "failure"))),
  );
  const fixes = single.filter(({ role, instructs }) => (role === "fix" || role === "lesson") && instructs);
  return problems.flatMap((problem) =>
    fixes.map((fix) => ({
      text: `${problem.text}; ${fix.text.charAt(0).toLowerCase()}${fix.text.slice(1)}`,
      role: "problem" as const,
      position: 0,
      instructs: true,
      quality: Math.max(problem.quality, fix.quality) + 1.5,
    })),
  );
}

/** "Never run `x`: it wiped the database", where the problem was "Running `x` wiped the database". */
function withConsequence(options: readonly TitleOption[]): TitleOption[] {
  const single = options.filter(isOneClause);
  const bans = single.filter(({ text, instructs }) => instructs && hasCue(text, "prohibition"));
  return single.flatMap((problem) => {
    const { subject = "", predicate = "" } = (!problem.instructs && splitAtVerb(problem.text)) || {};
    return bans
      .filter(({ text }) => hasCue(predicate, "failure") && codeSpans(text).some((code) => subject.includes(code)))
      .map((ban) => ({
        ...ban,
        text: `${ban.text}: it ${predicate}`,
        quality: Math.max(problem.quality, ban.quality) + 1.5,
      }));
  });
}

/** "Decision, because of its reason", or "Decision to avoid …" where the reason is "Avoids …". */
function withReason(options: readonly TitleOption[], { source }: Passage): TitleOption[] {
  const single = options.filter(isOneClause);
  const decisions = single.filter(
    ({ role, text, position }) => role === "decision" && position === 0 && !hasCue(text, "cause"),
  );
  const reasons = single.filter(({ role, instructs }) => role === "reason" && !instructs);
  return decisions.flatMap((decision) =>
    reasons.flatMap(({ text, quality, position }) => {
      const [first = ""] = text.split(" ");
      const verb = verbOf(first);
      const benefit = verb?.form === "present" && BENEFIT.test(verb.base) && !/ and \w+s /.test(text);
      if (!benefit && (position > 0 || !isStatement(text))) return [];
      const ending = benefit
        ? ` to ${verb.base}${text.slice(first.length)}`
        : `, because ${uncapitalize(text, source.commonWords)}`;
      return [{ ...decision, text: decision.text + ending, quality: decision.quality + 1 + quality / 4 }];
    }),
  );
}

/** Puts the headline, the heading or the item's name before a clause that does not say what it is about. */
function withSubject(title: TitleOption, passage: Passage, itemSubject: string): TitleOption {
  const bare = replaceInProse(replaceInProse(title.text, /\s\([^()]*\)/g, ""), FILLER, "");
  const named = isSpecific(bare) || /\s[A-Z]/.test(bare);
  const count = termCount(bare);
  const isMeasurement = passage.form === "measurement";
  // A lesson that is offered as one is meant to hold beyond its item, and may be short.
  const isShort = (least: number): boolean => count < (passage.declared ? 3 : least);
  const vague = isShort(named ? 5 : 7) || isMeasurement || isLoose(title.text) || (!named && UNNAMED.test(bare));
  const thin = vague || isShort(named ? 7 : 8);
  const isName = passage.lead.split(" ").length <= 3 && isSpecific(passage.lead);
  const own = new Set(tokenize(title.text));
  const subjects = [thin || isName ? passage.lead : "", thin ? passage.topic : "", ...(vague ? [itemSubject] : [])];
  for (const subject of subjects.map((name) => withoutEnding(tidy(name)))) {
    const terms = tokenize(subject);
    if (
      terms.length === 0 ||
      hasCue(subject, "paperwork") ||
      isStatement(subject) ||
      isReport(subject) ||
      /ed$/.test(subject)
    )
      continue;
    if (subject === passage.lead && subject.split(" ").length >= 5 && isInstruction(subject)) continue;
    if (terms.filter((term) => own.has(term)).length * 2 >= terms.length) continue;
    const text = `${subject}: ${uncapitalize(title.text, passage.source.commonWords)}`;
    if (text.length > LONGEST_TITLE || text.split(": ").length > 2) continue;
    return { ...title, text, quality: title.quality + (vague ? 1 : 0.5) };
  }
  return title;
}
