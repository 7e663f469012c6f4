import type { Evidence } from "../work-file.js";
import { isInstruction } from "./english/grammar.js";
import type { Insight, InsightSources } from "./insight.js";
import { loadParser } from "./read/blocks.js";
import { readPassages } from "./read/read-passages.js";
import { warningsIn } from "./read/remarks.js";
import { hasCue, isSpecific } from "./weigh/cues.js";
import { withDeclarations } from "./weigh/declared.js";
import { featuresOf, type Weights } from "./weigh/features.js";
import { withoutOverturned } from "./weigh/overturned.js";
import { type Group, pickLessons } from "./weigh/pick.js";
import { isJoined, type Reading, readingsOf } from "./weigh/reading.js";
import { cautionFor } from "./weigh/trust.js";
import { WEIGHTS } from "./weigh/weights.js";
import { scopeOf, typeOf } from "./word/classify.js";
import { describe } from "./word/description.js";
import { evidenceOf, rationaleOf } from "./word/evidence.js";
import { tagsOf } from "./word/tags.js";
import { excerptOf, titleOf } from "./word/title.js";

export { LEANINGS } from "./weigh/features.js";

/** The lowest chance of being a lesson at which a passage is still suggested. */
const BAR = 0.43;
const MOST_EVIDENCE = 3;

type Cite = (reading: Reading) => Evidence;

/** Every insight that is worth a reader's time, strongest first. */
export async function findInsights(sources: InsightSources, { weights = WEIGHTS, bar = BAR } = {}): Promise<Insight[]> {
  const { readings, cite } = await read(sources);
  return pickLessons(readings, weights, bar)
    .map((group) => insightOf(group, cite))
    .filter(({ title, description }) => title !== "" && description !== "");
}

/** Every passage with its features, to fit the weights on. */
export async function measurePassages(sources: InsightSources): Promise<{ features: Weights; evidence: Evidence }[]> {
  const { readings, cite } = await read(sources);
  return readings.map((reading) => ({ features: featuresOf(reading), evidence: cite(reading) }));
}

async function read({ files, remarks = [] }: InsightSources): Promise<{ readings: Reading[]; cite: Cite }> {
  const parse = await loadParser();
  const passages = [
    ...files.flatMap((file) => withDeclarations(readPassages(file, parse))),
    ...remarks.flatMap((file) => warningsIn(file, parse)),
  ];
  const lines = new Map([...files, ...remarks].map(({ path, text }) => [path, text.split("\n")]));
  return {
    readings: withoutOverturned(readingsOf(passages)),
    cite: (reading) => evidenceOf(reading, lines.get(reading.passage.source.path) ?? []),
  };
}

function insightOf(group: Group, cite: Cite): Insight {
  // When several passages state one lesson, the first that has a title represents them.
  const main = group.slice(0, MOST_EVIDENCE).find(titleOf) ?? group[0];
  const tellings: Group = [main, ...group.filter((member) => member !== main).slice(0, MOST_EVIDENCE - 1)];
  const ownTitle = titleOf(main);
  const title = ownTitle ?? excerptOf(main);
  const description = describe(tellings);
  const type = typeOf(main, title);
  const tags = tagsOf(title, description);
  const recurrence = new Set(group.map(({ passage }) => passage.source)).size;
  const caution = tellings.map(({ passage }) => cautionFor(passage)).find(Boolean);
  return {
    type,
    title,
    description,
    tags: tags.length > 0 ? tags : [type],
    scope: scopeOf(group, title),
    rationale: rationaleOf(main, recurrence),
    evidence: tellings.map(cite),
    strength: group[0].chance,
    measured: main.passage.form === "measurement" || hasCue(main.text, "measurement"),
    recurrence,
    actionability: (2 * Number(isInstruction(title)) + Number(isJoined(main.passage)) + Number(isSpecific(title))) / 4,
    ...(caution && { caution }),
    ...(!ownTitle && { needsWords: true }),
  };
}
