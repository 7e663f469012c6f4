import { DO_NOT } from "@mem/core/internal";
import { masked } from "../text.js";
import { mayBeLasting } from "./cues.js";

/** Something lasting that a user said. */
export interface Correction {
  /** The user's own sentence, masked. */
  text: string;
  /** The user asked for it to be remembered. */
  isRequested: boolean;
}

const LONGEST_MESSAGE = 1500;
const LONGEST_SENTENCE = 300;
const HOST_NOTICE =
  /^\s*(?:[<[#/]|Caveat:|This session is being continued|Stop hook|Base directory|Implement the following)/;
const LEAD = String.raw`(?:^|[,:;] )(?:(?:yes|no|ok|okay|and|also|but|please|so)\b[,. ]*)*`;
const RULE_FILE = String.raw`(?:(?:claude|agents|gemini)\.?md|\bskill\b|\b(?:the|your|our) (?:rules|instructions|memory|guidelines))`;

const ASKS_TO_REMEMBER = String.raw`${LEAD}(?:(?:can|could) you )?(?:remember|memori[sz]e|note for (?:the )?future)(?: (?:that|this|to)\b|[:,]| (?=we|always|never|i\b))[:, ]*`;
/** Each is a way to say that something holds beyond the task at hand. A new one needs its words in cues.ts. */
const LASTING = [
  // It says outright that it is meant to last.
  String.raw`\b(?:from now on|going forward|in (?:the )?future,|next time|keep in mind|as a rule|(?:i|we)(?:'ve| have)? (?:already )?told you|how many times)`,
  // It asks for a rule to be written down, or points to one that is.
  String.raw`\b(?:add|put|write|mention|note|update|said|say|says|create|listed|live)\b.{0,60}${RULE_FILE}.{0,80}\b(?:that|when|whenever|before|always|never|only)\b`,
  String.raw`${LEAD}(?:did|does|do|is|are)n'?t\b.{0,40}${RULE_FILE}`,
  // It reproaches the agent for a habit.
  String.raw`\bwhy (?:(?:are|did)n'?t ?(?:you|we)|(?:are|do) you (?:still|keep|always))\b|^shouldn'?t (?:this|that|you|we)\b|${LEAD}(?:stop \w+ing|you keep \w+ing)\b`,
  // It is a rule in form.
  String.raw`${LEAD}(?:(?:you|we) (?:should|must|need to) )?(?:always|never) (?!mind)[a-z]+\b(?<!ed|[^s]s)`,
  String.raw`${LEAD}we (?:only|always|never|${DO_NOT}) (?:use|do|commit|push|run|write|merge|release)\b|\b(?:i|we) prefer\b|\bwe use \S+(?: here|,? not\b)`,
  String.raw`${LEAD}(?:do not|don'?t|make sure)\b.{0,80}\b(?:ever|every|whenever|any ?more|again|because|as (?:that|it)|in this (?:repo|project))\b`,
  String.raw`${LEAD}(?:use \S+(?: \S+)?,? (?:not|instead of|rather than) |(?:don'?t|do not) use\b)`,
];
const ONE_OFF =
  /\b(?:for now|this time|just (?:this )?once|right now|today|for this (?:one|task|pr|change|test)|yet)\b/;

const PASTE_START =
  /^(?:#{1,4} |\*\*|---|here(?: is|'s| are) (?:the|my|an?) .{1,40}\n|.*\b(?:says|said|wrote|output|log|error|comment|review|issue|this|following|readme):\s*\n(?<!remember this:\s*))/m;

let asksToRemember: RegExp | undefined;
let lasting: RegExp | undefined;

/** Finds what is lasting in a user's message. Host notices, pasted text and one-off instructions give `undefined`. */
export function readCorrection(message: string): Correction | undefined {
  if (message.length > 8 * LONGEST_MESSAGE || !mayBeLasting(message) || HOST_NOTICE.test(message)) return undefined;
  const own = ownWords(message);
  if (own.length > LONGEST_MESSAGE) return undefined;
  const sentences = own
    .split(/\n+|(?<=[.!?])\s+/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== "");
  const isRule = (sentence: string): boolean => sentence.length <= LONGEST_SENTENCE && !ONE_OFF.test(lower(sentence));

  asksToRemember ??= new RegExp(ASKS_TO_REMEMBER);
  for (const [at, sentence] of sentences.entries()) {
    const request = isRule(sentence) && asksToRemember.exec(lower(sentence));
    if (!request) continue;
    const rest = sentence.slice(request.index + request[0].length);
    // "Remember this." points at the sentence beside it, and "remember to" is as often about the task at hand.
    const text = /\w \S/.test(rest) ? rest : sentence.slice(0, request.index) || sentences[at + 1] || sentences[at - 1];
    const isRequested = !/ to\b/.test(request[0]) || /\b(?:always|never|whenever|every)\b/i.test(rest);
    // What follows a line that introduces something may be pasted, so it is only proposed.
    const isIntroduced = sentences.slice(0, at).some((earlier) => earlier.endsWith(":"));
    if (text && isRequested)
      return { text: masked(text.replace(/\?$/, ""), LONGEST_SENTENCE), isRequested: !isIntroduced };
  }
  lasting ??= new RegExp(LASTING.join("|"));
  const text = sentences.find((sentence) => isRule(sentence) && lasting?.test(lower(sentence)));
  return text && text.split(" ").length > 2 ? { text: masked(text, LONGEST_SENTENCE), isRequested: false } : undefined;
}

/** Without code, quotations and tagged blocks, and without all that follows a heading or an introduction to a paste. */
function ownWords(message: string): string {
  const prose = message
    .replaceAll("’", "'")
    .replace(/```[\s\S]*?(?:```|$)|<([\w-]+)[^>\n]*>[\s\S]*?<\/\1>|"[^"]{40,}"/g, "\n");
  const paste = lower(prose).search(PASTE_START);
  return prose.slice(0, paste < 0 ? undefined : paste).replace(/^(?:\s*[>|]| {4}|\t).*/gm, "");
}

/** Patterns that ignore case take several times as long to compile, and every prompt would pay. Offsets stay the same. */
function lower(text: string): string {
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}
