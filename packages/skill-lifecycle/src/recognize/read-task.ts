import { STOP_WORDS, stem } from "@mem/core/internal/text";
import { ACTIONS, CONNECTIVES, FILLER } from "./vocabulary.js";

/** A task's wording in parts: "Draft | the release notes | for 2.1 from the merged pull requests". */
export interface TaskWording {
  verb?: string;
  /** The verb's group of synonyms. */
  action?: string;
  object: string[];
  context: string[];
}

const WORD = /[\p{L}\p{N}\p{M}_]+|[,;:.!?(\n]/gu;
const MAX_OBJECT_WORDS = 6;
const MAX_CONTEXT_WORDS = 24;
// Addresses, paths, versions and ids differ on each occasion, and are the likeliest to be private.
const PARTICULAR = /[@\\=]|:\/\/|^[~.]?\/|\/.*[/.]|\d{3}|^\W?v?\d|^.{40}/;

export function readTask(text: string): TaskWording {
  const general = text.replace(/\S+/g, (chunk) => (PARTICULAR.test(chunk) && !/[^\0-\u2e7f]/.test(chunk) ? "" : chunk));
  const wording: TaskWording = { object: [], context: [] };
  let inObject = true;
  for (const word of general.match(WORD) ?? []) {
    const lower = word.toLowerCase();
    if (CONNECTIVES.has(lower) || !/[\p{L}\p{N}]/u.test(word)) inObject &&= wording.object.length === 0;
    else if (STOP_WORDS.has(lower) || FILLER.has(stem(lower))) continue;
    else if (!wording.verb && wording.object.length === 0 && ACTIONS.has(stem(lower))) {
      Object.assign(wording, { verb: lower, action: ACTIONS.get(stem(lower)) });
    } else if (inObject && wording.object.length < MAX_OBJECT_WORDS) wording.object.push(word);
    else if (wording.context.push(word) === MAX_CONTEXT_WORDS) break;
  }
  return wording;
}
