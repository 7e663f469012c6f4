import { readWords } from "../compare/words.js";
import type { WorkFile } from "../work-file.js";

/** A sentence of the work item that says something was fixed, or that it was not. */
export interface Outcome {
  place: string;
  sentence: string;
  /** The part of the sentence that names what was fixed. */
  clause: string;
  terms: Set<string>;
  isFixed: boolean;
}

export const FIXED = "(?:fixed|resolved|addressed|eliminated|corrected|solved|repaired)";
const SAYS_FIXED = new RegExp(
  String.raw`(?:^|\b(?:we|i|is|are|was|were|been|now|also|has|have|fully|this|which) |[:(—–-] ?)${FIXED}\b(?! (?:at|to|size|width)\b|-)|^(?:this|it) (?:\w+ )?(?:fixes|resolves)\b|\bno longer (?:happens|occurs|reproduces)\b`,
  "i",
);
const TICKED_FIX = /^(?:fix|resolve|eliminate|correct|repair)\b/i;
const NEGATED_FIX = new RegExp(
  String.raw`(?:\b(?:not|never|cannot)|n['’]t)(?: \w+){0,3} (?:${FIXED}|fix|resolve|address)\b`,
  "i",
);
const STILL_OPEN =
  /\b(?:still|remains?|unfixed|unresolved|reverted|rolled back|reopened|regressed|came back|wontfix)\b/i;
const INTENT_HEADING =
  /accept|criteria|definition of done|requirement|goal|objective|plan|future|follow|next|scope|todo|expected|defer|known|open|remaining|risk/i;
const RESULT_HEADING = /log|notes|outcome|result|summary|resolution|fixe[sd]|complet/i;
const INTENT_FILE = /(?:^|[/-])(?:spec|plan|requirements|proposal|design|research)(?:[-.][^/]*)?\.md$/i;
export const PATH = /(?<![\w./-])[\w./-]+\.[a-z]{1,5}\b/g;
const LONGEST_SENTENCE = 600;

export function readOutcomes(files: readonly WorkFile[]): Outcome[] {
  return files.flatMap(({ path, text }) => {
    const isIntentFile = INTENT_FILE.test(path) && !/(?:^|\/)(?:sub)?task[^/]*$/i.test(path);
    return readPassages(text).flatMap(({ line, heading, passage }) => {
      const box = /^\[(.)\] /.exec(passage)?.[1]?.toLowerCase();
      const isIntent = INTENT_HEADING.test(heading) || (isIntentFile && !RESULT_HEADING.test(heading));
      if (box === undefined ? isIntent : box !== "x") return [];
      const sentences = passage.replace(/^\[.\] |\*\*|~~[^~]*~~/g, "").split(/(?<=[.!?])\s+/);
      const isTakenBack = sentences.length > 1 && /\b(?:reverted|rolled back|reopened)\b/i.test(passage);
      return sentences.flatMap((sentence, at) =>
        readSentence(sentence, box === "x" && at === 0).map((outcome) => ({
          ...outcome,
          isFixed: outcome.isFixed && !isTakenBack,
          place: `${path}:${line}`,
        })),
      );
    });
  });
}

function readSentence(sentence: string, isTicked: boolean): Omit<Outcome, "place">[] {
  if (sentence.length > LONGEST_SENTENCE) return [];
  const isDenied = NEGATED_FIX.test(sentence) || STILL_OPEN.test(sentence);
  const clauses = sentence.split(/; |,? (?:but|while|although|whereas|before|after) |,? and (?=(?:then )?\w+ed\b)/);
  return clauses.flatMap((clause, at) => {
    const deniesHere = NEGATED_FIX.test(clause) || STILL_OPEN.test(clause);
    const claimsFix = SAYS_FIXED.test(clause) || (isTicked && at === 0 && TICKED_FIX.test(clause));
    if (!claimsFix && !deniesHere) return [];
    return [{ sentence, clause, terms: termsOf(clause), isFixed: claimsFix && !isDenied }];
  });
}

/** Paragraphs, list items and table rows, with wrapped lines joined. Code and quotations are left out. */
function readPassages(text: string): { line: number; heading: string; passage: string }[] {
  const passages: ReturnType<typeof readPassages> = [];
  let [heading, isFenced, continues] = ["", false, false];
  for (const [at, raw] of text.split("\n").entries()) {
    const line = raw.trim();
    if (/^(?:```|~~~)/.test(line)) isFenced = !isFenced;
    if (!isFenced && /^#{2,6} /.test(line)) heading = line;
    const item = /^(?:[-*+]|\d{1,4}[.)]) +|^\|/.exec(line);
    const last = passages.at(-1);
    const isProse = !isFenced && line !== "" && !/^(?:[#>]|```|~~~|<!--)/.test(line);
    if (isProse && continues && !item && last) last.passage += ` ${line}`;
    else if (isProse)
      passages.push({ line: at + 1, heading, passage: line.slice(item?.[0].length).replaceAll("|", "-").trim() });
    continues = isProse;
  }
  return passages;
}

/** Paths are left out, since naming the file says nothing about which problem is meant. */
export function termsOf(text: string): Set<string> {
  return new Set(readWords(text.replace(PATH, " ")).flatMap(({ terms }) => terms));
}
