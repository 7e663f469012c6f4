import type { When } from "@mem/core";
import { setCosine } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import { findPassage, type Passage } from "@mem/hooks/internal";

import { type Copy, isChangedByPerson, isPersons } from "./plan-copies.js";
import type { RuleFile } from "./read-rule-files.js";
import { overlaps, type Rule, ruleAt, rulesOf } from "./rules.js";

export interface Pairing {
  rules: { rule: Rule; copy?: Copy }[];
  /** Their rules are gone, or are now part of another memory. */
  orphans: (Copy & { isMerged: boolean })[];
  /** The rules whose copies a person deleted. */
  forgotten: Passage[];
}

const SAME_RULE = 0.5;
const MOST_RIVALS = 10;

/** Works out the rules that the files now hold, and which stored copy stands for each. */
export function matchCopies(
  files: readonly RuleFile[],
  answered: readonly Rule[],
  copies: readonly Copy[],
  deleted: readonly Passage[],
): Pairing {
  const places = new Map(copies.map((copy) => [copy, relocate(files, copy.imported)]));
  const hasCopy = ({ file, hash }: Passage): boolean =>
    [...places.values()].some((place) => place?.file === file && place.hash === hash);
  const forgotten = deleted.flatMap((passage) => relocate(files, passage) ?? []).filter((place) => !hasCopy(place));
  const isWanted = (rule: Rule): boolean => !forgotten.some((passage) => overlaps(passage, rule)) || hasCopy(rule);

  // Keep an agent's earlier condition until it answers again for those lines. Never replace a copy that a person
  // edited.
  const standing = copies.flatMap((copy) => {
    const place = places.get(copy);
    const answers = answered.filter((rule) => place && overlaps(rule, place));
    const isCutOtherwise = answers.length > 0 && answers.every(({ hash }) => hash !== place?.hash);
    const stands = answers.length === 0 ? copy.imported.agent : isCutOtherwise && isPersons(copy);
    if (!place || !stands) return [];
    return { rule: ruleAt(place.in, place.from, place.to), copy };
  });
  const cut = [...joinTwins(answered), ...standing.map(({ rule }) => rule)];
  const bodies = new Set(cut.map(({ body }) => body));
  const split = files
    .flatMap(rulesOf)
    .filter((rule) => !cut.some((other) => overlaps(other, rule)) && bodies.size < bodies.add(rule.body).size);
  const open: Pairing["rules"] = [...joinTwins(answered), ...split].filter(isWanted).map((rule) => ({ rule }));

  const free = new Set(copies.filter((copy) => !standing.some((pair) => pair.copy === copy)));
  function pair(fits: (rule: Rule, copy: Copy) => number | boolean): void {
    const candidates = [...free];
    const options = open.flatMap((slot) =>
      slot.copy
        ? []
        : candidates
            .map((copy) => ({ slot, copy, fit: Number(fits(slot.rule, copy)) }))
            .filter(({ fit }) => fit > 0)
            .sort((a, b) => b.fit - a.fit)
            .slice(0, MOST_RIVALS),
    );
    for (const { slot, copy } of options.sort((a, b) => b.fit - a.fit))
      if (!slot.copy && free.delete(copy)) slot.copy = copy;
  }
  pair((rule, { imported, memory }) =>
    imported.hash === rule.hash ? 1 + Number(imported.file === rule.file) + Number(memory.title === rule.title) : 0,
  );
  pair((rule, copy) => {
    const place = places.get(copy);
    return place !== undefined && overlaps(rule, place);
  });
  const terms = new Map<string, Set<string>>();
  const termsOf = (text: string): Set<string> =>
    terms.get(text) ?? (terms.set(text, new Set(tokenize(text))).get(text) as Set<string>);
  pair((rule, { memory }) => {
    const shared = setCosine(termsOf(rule.description), termsOf(memory.description));
    return shared >= SAME_RULE ? shared : 0;
  });

  // A copy that a person reworded no longer resembles its rule, so pair the two by their lines.
  pair((rule, copy) => !places.get(copy) && isChangedByPerson(copy, "description") && overlaps(rule, copy.imported));

  const order = (rule: Rule): number => files.findIndex(({ path }) => path === rule.file);
  const rules = [...standing, ...open].sort((a, b) => order(a.rule) - order(b.rule) || a.rule.from - b.rule.from);
  return {
    rules,
    orphans: [...free].map((copy) => ({ ...copy, isMerged: places.get(copy) !== undefined })),
    forgotten,
  };
}

/** Where a passage now is: in its own file, or else in one that it was moved to. */
function relocate(files: readonly RuleFile[], passage: Passage): (Passage & { in: RuleFile }) | undefined {
  for (const file of files.toSorted((a, b) => Number(b.path === passage.file) - Number(a.path === passage.file))) {
    const lines = findPassage(file.lines, passage);
    if (lines) return { ...passage, ...lines, in: file, file: file.path };
  }
  return undefined;
}

/** Joins the answers for the same lines under one title, which would otherwise be two memories that say the same. */
function joinTwins(rules: readonly Rule[]): Rule[] {
  const joined = new Map<string, Rule>();
  for (const rule of rules) {
    const key = [rule.file, rule.from, rule.to, rule.title].join("\n");
    const twin = joined.get(key);
    joined.set(key, twin ? { ...rule, when: [twin.when as When, rule.when as When].flat() } : rule);
  }
  return [...joined.values()];
}
