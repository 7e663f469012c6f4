import { isEnglish } from "./english/grammar.js";
import type { Insight, InsightSources } from "./insight.js";
import { loadParser } from "./read/blocks.js";
import { readPassages } from "./read/read-passages.js";
import { createCorroborator } from "./weigh/corroborate.js";
import { hasCue, isSpecific } from "./weigh/cues.js";
import { type Group, mergeRestatements } from "./weigh/merge.js";
import { cautionFor, withoutOverruled } from "./weigh/trust.js";
import { type Weighed, weigh } from "./weigh/weigh.js";
import { scopeOf, typeOf } from "./word/classify.js";
import { describe } from "./word/description.js";
import { evidenceOf, rationaleOf } from "./word/evidence.js";
import { createSubjectFinder } from "./word/item-subject.js";
import { tagsOf } from "./word/tags.js";
import { type Title, titleOf } from "./word/title.js";

/** The least strength that is worth a reader's time. */
const BAR = 3.5;
const MOST_EVIDENCE = 3;

/** Every insight that is worth a reader's time, strongest first. */
export async function findInsights({ files, diff }: InsightSources): Promise<Insight[]> {
  const parse = await loadParser();
  const passages = files.flatMap((file) => readPassages(file, parse));
  const weighed = passages.map(weigh).filter(({ weight, text }) => Number.isFinite(weight) && isEnglish(text));
  const { groups, rarity } = mergeRestatements(withoutOverruled(weighed));
  const subjectOf = createSubjectFinder(new Set(passages.map(({ source }) => source)));
  const changedFileFor = createCorroborator(diff, files);
  const lines = new Map(files.map(({ path, text }) => [path, text.split("\n")]));

  const insights = groups.flatMap((group): Insight[] => {
    const recurrence = new Set(group.map(({ passage }) => passage.source)).size;
    const changedFile = changedFileFor(group[0].text);
    const support =
      group[0].weight +
      Math.min(recurrence - 1, 3) * 0.5 +
      (group.length > recurrence ? 0.25 : 0) +
      (changedFile ? 0.5 : 0);
    const told =
      support >= BAR - 1 ? bestTold(group, (member) => titleOf(member, subjectOf(member.passage.source))) : undefined;
    if (!told) return [];
    const { main, title } = told;
    // A lesson that its author put into one clear sentence is more often a real one.
    const strength = support + Math.min(title.quality, 6) / 4 - 1;
    if (strength < BAR) return [];
    const description = describe(main, group, title.text, subjectOf(main.passage.source));
    const tags = tagsOf(title.text, description, rarity);
    if (description === "" || tags.length === 0) return [];
    const cited = [main, ...group.filter((member) => member !== main)];
    const caution = cited.slice(0, 7).map(cautionFor).find(Boolean);
    return [
      {
        type: typeOf(main, title.text),
        title: title.text,
        description,
        tags,
        scope: scopeOf(group, title.text),
        rationale: rationaleOf(main, recurrence, changedFile),
        evidence: cited
          .slice(0, MOST_EVIDENCE)
          .map((member) => evidenceOf(member, lines.get(member.passage.source.path) ?? [])),
        strength,
        measured: main.passage.form === "measurement" || hasCue(main.text, "measurement"),
        recurrence,
        actionability: (2 * Number(title.instructs) + Number(main.joined) + Number(isSpecific(title.text))) / 4,
        ...(caution && { caution }),
      },
    ];
  });
  return insights.sort((a, b) => b.strength - a.strength);
}

/** Of the weightiest statements of a lesson, the one that reads best. */
function bestTold(
  group: Group,
  titleFor: (member: Weighed) => Title | undefined,
): { main: Weighed; title: Title } | undefined {
  const merit = ({ main, title }: { main: Weighed; title: Title }): number => main.weight + title.quality;
  return group
    .slice(0, 4)
    .filter(({ weight }) => weight >= group[0].weight - 2)
    .flatMap((main) => {
      const title = titleFor(main);
      return title ? [{ main, title }] : [];
    })
    .sort((a, b) => merit(b) - merit(a))[0];
}
