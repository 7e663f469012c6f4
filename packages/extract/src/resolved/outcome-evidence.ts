import type { Memory } from "@mem/core";
import { sharedCount } from "@mem/core/internal/text";
import { total } from "../compare/subjects.js";
import { readWords } from "../compare/words.js";
import type { Finding } from "./finding.js";
import { FIXED, type Outcome, PATH, termsOf } from "./outcomes.js";

const HEDGED =
  /\b(?:will|would|should|shall|must|may|might|could|if|once|until|unless|whether|to be|todo|plan(?:s|ned)? to|partial(?:ly)?|partly|mostly|almost|some of|one of|only|except|temporar(?:y|ily)|workaround|probably|hopefully|maybe|seems?|thought|claims?|claimed|attempt(?:ed)?|tried|ensure|verify|confirm|similar|unlike|another|unrelated|nothing|none|neither|but|however|(?:al)?though|upstream|pending)\b|\?$/gi;
const SIDE_MATTER =
  /\b(?:typo|comment|doc|documentation|readme|wording|link|formatting|lint|test|message|note|changelog|description)(?=s?\b)/gi;

/** What the work item's own account shows about one red flag. */
export function weighOutcomes(memory: Memory, outcomes: readonly Outcome[]): Finding | undefined {
  if (outcomes.length === 0) return undefined;
  const issue = issueOf(memory.title);
  const ownText = plain(`${memory.title} ${memory.description} ${memory.body}`);
  const namesMemory = (clause: string): boolean =>
    clause.split(/[^\w-]+/).some((word) => word === memory.id || (word === memory.slug && word.includes("-")));
  const shareOf = ({ terms, clause }: Outcome): number => {
    if (namesMemory(clause)) return 1;
    return sharedCount(issue, terms) < 2 ? 0 : total([...issue].filter((term) => terms.has(term))) / total([...issue]);
  };
  const matches = outcomes
    .map((outcome) => ({ ...outcome, share: shareOf(outcome) }))
    .filter(({ share, sentence }) => share >= 0.5 && !ownText.includes(plain(sentence)))
    .sort((a, b) => b.share - a.share);
  const fix = matches.find(({ isFixed }) => isFixed);
  const denial = matches.find(({ isFixed, share }) => !isFixed && share >= (fix?.share ?? 0.7) - 0.2);
  const quote = ({ place, sentence }: Outcome): string => `${place} says: "${sentence}"`;
  if (!fix) return denial && { confidence: "possibly", evidence: quote(denial), isContrary: true };
  if (denial) return { confidence: "possibly", evidence: `${quote(fix)} But ${quote(denial)}` };

  const isOwnWord = (word: string): boolean => memory.title.toLowerCase().includes(word.toLowerCase());
  const isQualified = [...(fix.sentence.match(HEDGED) ?? []), ...(objectOf(fix.clause).match(SIDE_MATTER) ?? [])].some(
    (word) => !isOwnWord(word),
  );
  const [ownFiles, fixedFiles] = [ownText.match(PATH), fix.clause.toLowerCase().match(PATH)];
  const isElsewhere =
    ownFiles && fixedFiles && !fixedFiles.some((file) => ownText.includes(file.split("/").at(-1) ?? ""));
  const isSameIssue = (fix.share >= 0.75 || (fix.share >= 0.65 && sharedCount(issue, fix.terms) >= 3)) && !isElsewhere;
  const isCertain = !isQualified && (namesMemory(fix.clause) || (isSameIssue && !swapsTerm(issue, fix)));
  return { confidence: isCertain ? "likely" : "possibly", evidence: quote(fix) };
}

/** The terms that name the problem, without its consequences when enough are left. */
function issueOf(title: string): Set<string> {
  const [head = ""] = title.split(/[;—]|,? (?:which|so|because|causes|causing) /);
  const terms = termsOf(head);
  return terms.size >= 3 ? terms : termsOf(title);
}

/**
 * Whether one of the issue's terms is replaced by another: "the invoice export leak" is not "the order export leak".
 */
function swapsTerm(issue: ReadonlySet<string>, { clause }: Outcome): boolean {
  const words = readWords(objectOf(clause).replace(new RegExp(FIXED, "gi"), ""));
  const [ours, theirs] = [[...issue], words.flatMap(({ terms }) => (terms.length > 0 ? terms : [""]))];
  return ours.some((term, at) => {
    if (theirs.includes(term)) return false;
    return [-1, 1].some((step) => {
      const neighbour = theirs.indexOf(ours[at + step] ?? " ");
      const standIn = neighbour < 0 ? undefined : theirs[neighbour - step];
      return standIn !== undefined && standIn !== "" && !issue.has(standIn);
    });
  });
}

/** A clause without its account of how the fix was made. */
function objectOf(clause: string): string {
  return clause.split(/ (?:by|with|using|and added) /)[0] ?? clause;
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[*`>]/g, "").replace(/\s+/g, " ").replace(/\.$/, "");
}
