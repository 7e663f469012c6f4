import { isClause, isStatement } from "../english/grammar.js";
import { maskCode } from "../english/mask.js";
import type { Section } from "../read/labels.js";
import { hasRole } from "../read/passage.js";
import { type Cue, hasCue, isSpecific, signCount } from "./cues.js";
import { isJoined, type Reading } from "./reading.js";

type Feature = (reading: Reading) => number | boolean;

function under(section: Section): Feature {
  return ({ passage }) => passage.section === section;
}

function cue(name: Cue): Feature {
  return ({ text }) => hasCue(text, name);
}

function prose(pattern: RegExp): Feature {
  return ({ text }) => pattern.test(maskCode(text));
}

const FOR = {
  underLessons: under("lesson"),
  underProblems: under("problem"),
  underDecisions: under("decision"),
  underRules: under("rule"),
  underCause: ({ passage }) => passage.headings.some((name) => /\bcauses?\b/i.test(name)),
  underWhy: ({ passage }) => /^why/i.test(passage.headings.at(-1) ?? ""),
  underSolution: ({ passage }) => /solution|fix/i.test(passage.headings.at(-1) ?? ""),
  writtenAfter: ({ passage }) => passage.source.stage === "happened",
  declared: ({ passage }) => passage.declared === true,
  hasDecision: ({ passage }) => hasRole(passage, "decision"),
  hasFix: ({ passage }) => hasRole(passage, "fix"),
  joined: ({ passage }) => isJoined(passage),
  wholeSentences: ({ core }) => core.filter(({ text }) => isClause(text)).length / (core.length || 1),
  cause: cue("cause"),
  failure: cue("failure"),
  contrast: cue("contrast"),
  rule: cue("rule"),
  discovery: cue("discovery"),
  gain: ({ passage, text }) => passage.form === "measurement" || hasCue(text, "gain"),
  unasked: prose(/\b(?:defaults?|silently|implicit\w*|automatically)\b/i),
  namesCode: ({ text }) => isSpecific(text),
} satisfies Record<string, Feature>;

const AGAINST = {
  underRoutine: under("routine"),
  writtenBefore: ({ passage }) => passage.source.stage === "planned",
  inRequirements: ({ passage }) => /(?:^|\/)spec\.md|requirements[^/]*$/i.test(passage.source.path),
  task: ({ passage }) => passage.form === "task",
  minor: ({ passage }) => passage.minor,
  enumerates: ({ core }) => core.filter(({ listed }) => listed).length / (core.length || 1),
  labels: ({ text }) => Math.min(3, maskCode(text).split(":").length - 1) / 3,
  requirement: cue("requirement"),
  praise: cue("praise"),
  housekeeping: cue("housekeeping"),
  aboutProcess: prose(/\b(?:stor(?:y|ies)|tasks?|phases?|epics?|specs?|plans?|PR|scope|sprint)\b/i),
  aboutTests: prose(/\b(?:tests?|verif\w+|coverage)\b/i),
  aboutAuthor: prose(/\bI\b/),
  unchanged: prose(/\b(?:existing|already|unchanged|consisten\w+|follows?|preserv\w+|maintain\w*|remains?)\b/i),
} satisfies Record<string, Feature>;

const OTHERS = {
  bias: () => 1,
  underRisks: under("risk"),
  underNotes: under("notes"),
  underFuture: under("future"),
  inDesign: ({ passage }) => /(?:research|design)[^/]*$/i.test(passage.source.path),
  listEntry: ({ passage }) => passage.listed,
  opensList: ({ core }) => core.some(({ text }) => text.endsWith(":")),
  opensWithSigns: ({ core }) => signCount(core[0]?.text ?? "") / 2,
  states: ({ core }) => core.some(({ text }) => isStatement(text)),
  lack: cue("lack"),
  should: prose(/\bshould\b/i),
  pastTense: prose(/\b(?:was|were|had|did)\b/),
  length: ({ terms }) => 1.5 * Math.log(1 + Math.min(terms.size, 40)),
  itemSize: ({ passageCount }) => Math.log(Math.max(passageCount, 10)) / 3,
} satisfies Record<string, Feature>;

/** What can be said of a passage. `npm run fit:extract` finds what each is worth, and writes that to `weights.ts`. */
const FEATURES = Object.entries<Feature>({ ...FOR, ...AGAINST, ...OTHERS });

export type Weights = Record<string, number>;

/** The side that each feature is expected to take: 1, -1 or 0. The fit starts from there, and may end elsewhere. */
export const LEANINGS: Weights = Object.fromEntries(
  FEATURES.map(([name]) => [name, Number(name in FOR) - Number(name in AGAINST)]),
);

export function featuresOf(reading: Reading): Weights {
  return Object.fromEntries(FEATURES.map(([name, feature]) => [name, Number(feature(reading))]));
}

/** The chance that a passage holds a lesson. */
export function chanceOf(reading: Reading, weights: Weights): number {
  const sum = Object.entries(featuresOf(reading)).reduce((total, [name, x]) => total + x * (weights[name] ?? 0), 0);
  return 1 / (1 + Math.exp(-sum));
}
