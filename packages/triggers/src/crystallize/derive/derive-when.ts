import type { Condition } from "@mem/core";
import { DO_NOT, maskSecrets, PROHIBITION } from "@mem/core/internal";
import type { RuleText } from "../rules/split-rules.js";
import { findActivities } from "./activities.js";
import { wrongCalls } from "./bad-examples.js";
import { type CallCondition, joinCallConditions, toCondition } from "./call-condition.js";
import { commandConditions, spell, subjectConditions } from "./command-conditions.js";
import { findCommands } from "./commands.js";
import { findConstructs, placesOf, SOURCE_FILES } from "./constructs.js";
import { findPaths, pathConditions } from "./paths.js";
import { withinScope } from "./scope.js";
import { type Sentence, splitSentences } from "./sentences.js";

/** A rule, with what is known of the place where it stands. */
export type RuleToDerive = Pick<RuleText, "text"> &
  Partial<RuleText> & {
    /** The globs, from the project's root, that its file is limited to. Default: everywhere. */
    scope?: readonly string[];
  };

export interface DerivedWhen {
  when: Condition[];
  /** It forbids these calls outright, so a block is worth offering. */
  suggestsBlock: boolean;
}

interface Setting {
  /** It was saved on its own, so even the tool or the file that it is merely about is a fair moment. */
  isLesson?: boolean;
  scope?: readonly string[];
  /** The heading and the line that introduce it. */
  context?: string;
  /** Code that its example marks as wrong. */
  wrong?: string[];
}

const FORBIDDING_LEAD = new RegExp(
  String.raw`^\W*(?:${PROHIBITION}|don['’]?ts|forbidden|prohibited|banned|anti-?patterns?)(?: \w+){0,2}\W*$`,
  "i",
);
const OUTRIGHT = new RegExp(String.raw`\b(?:never|${DO_NOT}|must not|forbidden|banned|prohibited)\b|^\W*no\b`, "i");
const IN_MESSAGE =
  /\b(?:commits|commit (?:message|subject|trailer|title|bod|prefix|style)|(?:PR|pull request) (?:title|description|bod))/i;
const QUALIFIED = /\b(?:unless|without|except|if|when|until)\b/i;

/** The moments at which a rule of a rule file is about to be broken, or `undefined` when its words do not say. */
export function deriveWhen({
  text,
  lead = "",
  headings = [],
  code = "",
  scope,
}: RuleToDerive): DerivedWhen | undefined {
  const introduction = lead || (headings.at(-1) ?? "");
  const isListedMistake = FORBIDDING_LEAD.test(introduction.slice(0, 200)) && !OUTRIGHT.test(text);
  const rule = maskSecrets(
    `${isListedMistake ? "Never " : ""}${text.replace(/^[❌🚫⛔]|^\W{0,2}(?:bad|wrong|avoid|never|don't)\W{0,2}:\W{0,2} /iu, "Never ")}`,
  );
  const sentences = splitSentences(rule, code && `\`\`\`\n${maskSecrets(code)}\n\`\`\``);
  const conditions = findCallConditions(sentences, {
    scope,
    context: introduction,
    wrong: wrongCalls(maskSecrets(code)),
  });
  if (conditions.length === 0) return undefined;
  return { when: conditions.map(toCondition), suggestsBlock: conditions.every(canBlock) && isOutright(rule) };
}

/** The same for a lesson that is saved on its own. A block takes only the calls that the lesson forbids. */
export function deriveLessonWhen(title: string, details: string, { block = false } = {}): Condition[] {
  const conditions = findCallConditions(splitSentences(title, details), { isLesson: true });
  const forbidden = conditions.filter(canBlock);
  const commands = forbidden.filter(({ runs }) => runs);
  return (block ? (commands.length > 0 ? commands : forbidden) : conditions).map(toCondition);
}

/**
 * Whether a condition is safe to block on. One on written code is not: it is matched as plain text, comments included.
 */
export function canBlock({ forbids, edits, containing }: CallCondition): boolean {
  return forbids === true && !(edits && containing);
}

export function isOutright(rule: string): boolean {
  return OUTRIGHT.test(rule) && !QUALIFIED.test(rule);
}

/** What the mistake looks like, if the rule says. Else the occasion that it names. */
export function findCallConditions(
  sentences: readonly Sentence[],
  { isLesson = false, scope = [], context = "", wrong = [] }: Setting,
): CallCondition[] {
  const text = sentences.map((sentence) => sentence.text).join(" ");
  const commands = findCommands(sentences);
  const paths = findPaths(sentences);
  const { containing: stated, unless, flags } = findConstructs(sentences, commands);
  const containing = stated.length > 0 ? stated : wrong;
  const named = findActivities(sentences);
  const inherited = findActivities(splitSentences(context, "")).filter(({ runs }) =>
    /^(?:git|gh) /.test(runs?.[0] ?? ""),
  );
  const activities = named.length > 0 ? named : inherited;

  const inScope = (conditions: readonly CallCondition[]): CallCondition[] =>
    conditions.map((condition) => ({
      ...condition,
      edits: condition.edits?.flatMap((glob) => withinScope(glob, scope)),
    }));
  const written = (condition: CallCondition): CallCondition => {
    const isInTests = scope.some((glob) => /test|spec|e2e/i.test(glob));
    const places = placesOf(paths, isInTests ? "" : text)?.flatMap((glob) => withinScope(glob, scope));
    const anywhere = scope.length === 0 ? [SOURCE_FILES] : scope;
    return { ...condition, edits: places?.length ? places : anywhere, forbids: true };
  };
  const performed = activities.flatMap((each) => (each.runs || each.edits ? inScope([each]) : written(each)));
  const calls = performed.filter(({ runs }) => runs);
  // "No `WIP` in commits" is about the command that carries the text. "No `dbg!` in committed code" is not.
  const carriers = IN_MESSAGE.test(`${context} ${sentences[0]?.text}`);
  const messages = calls.length > 0 ? calls.flatMap(({ runs = [] }) => runs) : ["git commit"];
  const code: CallCondition[] =
    containing.length === 0
      ? []
      : [carriers ? { runs: messages, containing, forbids: true } : written({ containing, unless })];
  const hosts = calls.length > 0 ? calls.flatMap(({ runs = [] }) => runs) : commands.map(({ words }) => words[0] ?? "");
  const flagged = flags.flatMap((flag) =>
    (hosts.length === 0 && flag === "--no-verify" ? ["git commit", "git push"] : hosts).map((host) => ({
      runs: spell({ words: (host.includes(" -") ? host : `${host} ${flag}`).split(" ") }),
      forbids: true,
    })),
  );

  const commanded = commandConditions(commands, text, isLesson);
  const files = inScope(pathConditions(paths, text, isLesson));
  const mistakes = [...commanded, ...flagged, ...code, ...(code.length > 0 ? [] : files)].filter(
    ({ forbids }) => forbids,
  );
  const isForbidding =
    mistakes.length > 0 && (flags.length + containing.length > 0 || commands.some(({ stance }) => stance === "avoid"));
  // "Run X before Y" matters at Y. "Never pass X when Y" matters only at X.
  const occasions = isForbidding
    ? performed.filter(({ forbids, runs }) => forbids && runs && commanded.length + flags.length === 0)
    : performed;
  const tiers = [
    [...mistakes, ...occasions, ...(mistakes.length > 0 ? [] : commanded)],
    files,
    isLesson ? subjectConditions(commands, sentences[0]?.text ?? "") : [],
  ];
  return tiers.map(joinCallConditions).find((conditions) => conditions.length > 0) ?? [];
}
