import { hasRole } from "../read/passage.js";
import { hasCue } from "./cues.js";
import { chanceOf, type Weights } from "./features.js";
import { isJoined, likeness, type Reading } from "./reading.js";

/** What its author offers as a lesson makes the list, however plainly it is put. */
const DECLARED_CHANCE = 0.5;
/** A mention in a checklist or a requirement is no restatement. */
const RESTATING_CHANCE = 0.15;
const SAME_LESSON = 0.24;
const SAME_AMONG_SIBLINGS = 0.6;
/** Only these are compared with each other, which keeps the time linear. */
const MOST_WEIGHED = 400;

export interface Weighed extends Reading {
  chance: number;
}

/** The passages that state one lesson, the likeliest first. */
export type Group = [Weighed, ...Weighed[]];

/** Takes the likeliest passages down to `bar`. One that repeats an earlier pick joins it. */
export function pickLessons(readings: readonly Reading[], weights: Weights, bar: number): Group[] {
  const weighed = readings.map((reading) => {
    const chance = chanceOf(reading, weights);
    const isOffered = reading.passage.declared && !hasCue(reading.text, "requirement");
    return { ...reading, chance: isOffered ? Math.max(chance, DECLARED_CHANCE + chance / 10) : chance };
  });
  const likely = weighed.filter(({ chance }) => chance >= RESTATING_CHANCE).sort((a, b) => b.chance - a.chance);
  const groups: Group[] = [];
  for (const next of likely.slice(0, MOST_WEIGHED)) {
    const group = groups.find(([first]) => isSameLesson(first, next));
    if (group) group.push(next);
    else if (next.chance >= bar) groups.push([next]);
  }
  return groups.some(([first]) => isExperience(first)) ? groups : [];
}

function isSameLesson(a: Reading, b: Reading): boolean {
  const [ours, theirs] = [a.passage, b.passage];
  if (ours.source !== theirs.source || ours.sectionName !== theirs.sectionName)
    return likeness(a.terms, b.terms) > SAME_LESSON;
  // The rows of a benchmark are one result, and a cause told in several entries is one cause.
  if (ours.form === "measurement" && theirs.form === "measurement") return true;
  if (/\bcause\b/i.test(ours.sectionName) && ours.topic === theirs.topic && !ours.lead && !theirs.lead) return true;
  // Entries that an author set side by side, as lessons or under their own headlines, are meant to differ.
  const areSiblings = (ours.declared && theirs.declared) || (ours.lead && theirs.lead && ours.lead !== theirs.lead);
  return likeness(a.terms, b.terms) > (areSiblings ? SAME_AMONG_SIBLINGS : SAME_LESSON);
}

/** Whether it has a reason, a fault or a finding. Routine work has only wishes, steps and imagined risks. */
function isExperience({ passage, text }: Reading): boolean {
  if (passage.declared || passage.form === "measurement") return true;
  if (passage.section === "risk" && !text.includes("`")) return false;
  const cues = ["cause", "failure", "contrast", "discovery"] as const;
  return isJoined(passage) || hasRole(passage, "cause") || cues.some((cue) => hasCue(text, cue));
}
