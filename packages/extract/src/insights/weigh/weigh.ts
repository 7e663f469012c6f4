import type { Section } from "../read/labels.js";
import { hasRole, type Passage, type Sentence } from "../read/passage.js";
import { type Cue, hasCue, isSpecific } from "./cues.js";

const SECTION_WEIGHTS: Record<Section, number> = {
  lesson: 3,
  problem: 2,
  decision: 2,
  rule: 1.5,
  risk: 1,
  notes: 1,
  result: 1,
  future: 0.5,
  praise: 0,
  routine: -2,
};
const STAGE_WEIGHTS = { happened: 0.5, unknown: 0, planned: -0.5 };
const SIGNS: [Cue, number][] = [
  ["cause", 1.5],
  ["failure", 1],
  ["contrast", 1],
  ["rule", 1],
  ["discovery", 1],
  ["measurement", 0.5],
];
/** A long passage meets more cues by chance, so only this many sentences count. */
const WINDOW = 4;

export interface Weighed {
  passage: Passage;
  /** The sentences that carry the lesson. */
  core: Sentence[];
  text: string;
  /** It has both a problem and its fix, or a decision and its reason. */
  joined: boolean;
  weight: number;
}

/** How likely one passage is, on its own, to hold a lesson. */
export function weigh(passage: Passage): Weighed {
  const core = coreOf(passage);
  const body = core.map(({ text }) => text).join(" ");
  const text = passage.lead ? `${passage.lead}. ${body}` : body;
  const has = (cue: Cue): boolean => hasCue(text, cue);
  const opensWith = (cue: Cue): boolean => hasCue(text, cue) || hasCue(body, cue);
  const fix = passage.sentences.find(({ role }) => role === "fix")?.text ?? "";
  const solved = fix !== "" && passage.sentences.some(({ role }) => role !== "fix");
  const justified = hasRole(passage, "reason") && passage.sentences.some(({ role }) => role !== "reason");
  const joined = solved || justified;
  if (
    opensWith("nothing") ||
    hasCue(fix, "dismissed") ||
    has("template") ||
    (has("passing") && !has("cause") && !has("rule"))
  )
    return { passage, core, text, joined, weight: Number.NEGATIVE_INFINITY };

  const foreseen = passage.section === "risk";
  let weight = STAGE_WEIGHTS[passage.source.stage] + (passage.section ? SECTION_WEIGHTS[passage.section] : 0);
  for (const [cue, points] of SIGNS)
    if (has(cue) || (cue === "cause" && (justified || hasRole(passage, "cause")))) weight += points;
  if (solved || (opensWith("repair") && has("failure"))) weight += foreseen ? 0.5 : 1.5;
  if (hasRole(passage, "lesson")) weight += 0.5;
  if (/\b(?:NOT|NEVER|IMPORTANT|CRITICAL|WARNING)\b/.test(text)) weight += 0.5;
  if (isSpecific(text)) weight += 0.5;
  if (passage.form === "measurement") weight += 2;

  if (opensWith("requirement")) weight -= 3;
  if (has("forecast")) weight -= 2;
  // A wish under "Problem", and a risk that names nothing, are how every proposal is filled in.
  if (passage.section === "problem" && !solved && !has("failure") && !has("lack")) weight -= 1;
  if (foreseen && !isSpecific(text)) weight -= 1;
  if (passage.form === "task") weight -= 1;
  if (passage.form === "row") weight -= 0.5;
  if (has("praise") && !has("failure")) weight -= 1;
  if (hasCue(body, "chore") && !joined) weight -= 1;
  if (hasCue(core[0]?.text ?? "", "paperwork")) weight -= 1;
  if (text.split(" ").length < 10 && passage.form !== "measurement") weight -= 1;
  return { passage, core, text, joined, weight };
}

function coreOf({ sentences }: Passage): Sentence[] {
  const told = sentences.filter(({ role }) => role !== "context" && role !== "cost");
  if (told.length === 0) return sentences.slice(0, WINDOW);
  if (told.length <= WINDOW) return told;
  if (told.some(({ role }) => role !== told[0]?.role)) {
    const seen = new Map<string, number>();
    return told.filter(({ role }) => (seen.set(role, (seen.get(role) ?? 0) + 1).get(role) ?? 0) <= 3);
  }
  const signs = told.map(({ text }) => SIGNS.filter(([cue]) => hasCue(text, cue)).length);
  const totals = signs.map((_, start) => signs.slice(start, start + WINDOW).reduce((sum, count) => sum + count, 0));
  const start = told.some(({ listed }) => listed) ? 0 : totals.indexOf(Math.max(...totals));
  return told.slice(start, start + WINDOW);
}
