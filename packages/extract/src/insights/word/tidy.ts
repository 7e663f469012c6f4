import { oneLine } from "@mem/core/internal";
import { capitalize, isCommonWord } from "../english/grammar.js";
import { replaceInProse } from "../english/mask.js";

// Pointers into the work item, which mean nothing once it is archived.
const POINTER =
  /\s\((?:see |per |cf\. )?(?:(?:lines?|ACs?|N?FR|req|requirements?|(?:sub)?tasks?|story|phase|epics?|section|decision|commit|iteration|deliverable line)[ :#-]{0,2}\d[^()]*|[A-Z]{1,4}-?\d[\d.]*(?:, [A-Z]{1,4}-?\d+)*|\d+-\d+|see [^()]*|[0-9a-f]{7})\)|\s\[(?:[0-9a-f]{7}|`?[\w./-]+\.\w+(?::[\d,-]+)?`?)\]|\s\((?:fixed|resolved|done)\)|\s?\[(?:AI-Review|Review|Patch|HIGH|MEDIUM|MED|LOW|CRITICAL)\]/gi;
// "The Phase 2 review" says as much, later, as "the review".
const NUMBERED_MODIFIER =
  /(?<=(?:\b[Tt]he|'s) )(?:(?:Phase|Story|Epic|Task|Subtask|iter(?:ation)?)[ -]\d[\d.]* )+(?=[a-z]{3})/g;
const SYMBOLS = /[\u2713\u2717\u2718]|\uFE0F|(?![→↔©®™])\p{Extended_Pictographic}/gu;
const OPENING_LABEL =
  /^(?:(?:the )?(?:note|important|critical|warning|action required|purpose|task|key insight|pre-existing note|observation|update)(?: \([^()]*\))?: |(?:fixed|resolved|accepted|addressed|done|well-handled) [—–-] |(?:however|consequently|therefore|also|additionally|specifically|finally|in short|in addition|as a result), |(?:note|verified|validated|confirmed|the (?:root )?cause (?:is|was)|(?:we|I)(?:'ve| have| also)? (?:learned|learnt|found(?: out)?|discovered|realised|realized)|it turn(?:s|ed) out|turn(?:s|ed) out|learned|discovered) that |(?:it )?turn(?:s|ed) out |TIL:? |[A-Z]{1,3}-\d+(?::| —) |(?:currently|furthermore|upon investigation), |\d{4}-\d\d-\d\d[\d: ]*[:—–-] |\d\d:\d\d[:\d]* (?:[—–-] )?)+/i;

/** A sentence without labels, symbols and pointers into its source. */
export function tidy(text: string): string {
  const bare = replaceInProse(replaceInProse(replaceInProse(text, POINTER, ""), NUMBERED_MODIFIER, ""), SYMBOLS, "");
  const sentence = oneLine(bare);
  const unlabelled = sentence.replace(OPENING_LABEL, "");
  // An author who opens a sentence in lower case with an unknown word is most often spelling a name.
  return unlabelled !== sentence || isCommonWord(sentence.split(" ")[0] ?? "") ? capitalize(unlabelled) : sentence;
}

export function withoutEnding(text: string): string {
  return text.replace(/[\s.,;:!—–-]{1,8}$/, "");
}

/** At most `length` characters, cut after a word. */
export function shortenAtWord(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.lastIndexOf(" ", length - 1);
  return `${withoutEnding(text.slice(0, end > 0 ? end : length - 1))}…`;
}
