import { tokenize } from "@mem/core/text";
import { shortSha256 } from "../hash.js";
import { readTask } from "./read-task.js";
import { OPPOSED_ACTIONS, usualForm } from "./vocabulary.js";

const MAX_TERMS = 24;
const HEAD_WEIGHT = 1.3;
const OTHER_ACTION = 0.5;
const UNKNOWN_ACTION = 0.75;
const LATER_ACTION = 0.85;
const DENSE_OVERLAP = 3;
const CONTEXT_SHARE = 0.25;

/** The likeness above which two tasks are of one kind. */
export const SAME_KIND = 0.55;

interface Fingerprint {
  action: string;
  laterActions: string[];
  verb: string;
  object: Map<string, number>;
  terms: Set<string>;
}

/**
 * `action|verb|head|other object terms|context terms|later actions`, or `""` when the text says nothing. Each term is 16 bits of
 * a hash: enough to compare two short texts, and too little to give back a secret. Sorting drops the word order.
 */
export function fingerprintOf(text: string, tags: readonly string[] = []): string {
  const { verb = "", action, laterActions, object, context } = readTask(text);
  if (object.length === 0) return "";
  const parts = [[action ?? ""], [verb], object.slice(-1), object.slice(0, -1), [...tags, ...context], laterActions];
  return parts.map(hashTerms).join("|");
}

/** From 0 to 1: how well a task fits the wordings that a skill is known by, each alone or all together. */
export function fit(fingerprint: string, known: readonly string[]): number {
  const task = parse(fingerprint);
  const wordings = known.filter((wording) => wording !== "").map(parse);
  const best = Math.max(0, ...wordings.map((wording) => likeness(wording, task)));
  const pooled = pooledLikeness(task, wordings) ?? best;
  // Resembling one stray wording is not enough, or a skill would drift from task to task.
  return Math.max(pooled, (best + pooled) / 2);
}

/** From 0 to 1: how many terms a task shares with the nearest wording, wherever they stand. Too loose to act on unasked. */
export function resemblance(fingerprint: string, known: readonly string[]): number {
  const task = parse(fingerprint);
  const shares = known.map(parse).map((wording) => {
    const shared = [...task.terms].filter((term) => wording.terms.has(term) || wording.verb === term).length;
    const overall = shared / Math.sqrt(task.terms.size * wording.terms.size || 1);
    const objects = (coverage(task, wording) + coverage(wording, task)) / 2;
    return areOpposed(task, wording) ? 0 : ((overall + objects) / 2) * Math.sqrt(actionAgreement(task, wording));
  });
  return Math.max(0, ...shares);
}

/** Whether a task undoes what the wordings do, as deleting a chart undoes creating one. */
export function undoes(fingerprint: string, known: readonly string[]): boolean {
  const [task, wordings] = [parse(fingerprint), known.map(parse)];
  return (
    wordings.some((wording) => areOpposed(task, wording)) && wordings.every(({ action }) => action !== task.action)
  );
}

let opposed: Set<string> | undefined;

function areOpposed(a: Fingerprint, b: Fingerprint): boolean {
  opposed ??= new Set(OPPOSED_ACTIONS.map((pair) => pair.map((action) => hashTerms([action])).join()));
  return opposed.has(`${a.action},${b.action}`) || opposed.has(`${b.action},${a.action}`);
}

/** What recurs in a skill's wordings is its subject, and what occurs once is a circumstance of that run. */
function pooledLikeness(task: Fingerprint, wordings: readonly Fingerprint[]): number | undefined {
  const terms = new Set(wordings.flatMap((wording) => [...wording.terms]));
  const object = new Map<string, number>();
  for (const term of terms) {
    const count = wordings.filter((wording) => wording.terms.has(term)).length;
    if (count > 1) object.set(term, count - 1);
  }
  if (object.size === 0) return undefined;
  const pool = { action: "", laterActions: [], verb: "", object, terms };
  const agreement = Math.max(...wordings.map((wording) => actionAgreement(wording, task)));
  return Math.sqrt(coverage(pool, task) * coverage(task, pool)) * agreement;
}

/**
 * From 0 to 1: how far each task mentions what the other one works on. Shared circumstances add a little, unshared
 * ones cost nothing, and a different action costs much.
 */
function likeness(first: Fingerprint, second: Fingerprint): number {
  const objects = Math.sqrt(coverage(first, second) * coverage(second, first));
  const shared = [...first.terms].filter((term) => second.terms.has(term)).length;
  const overall = shared / Math.sqrt(first.terms.size * second.terms.size || 1);
  // Long summaries order their clauses freely, so many shared terms can stand in for a shared object.
  // One more shared term is needed when the actions are not known to agree.
  const agreement = actionAgreement(first, second);
  const dense = shared >= DENSE_OVERLAP + Number(agreement < LATER_ACTION) ? Math.sqrt(overall) : 0;
  return Math.max(dense, objects + (1 - objects) * CONTEXT_SHARE * overall) * agreement;
}

function coverage({ object }: Fingerprint, other: Fingerprint): number {
  let [found, total] = [0, 0];
  for (const [term, weight] of object) {
    total += weight;
    if (other.terms.has(term) || other.verb === term) found += weight;
  }
  return found / (total || 1);
}

function actionAgreement(a: Fingerprint, b: Fingerprint): number {
  if (a.action !== "" && a.action === b.action) return 1;
  if (areOpposed(a, b)) return 0;
  if (a.laterActions.includes(b.action) || b.laterActions.includes(a.action)) return LATER_ACTION;
  if (a.action !== "" && b.action !== "") return OTHER_ACTION;
  const mentions = (one: Fingerprint, other: Fingerprint): boolean =>
    one.verb !== "" && (one.verb === other.verb || other.terms.has(one.verb));
  return mentions(a, b) || mentions(b, a) || (a.verb === "" && b.verb === "") ? 1 : UNKNOWN_ACTION;
}

function hashTerms(words: readonly string[]): string {
  const terms = [...new Set(tokenize(words.map(usualForm).join(" ")))].slice(0, MAX_TERMS);
  return terms
    .map((term) => shortSha256(term, 4))
    .sort()
    .join(" ");
}

function parse(fingerprint: string): Fingerprint {
  const [action = [], verb = [], head = [], modifiers = [], context = [], laterActions = []] = fingerprint
    .split("|", 6)
    .map((part) => part.split(" ", MAX_TERMS).filter((term) => term !== ""));
  const object = new Map(modifiers.map((term) => [term, 1]));
  for (const term of head) object.set(term, HEAD_WEIGHT);
  return {
    action: action.join(),
    laterActions,
    verb: verb.join(),
    object,
    terms: new Set([...object.keys(), ...context]),
  };
}
