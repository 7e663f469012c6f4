import type { Cause, Experience, TaskSignature, Verdict } from "@mem/core/internal/experience";
import { tokenize } from "@mem/core/text";
import { describe } from "../route/descriptions.js";
import type { Skill } from "../skills/discover-skills.js";
import { DEFAULT_SIGNATURE, domainOf } from "./signature.js";
import { DOMAIN_CUES } from "./vocabulary.js";

/** The terms of the skills' names and descriptions. A word that is not among them may be anything, a password too. */
export type SkillWords = ReadonlySet<string>;

export function wordsOfSkills(skills: readonly Skill[]): SkillWords {
  return new Set(skills.flatMap(({ name, description = "" }) => tokenize(describe({ name, description }))));
}

/** The run without any word that came from a prompt, a command or its output, unless a skill has that word too. */
export function shareableRun(run: Experience, words: SkillWords): Experience {
  const { id, ts, skill, trigger } = run;
  const signature = shareableSignature(run.signature, words, run.files);
  const terms = run.terms.filter((term) => words.has(term));
  const context = Object.fromEntries(Object.entries(run.context).filter(([, value]) => typeof value === "boolean"));
  return { id, ts, skill, trigger, signature, terms, context, ...shareableVerdict(run, words) };
}

export function shareableVerdict(verdict: Verdict, words: SkillWords): Verdict {
  const { status, confidence, signals, metrics, dirtyAtStart, cause } = verdict;
  return { status, confidence, signals, metrics, dirtyAtStart, cause: cause && shareableCause(cause, words) };
}

export function shareableSignature(
  { intent, scale, domain, keywords }: TaskSignature,
  words: SkillWords,
  files: readonly string[] = [],
): TaskSignature {
  const isPublic =
    DOMAIN_CUES.some(([label]) => label === domain) ||
    files.some((file) => domainOf(file) === domain) ||
    isKnown(domain, words);
  return {
    intent,
    scale,
    domain: isPublic ? domain : DEFAULT_SIGNATURE.domain,
    keywords: keywords.filter((keyword) => isKnown(keyword, words)),
  };
}

/**
 * The cause without a subject that could be private. Even a missing tool's name can be a password that a shell tried to
 * run.
 */
function shareableCause(cause: Cause, words: SkillWords): Cause | undefined {
  const { kind, subject } = cause;
  if (subject === undefined || kind === "check_failed") return { kind };
  if (kind === "port_in_use") return /^\d{1,5}$/.test(subject) ? cause : undefined;
  return kind === "missing_tool" && isKnown(subject, words) ? cause : undefined;
}

function isKnown(word: string, words: SkillWords): boolean {
  const terms = /^[\p{L}\p{N}]+$/u.test(word) ? tokenize(word) : [];
  return terms.length > 0 && terms.every((term) => words.has(term));
}

/** Says on a line that its writer chose what to share. Lines without this are from before there was a choice. */
export function withTextMark(line: string, text: "withheld" | "shared"): string {
  return `${line.slice(0, -1)},"text":"${text}"}`;
}
