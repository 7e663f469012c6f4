import type { StoredSkill } from "../files/load-skills.js";
import type { Extraction } from "../input/extraction.js";
import { fingerprintOf, fit, resemblance, SAME_KIND, undoes } from "./fingerprint.js";
import { nameWords, slugOf } from "./names.js";

const LOOK_ALIKES = { most: 3, from: 0.25 };

/** The skill that a run belongs to: by its chosen name, by having been counted before, or by its kind of task. */
export function findMatch(skills: readonly StoredSkill[], extraction: Extraction): StoredSkill | undefined {
  const sameName = skills.find(({ name }) => slugOf(name) === extraction.name);
  if (extraction.named) return sameName ?? skills.find(({ name }) => slugOf(nameWords(name)) === extraction.name);
  return sameName ?? skills.find((skill) => hasCounted(skill, extraction.run)) ?? mostAlike(skills, extraction);
}

export function hasCounted({ meta }: Pick<StoredSkill, "meta">, run: string): boolean {
  return meta.sourceRun === run || meta.runs.includes(run);
}

/** The skills in use that a task may be a rewording of, the likeliest first. */
export function lookAlikes(skills: readonly StoredSkill[], fingerprint: string): StoredSkill[] {
  return skills
    .filter(({ stage }) => stage !== "archived")
    .map((skill) => ({ skill, score: resemblance(fingerprint, [...wordingsOf(skill), ...skill.meta.confirmed]) }))
    .filter(({ score }) => score >= LOOK_ALIKES.from)
    .sort((a, b) => b.score - a.score)
    .slice(0, LOOK_ALIKES.most)
    .map(({ skill }) => skill);
}

export function isUndoneBy(skill: StoredSkill, fingerprint: string): boolean {
  return undoes(fingerprint, [...wordingsOf(skill), ...skill.meta.confirmed]);
}

function mostAlike(skills: readonly StoredSkill[], extraction: Extraction): StoredSkill | undefined {
  const wordings = [extraction.fingerprint, fingerprintOf(extraction.procedure.description ?? "", extraction.tags)];
  const scored = skills
    .map((skill) => {
      // A confirmed wording may share no word with the others, so it is compared alone.
      const groups = [wordingsOf(skill), ...skill.meta.confirmed.map((wording) => [wording])];
      const fits = wordings.flatMap((wording) => groups.map((known) => fit(wording, known)));
      return { skill, score: isUndoneBy(skill, extraction.fingerprint) ? 0 : Math.max(...fits) };
    })
    .filter(({ score }) => score > SAME_KIND);
  const inUse = ({ stage }: StoredSkill): number => Number(stage !== "archived");

  scored.sort(
    (a, b) =>
      inUse(b.skill) - inUse(a.skill) || b.score - a.score || Number(b.skill.meta.named) - Number(a.skill.meta.named),
  );
  return scored[0]?.skill;
}

/** A skill made by the original tool has no fingerprints, so its name stands in. */
function wordingsOf({ name, description, needsProcedure, meta }: StoredSkill): string[] {
  const stored = meta.fingerprints.length > 0 ? meta.fingerprints : [fingerprintOf(nameWords(name), meta.tags)];
  return needsProcedure ? stored : [...stored, fingerprintOf(description.slice(0, 1024), meta.tags)];
}
