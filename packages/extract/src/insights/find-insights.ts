import { isEnglish } from "./english/grammar.js";
import type { Insight, InsightSources } from "./insight.js";
import { loadParser } from "./read/blocks.js";
import type { Source } from "./read/passage.js";
import { readPassages } from "./read/read-passages.js";
import { createCorroborator } from "./weigh/corroborate.js";
import { hasCue, isSpecific, signCount } from "./weigh/cues.js";
import { withDeclarations } from "./weigh/declared.js";
import { type Group, mergeRestatements, withoutRepeats } from "./weigh/merge.js";
import { cautionFor, withoutOverruled } from "./weigh/trust.js";
import { type Weighed, weigh } from "./weigh/weigh.js";
import { scopeOf, typeOf } from "./word/classify.js";
import { describe } from "./word/description.js";
import { evidenceOf, rationaleOf } from "./word/evidence.js";
import { createSubjectFinder } from "./word/item-subject.js";
import { tagsOf } from "./word/tags.js";
import { titleOf } from "./word/title.js";
import type { TitleOption } from "./word/title-options.js";

/** The least strength that is worth a reader's time. */
const BAR = 3;
/** A decision, a cause or a fault is worth it at a little less. */
const LOWER_BAR = 2.5;
/** Unless one lesson is this strong, the item is routine work and its weak passages are noise. */
const ITEM_BAR = 3.5;
/** A mention in a checklist or a requirement is no restatement. */
const RESTATING_WEIGHT = 1;
const MOST_TELLINGS = 6;
const MOST_EVIDENCE = 3;

interface Telling {
  main: Weighed;
  title: TitleOption;
}

interface Item {
  subjectOf: (source: Source) => string;
  changedFileFor: (text: string) => string | undefined;
  linesOf: (source: Source) => readonly string[];
}

/** Every insight that is worth a reader's time, strongest first. */
export async function findInsights({ files, diff }: InsightSources): Promise<Insight[]> {
  const parse = await loadParser();
  const passages = files.flatMap((file) => withDeclarations(readPassages(file, parse)));
  const weighed = passages.map(weigh).filter(({ weight, text }) => weight >= RESTATING_WEIGHT && isEnglish(text));
  const lines = new Map(files.map(({ path, text }) => [path, text.split("\n")]));
  const item: Item = {
    subjectOf: createSubjectFinder(passages),
    changedFileFor: createCorroborator(diff, files),
    linesOf: ({ path }) => lines.get(path) ?? [],
  };
  const insights = mergeRestatements(withoutOverruled(weighed)).flatMap((group) => insightOf(group, item) ?? []);
  insights.sort((a, b) => b.strength - a.strength);
  return insights.some(({ strength }) => strength >= ITEM_BAR) ? withoutRepeats(insights) : [];
}

function insightOf(group: Group, item: Item): Insight | undefined {
  const recurrence = new Set(group.map(({ passage }) => passage.source)).size;
  const changedFile = item.changedFileFor(group[0].text);
  // The goal of the work recurs in every file too, without being a lesson.
  const isTelling = group[0].joined || signCount(group[0].text) > 0;
  const support =
    group[0].weight +
    (isTelling ? Math.min(recurrence - 1, 3) / 2 : 0) +
    (group.length > recurrence ? 0.25 : 0) +
    (changedFile ? 0.5 : 0);
  const telling = support >= LOWER_BAR - 0.5 ? bestTelling(group, item) : undefined;
  if (!telling) return undefined;
  const { main, title } = telling;
  // A lesson that its author put into one clear sentence is more often a real one.
  const clarity = (Math.min(title.quality, 6) - 4) / 4;
  // A lighter passage does not inherit all the weight of one that could not be worded.
  const earned = support + clarity - Math.max(0, group[0].weight - main.weight - 1) / 2;
  const strength = main.offered ? Math.max(earned, ITEM_BAR) : earned;
  const isGrounded = main.passage.section === "decision" || hasCue(main.text, "cause") || hasCue(main.text, "failure");
  if (strength < (isGrounded ? LOWER_BAR : BAR)) return undefined;

  const restatements = group.filter((member) => member !== main).slice(0, MOST_TELLINGS);
  const description = describe(main, restatements, title.text, item.subjectOf(main.passage.source));
  const tags = tagsOf(title.text, description);
  if (description === "" || tags.length === 0) return undefined;
  const cited = [main, ...restatements];
  const caution = cited.map(cautionFor).find(Boolean);
  return {
    type: typeOf(main, title),
    title: title.text,
    description,
    tags,
    scope: scopeOf(group, title.text),
    rationale: rationaleOf(main, recurrence, changedFile),
    evidence: cited.slice(0, MOST_EVIDENCE).map((member) => evidenceOf(member, item.linesOf(member.passage.source))),
    strength,
    measured: main.passage.form === "measurement" || hasCue(main.text, "measurement"),
    recurrence,
    actionability: (2 * Number(title.instructs) + Number(main.joined) + Number(isSpecific(title.text))) / 4,
    ...(caution && { caution }),
  };
}

/** Of the weightiest statements of a lesson, the one that reads best. */
function bestTelling(group: Group, { subjectOf }: Item): Telling | undefined {
  const merit = ({ main, title }: Telling): number => main.weight + title.quality;
  return group
    .slice(0, MOST_TELLINGS)
    .filter(({ weight }) => weight >= group[0].weight - 3)
    .flatMap((main) => {
      const title = titleOf(main, subjectOf(main.passage.source));
      return title ? [{ main, title }] : [];
    })
    .sort((a, b) => merit(b) - merit(a))[0];
}
