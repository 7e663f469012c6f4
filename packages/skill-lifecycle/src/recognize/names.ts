import { MemError, maskSecrets } from "@mem/core";
import { shortHash } from "../hash.js";
import { readTask } from "./read-task.js";

const LONGEST_NAME = 64;
const NAME_WORDS = 3;
const HASH_SUFFIX = /-[0-9a-f]{6}$/;

/** A valid Agent Skills name, which cannot leave its folder. Empty when the text has no Latin letter or digit. */
export function slugOf(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
}

export function chosenName(typed: string): string {
  const name = slugOf(maskSecrets(typed));
  if (name !== "") return name;
  throw new MemError("invalid_argument", 'A skill\'s name needs Latin letters or digits, as in "release-notes".');
}

/** At most three plain words of the masked task, or else of the tags, and a hash. */
export function generatedName(task: string, tags: readonly string[], run: string): string {
  const { verb, object } = readTask(task);
  const isPlain = (word: string): boolean => /^[a-z]{2,18}$/.test(word);
  const topic = object.map(slugOf).filter(isPlain);
  const words = topic.length > 0 ? [...(verb ? [verb] : []), ...topic.slice(verb ? 1 - NAME_WORDS : -NAME_WORDS)] : [];
  const fallback = tags.flatMap((tag) => slugOf(tag).split("-")).filter(isPlain);
  return `${(words.length > 0 ? words : fallback).slice(0, NAME_WORDS).join("-") || "task"}-${shortHash(run, 6)}`;
}

export function withoutHash(name: string): string {
  return name.replace(HASH_SUFFIX, "");
}

export function nameWords(name: string): string {
  return withoutHash(name).replace(/[-_]+/g, " ");
}
