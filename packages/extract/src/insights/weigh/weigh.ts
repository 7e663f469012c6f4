import { isInstruction, isReport } from "../english/grammar.js";
import { maskAsides } from "../english/mask.js";
import { verbOf } from "../english/verbs.js";
import type { Section } from "../read/labels.js";
import { hasRole, type Passage, type Sentence } from "../read/passage.js";
import { type Cue, hasCue, isSpecific, signCount } from "./cues.js";

const SECTION_WEIGHTS: Record<Section, number> = {
  lesson: 3,
  problem: 2,
  decision: 2,
  rule: 1.5,
  risk: 1,
  notes: 1,
  result: 1,
  future: 1,
  praise: 0,
  routine: -2,
};
const STAGE_WEIGHTS = { happened: 0.5, unknown: 0, planned: -0.5 };
/** It limits this piece of work, and ends with it. */
const FENCE = /^(?:do not|don't) (?:modify|change|touch|break)\b/i;
/** Sections that are filled in afterwards, in a file that began as a plan. */
const ACCOUNT = /\b(?:(?:work|debug) log|(?:execution|completion) notes|blockers encountered)\b/i;
/** Where an item says what was wrong before it began. */
const MOTIVE = /^(?:why|context|background|motivation|overview|description)\b/i;
/** Enough to make the list, and to come before a passage that merely has the right words. */
const DECLARED_WEIGHT = 4.5;
const PROMISE = /\bwill be \w+ed\b/;
/** "Do not X. It is …": what follows a ban is its reason, with or without "because". */
const IMPLIED_REASON = /^(?:never|do not|don't|avoid) [^.—]{5,160}(?:\. (?:this|it|they|that) | — )/i;
const EMPHASIS = /\b(?:NOT|NEVER|IMPORTANT|CRITICAL|WARNING)\b/;
/** A long passage meets more cues by chance, so only this many sentences count. */
const WINDOW = 4;

export interface Weighed {
  passage: Passage;
  /** The sentences that carry the lesson. */
  core: Sentence[];
  text: string;
  /** It has both a problem and its fix, or a decision and its reason. */
  joined: boolean;
  /** Its author offers it as a lesson, and it is neither a requirement, a procedure nor applause. */
  offered: boolean;
  weight: number;
}

/** How likely one passage is, on its own, to hold a lesson. */
export function weigh(passage: Passage): Weighed {
  const core = coreOf(passage);
  const body = core.map(({ text }) => text).join(" ");
  const text = passage.lead ? `${passage.lead}. ${body}` : body;
  const has = (cue: Cue): boolean => hasCue(text, cue);
  const opensWith = (cue: Cue): boolean => hasCue(text, cue) || (text !== body && hasCue(body, cue));
  const fix = passage.sentences.find(({ role }) => role === "fix")?.text ?? "";
  const solved = fix !== "" && passage.sentences.some(({ role }) => role !== "fix");
  const justified = hasRole(passage, "reason") && passage.sentences.some(({ role }) => role !== "reason");
  const joined = solved || justified;
  const explained = justified || hasRole(passage, "cause") || has("cause");
  const passing = has("passing") && !explained && !has("rule");
  if (opensWith("nothing") || hasCue(fix, "dismissed") || has("template") || passing)
    return { passage, core, text, joined, offered: false, weight: Number.NEGATIVE_INFINITY };

  const { section, form } = passage;
  const fails = has("failure") && section !== "praise";
  const isChore =
    hasCue(body, "chore") || (isReport(body) && (section === undefined || section === "notes") && !has("rule"));
  const repaired = solved || (fails && opensWith("repair"));
  const gains = form === "measurement" || has("gain");
  const signs = signCount(text);
  // A wish under "Problem", and a risk that names nothing, are how every proposal is filled in.
  const isWish = /^(?:the )?problems?\b/i.test(passage.sectionName) && !fails && !has("lack");
  const isProcedure =
    section !== "decision" &&
    core.some(
      ({ text, listed }, index) =>
        !listed && core[index + 1]?.listed && verbOf(text.split(" ")[0] ?? "")?.form === "base",
    );
  const points: [applies: boolean, points: number][] = [
    [
      true,
      STAGE_WEIGHTS[ACCOUNT.test(passage.sectionName) ? "happened" : passage.source.stage] +
        (section ? SECTION_WEIGHTS[section] : 0),
    ],
    [explained, 1.5],
    [justified && section === "decision", 0.5],
    [repaired && !isWish, section === "risk" ? 0.5 : 1.5],
    [!explained && IMPLIED_REASON.test(maskAsides(body)) && !FENCE.test(body), 1],
    [gains, 1.5],
    [fails, 1],
    [fails && explained && section === "notes" && MOTIVE.test(passage.sectionName), 0.5],
    [has("contrast"), 1],
    [section === "future" && has("proposal"), 1],
    [has("rule"), 1],
    [has("discovery"), 1],
    [has("measurement") || form === "measurement", 0.5],
    [isSpecific(text), 0.5],
    [hasRole(passage, "lesson") || EMPHASIS.test(text), 0.5],

    [opensWith("requirement"), -3],
    [has("forecast"), -2],
    [PROMISE.test(body) && !joined && !fails, -2],
    [isWish, -3],
    [isProcedure, -3],
    [has("housekeeping") && section !== "lesson", -2],
    [opensWith("intent") && !fails, -1],
    // That something failed, with no cause and no name, teaches nothing.
    [fails && signs === 1 && !joined && !explained && !isSpecific(text) && section !== "lesson", -1],
    [section === "risk" && !isSpecific(text), -1],
    [section === "decision" && !joined && signs === 0 && !isInstruction(passage.lead), -1],
    [form === "task", -1],
    [passage.minor, -1],
    [has("praise") && !fails, -1],
    [isChore && !joined && !fails && !has("contrast"), -1],
    [FENCE.test(body), -1],
    [core[0]?.role === "reason" || core[0]?.role === "cost", -1.5],
    [hasCue(maskAsides(core[0]?.text ?? ""), "paperwork"), -1],
    [text.split(" ").length < 10 && !gains && signs === 0, -1],
    [form === "row", -0.5],
  ];
  const earned = points.reduce((sum, [applies, value]) => sum + (applies ? value : 0), 0);
  const isApplause = has("applause") && !fails && !explained;
  const offered =
    passage.declared === true && !isApplause && !opensWith("requirement") && !isProcedure && !FENCE.test(body);
  return { passage, core, text, joined, offered, weight: offered ? Math.max(earned + 0.5, DECLARED_WEIGHT) : earned };
}

function coreOf({ sentences }: Passage): Sentence[] {
  const told = sentences.filter(({ role }) => role !== "context" && role !== "cost");
  if (told.length === 0) return sentences.slice(0, WINDOW);
  if (told.length <= WINDOW) return told;
  if (told.some(({ role }) => role !== told[0]?.role)) {
    const seen = new Map<string, number>();
    return told.filter(({ role }) => (seen.set(role, (seen.get(role) ?? 0) + 1).get(role) ?? 0) <= 3);
  }
  const signs = told.map(({ text }) => signCount(text));
  const totals = signs.map((_, start) => signs.slice(start, start + WINDOW).reduce((sum, count) => sum + count, 0));
  const start = told.some(({ listed }) => listed) ? 0 : totals.indexOf(Math.max(...totals));
  return told.slice(start, start + WINDOW);
}
