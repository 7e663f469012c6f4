import { asInstruction, capitalize } from "../english/grammar.js";
import { replaceInProse } from "../english/mask.js";
import { verbOf } from "../english/verbs.js";

// Pointers into the work item, which mean nothing once it is archived.
const POINTER =
  /\s\((?:see |per |cf\. )?(?:(?:lines?|ACs?|N?FR|req|requirements?|(?:sub)?tasks?|story|phase|epics?|section|decision|commit|iteration|deliverable line)[ :#-]{0,2}\d[^()]*|[A-Z]{1,3}-?\d+|\d+-\d+|see [^()]*|[0-9a-f]{7})\)|\s\[[0-9a-f]{7}\]|\s?\[(?:AI-Review|Review|Patch|HIGH|MEDIUM|MED|LOW|CRITICAL)\]/gi;
const SYMBOLS = /[\u2713\u2717\u2718]|\uFE0F|(?![→↔©®™])\p{Extended_Pictographic}/gu;
const OPENING_LABEL =
  /^(?:(?:the )?(?:note|important|critical|warning|action required|purpose|task|key insight|pre-existing note|observation|update)(?: \([^()]*\))?: |(?:fixed|resolved|accepted|addressed|done|well-handled) [—–-] |(?:however|also|additionally|specifically|finally|in short|in addition|as a result), |(?:note|we (?:learned|found|discovered|realised|realized)|it turn(?:s|ed) out|turn(?:s|ed) out|learned|discovered) that |(?:it )?turn(?:s|ed) out |\d{4}-\d\d-\d\d[\d: ]*[:—–-] |\d\d:\d\d[:\d]* (?:[—–-] )?)+/i;
const CAUSE_FRAME =
  /^(?:(?:the )?(?:root )?cause (?:is|was)(?: that|:)|(?:verified|validated|confirmed|found|noticed) that|(?:the )?main risk is that) /i;
const FIX_FRAME =
  /^(?:(?:fixed|resolved|solved|addressed|mitigated|worked around)(?: it| this)? by ([\w-]+)|the (?:fix|solution|workaround) (?:is|was) to ([\w-]+))/i;

/** A sentence without labels, symbols and pointers into its source. */
export function tidy(text: string): string {
  const bare = replaceInProse(replaceInProse(text, POINTER, ""), SYMBOLS, "");
  return capitalize(bare.replace(/\s+/g, " ").trim().replace(OPENING_LABEL, ""));
}

/** "The root cause was that X" as "X". */
export function withoutCauseFrame(text: string): string {
  return capitalize(text.replace(CAUSE_FRAME, ""));
}

/** "Fixed by pinning X" and "Pinned X" as "Pin X". */
export function asAdvice(text: string): string {
  const [frame, gerund, base] = FIX_FRAME.exec(text) ?? [];
  const verb = base ?? verbOf(gerund ?? "")?.base;
  if (!frame || !verb) return asInstruction(text);
  const rest = text.slice(frame.length).replace(/ and (\w+ing)\b/, (whole, word: string) => {
    const joined = gerund && verbOf(word);
    return joined ? ` and ${joined.base}` : whole;
  });
  return capitalize(verb + rest);
}

export function withoutEnding(text: string): string {
  return text.replace(/[\s.,;:!—–-]{1,8}$/, "");
}
