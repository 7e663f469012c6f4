import { wordSet } from "@mem/core/internal";
import { type Means, meansOf } from "./means.js";
import { type Quantity, readNumbers } from "./quantities.js";
import {
  BLAME,
  CONDITION_WORDS,
  LEADING_NEGATORS,
  NEGATORS,
  PRAISE,
  PREFERRING,
  RULE_WORDS,
  rootOf,
  SCOPE_WORDS,
} from "./vocabulary.js";
import { readWords, type Word } from "./words.js";

/** What one clause is for or against. */
export interface Claim {
  favours: boolean;
  /** A `rule` tells what to do, a `verdict` how a thing turned out; a `warning` is a red flag's plain statement. */
  kind: "rule" | "verdict" | "warning" | "statement";
  /** The terms of the thing itself, in order. */
  subject: string[];
  /** Where or when it applies. */
  scope: string[];
  /** The alternative that it turns down: B in "use A, not B". */
  rejected: string[];
  /** Whether it only says to do `without` the rejected thing. */
  omits: boolean;
  /** The term of its first word, articles aside. */
  opener?: string;
  /** Whether it opens with a way of working, as in "caching prices". */
  namesPractice: boolean;
  means?: Means;
  /** The two sides of a "before" or an "after". */
  order?: { first: string[]; second: string[] };
  /** Pairs of terms that stand side by side. */
  phrases: [string, string][];
  quantities: Quantity[];
  labels: string[];
}

const CLAUSE_ENDS = wordSet("; . ! ? — 。 but so");
const EXCEPTIONS = wordSet("without unless until outside except");
const OUTDOES = wordSet("outperforms outperform beats beat replaces supersedes");
const AUXILIARIES = wordSet("do does always never not please must should we");
const COPULAS = wordSet("is are was were has have");
const LACK =
  /\b(?:(?:has|have|had) no|(?:does|did|is|are|was|were) not)\b(?! (?:allowed|permitted|supported|needed|suit\w*|fit|work|scale|belong|place|for|to|an?|the)\b)/;
const MAX_CLAIMS = 6;

export function readClaims(text: string, isRedflag: boolean): Claim[] {
  const clauses: Word[][] = [[]];
  const words = readWords(text);
  for (const [at, word] of words.entries()) {
    const opensAdvice =
      /^(?:,|:|and)$/.test(word.text) && /^(?:never|always|avoid|do|use)$/.test(words[at + 1]?.text ?? "");
    if (CLAUSE_ENDS.has(word.text) || opensAdvice) clauses.push([]);
    else clauses.at(-1)?.push(word);
  }
  const claims = clauses
    .slice(0, MAX_CLAIMS)
    .map((clause, at) => readClaim(withoutReason(clause), isRedflag && at === 0));
  return claims.filter(({ subject, rejected }) => subject.length + rejected.length > 0);
}

/** The clause without its reason, which does not narrow it: "never use X, because Y" is against X everywhere. */
function withoutReason(clause: readonly Word[]): Word[] {
  const ruleAt = clause.findIndex((word, at) => isRuleWord(word, at) || NEGATORS.has(word.text));
  const subjectAt = clause.findIndex(({ terms }, at) => at > ruleAt && terms.length > 0);
  const [advice] = cutAt(clause, ({ text }, at) => {
    if (text === "because" || text === "since") return at > 1;
    const explains = text === ":" || (/^[,(]$/.test(text) && /^(?:as|which|it|they)$/.test(clause[at + 1]?.text ?? ""));
    return explains && ruleAt >= 0 && subjectAt >= 0 && at > subjectAt;
  });
  return advice;
}

function readClaim(clause: readonly Word[], isRedflag: boolean): Claim {
  const { quantities, labels, rest } = readNumbers(clause);
  const { kept, rejected } = splitAlternative(rest);
  const [main, condition] = cutAt(kept, ({ text }, at) => at > 1 && CONDITION_WORDS.has(text));
  let [advice, exception] = cutAt(main, ({ text }, at) => at > 0 && EXCEPTIONS.has(text));

  const verdictAt = advice.findIndex((word, at) => isVerdict(word, advice.slice(0, at), advice[at + 1]));
  const isRule = advice.some((word, at) => (verdictAt < 0 || at < verdictAt) && isRuleWord(word, at));
  const verdict = isRule || (isRedflag && isUnqualifiedPraise(advice, verdictAt)) ? undefined : advice[verdictAt];
  const reportsLack = isRedflag && !isRule && !verdict && describesLack(advice);
  const negations = reportsLack ? 0 : countNegations(verdict ? advice.slice(0, verdictAt) : advice);
  let favours = (negations % 2 === 0) !== BLAME.has(verdict?.text ?? "");
  const omits = favours && exception[0]?.text === "without";
  if (exception.length > 0) {
    // "Never deploy without tests" asks for tests; "deploy without tests" turns them down.
    if (omits) rejected.push(...exception);
    if (favours) exception = [];
    favours = true;
  }

  const outcome = verdict ? advice.slice(verdictAt) : [];
  if (verdict) [advice] = cutAt(advice, ({ text }, at) => at === verdictAt || (at > 0 && COPULAS.has(text)));
  const firstTerm = advice.findIndex(({ terms }) => terms.length > 0);
  const [subject, scope] = cutAt(advice, ({ text }, at) => at > firstTerm && SCOPE_WORDS.has(text));
  const [, outcomeScope] = cutAt(outcome, ({ text }) => SCOPE_WORDS.has(text));
  const isWarning = isRedflag && !isRule && !verdict && negations === 0 && rejected.length === 0;
  return {
    favours,
    kind: verdict ? "verdict" : isWarning ? "warning" : isRule || negations > 0 ? "rule" : "statement",
    subject: termsOf(subject),
    scope: termsOf([...scope, ...outcomeScope, ...exception, ...condition]),
    rejected: termsOf(rejected),
    omits,
    opener: clause.find(({ text }) => !/^(?:the|an?|all|our)$/.test(text))?.terms[0],
    namesPractice: /^(?!missing|string|forgetting)\w{3,}ing$/.test(clause[0]?.text ?? ""),
    means: verdict ? undefined : meansOf(advice),
    order: readOrder(advice),
    phrases: phrasesOf(kept),
    quantities,
    labels,
  };
}

function isRuleWord({ text }: Word, at: number): boolean {
  return RULE_WORDS.has(text) || text === "never" || text === "avoid" || (at === 0 && text === "do");
}

/** A verdict follows its subject, so "break the build" and "a good name" give none. */
function isVerdict({ text }: Word, before: readonly Word[], next?: Word): boolean {
  if (!PRAISE.has(text) && !BLAME.has(text)) return false;
  // "Docker breaks on ARM" reports a fault; it does not blame Docker.
  if (/^(?:leaks|breaks|broke)$/.test(text) && SCOPE_WORDS.has(next?.text ?? "")) return false;
  return before.some(({ terms }) => terms.length > 0) && !/^(?:to|the|root|with|as)$/.test(before.at(-1)?.text ?? "");
}

/** In a red flag, "X reduces throughput" praises nothing. */
function isUnqualifiedPraise(words: readonly Word[], at: number): boolean {
  return PRAISE.has(words[at]?.text ?? "") && countNegations(words.slice(0, at)) === 0;
}

/** The red flag "the mailer has no timeout" complains of a lack. It does not advise against timeouts. */
function describesLack(words: readonly Word[]): boolean {
  const subjectAt = words.findIndex(({ terms }) => terms.length > 0);
  const rest = words.slice(subjectAt + 1).map(({ text }) => text);
  return subjectAt >= 0 && LACK.test(rest.join(" "));
}

function countNegations(words: readonly Word[]): number {
  const verbAt = words.findIndex(({ text }) => !AUXILIARIES.has(text));
  // In "cache results to avoid refetching", the purpose is not the advice.
  const isPurpose = (at: number): boolean => at > verbAt + 1 && words[at - 1]?.text === "to";
  const negators = words.filter(
    ({ text }, at) => (NEGATORS.has(text) && !isPurpose(at)) || (at === verbAt && LEADING_NEGATORS.has(text)),
  );
  return negators.length + words.filter(({ text }) => withoutPrefix(text) !== undefined).length;
}

/** "pinned" for "unpinned", and "root" for "non-root". */
function withoutPrefix(text: string): string | undefined {
  return /^(?:un(?!der|i[tfoq]|ited|used|expected)(?=\w{3,}ed$)|non(?=\w{4}|\w\w[^e]))(\w+)$/.exec(text)?.[1];
}

function splitAlternative(words: readonly Word[]): { kept: Word[]; rejected: Word[] } {
  const prefers = words.some(({ text }) => PREFERRING.has(rootOf(text)));
  const leaves = /^(?:switch|migrat|mov)/;
  const start = words.findIndex(({ text }, at) => {
    const before = words[at - 1]?.text ?? "";
    if (text === "not") return /^(?:,|and|\()$/.test(before);
    if (text === "replace" || text === "replaced") return at <= 1 && words.some((word) => word.text === "with");
    if (text === "from") return leaves.test(before) && words.some((word) => word.text === "to");
    return text === "insteadof" || (text === "over" && prefers) || (at > 0 && OUTDOES.has(text));
  });
  if (start < 0) return { kept: [...words], rejected: [] };
  const [rejected, after] = cutAt(
    words.slice(start + 1),
    ({ text }, at) => at > 0 && (/^(?:,|\)|to)$/.test(text) || SCOPE_WORDS.has(text) || CONDITION_WORDS.has(text)),
  );
  const before = words.slice(0, start).filter(({ text }) => !/^migrat/.test(text) || words[start]?.text !== "from");
  return { kept: [...before, ...after], rejected };
}

function readOrder(words: readonly Word[]): Claim["order"] {
  const [left, right] = cutAt(words, ({ text }) => text === "before" || text === "after");
  const [a, b] = [termsOf(left), termsOf(right)];
  if (a.length === 0 || b.length === 0) return undefined;
  return right[0]?.text === "before" ? { first: a, second: b } : { first: b, second: a };
}

function phrasesOf(words: readonly Word[]): [string, string][] {
  return words.flatMap((word, at): [string, string][] => {
    const [previous, term] = [words[at - 1]?.terms.at(-1), word.terms.at(-1)];
    return previous && term ? [[previous, term]] : [];
  });
}

function termsOf(words: readonly Word[]): string[] {
  const terms = words.flatMap((word) => {
    const positive = withoutPrefix(word.text);
    return positive ? (readWords(positive)[0]?.terms ?? []) : word.terms;
  });
  return [...new Set(terms)];
}

function cutAt(words: readonly Word[], isCut: (word: Word, at: number) => boolean): [Word[], Word[]] {
  const at = words.findIndex(isCut);
  return at < 0 ? [[...words], []] : [words.slice(0, at), words.slice(at)];
}
