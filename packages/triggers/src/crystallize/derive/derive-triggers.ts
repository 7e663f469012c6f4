import type { Condition, Question } from "@mem/core";
import { MemError, maskSecrets } from "@mem/core/internal";
import { toCondition } from "./call-condition.js";
import { chooseInject, classifyEvents } from "./classify.js";
import { findCommands } from "./commands.js";
import { canBlock, findCallConditions, isOutright } from "./derive-when.js";
import { exampleKeywords, findKeywords, type Keyword, MOST_KEYWORDS } from "./keywords.js";
import { otherToolSpecs } from "./other-tools.js";
import { unique } from "./patterns.js";
import { type Sentence, splitSentences } from "./sentences.js";
import { toPatterns } from "./to-patterns.js";

/** The note that `deriveTriggers` reads. */
export interface DeriveOptions {
  name?: string;
  /** One line that states the rule or the fact. It weighs most. */
  description: string;
  body: string;
  /** Prompts that should fire it: the answer to a `needs_user_input` result. Default: none. */
  examples?: readonly string[];
  /** Words that are everyday in this project, such as its name, and so no trigger. Default: none. */
  ignoreWords?: readonly string[];
}

/** Front matter fields under their names on disk. A field with nothing to say is absent. */
export type TriggerFields = {
  events: string[];
  trigger_prompt?: string;
  trigger_pretool?: string[];
  trigger_pretool_content?: string[];
  trigger_pretool_content_not?: string[];
  inject: "full" | "summary";
  examples_fire?: string[];
  examples_silent?: string[];
  /** The conditions that the patterns cannot hold. */
  when?: Condition[];
};

/** Triggers for a note, or a request for example phrases when it holds nothing specific. */
export type Derivation =
  | {
      status: "derived";
      fields: TriggerFields;
      /** It forbids a command and `examples_silent` shows what stays allowed, so `enforce: block` is worth offering. */
      suggestBlock: boolean;
    }
  | { status: "needs_user_input"; question: Question };

/** Starts the example prompts that are made up here, which tells them from a user's own. */
export const SAMPLE_PROMPT = "a prompt that mentions ";

/**
 * Works out when a note should fire, without a model. It never returns a catch-all, and never sets `enforce`.
 *
 * @example
 * ```ts
 * import { deriveTriggers } from "@mem/triggers/crystallize";
 *
 * const derived = deriveTriggers({ description: "Never run `terraform destroy`", body: "" });
 * if (derived.status === "derived") console.log(derived.fields);
 * ```
 */
export function deriveTriggers(options: DeriveOptions): Derivation {
  if (typeof options?.description !== "string" || typeof options.body !== "string") {
    throw new MemError("invalid_argument", "deriveTriggers needs a description and a body, both as text.");
  }
  const [description, body] = [maskSecrets(options.description), maskSecrets(options.body)];
  const sentences = splitSentences(description, body);
  const conditions = findCallConditions(sentences, { isLesson: true });
  const tools = toPatterns(conditions);
  const examples = (options.examples ?? []).map(maskSecrets).filter((example) => exampleKeywords(example).length > 0);
  const ownWords = findKeywords(options.name ?? "", sentences, options.ignoreWords ?? []);
  const keywords = firstKeywords(examples.flatMap(exampleKeywords), ownWords);
  const prompt = keywords.length > 0 ? `\\b(${keywords.map(({ pattern }) => pattern).join("|")})\\b` : undefined;
  const subagents = prompt && /\bsub-?agents?\b/i.test(description) ? [`Agent:${prompt}`, `Task:${prompt}`] : [];
  const others = tools.content.length > 0 ? [] : [...otherToolSpecs(sentences, conditions.length > 0), ...subagents];
  const gates = [...tools.specs, ...others];

  const events = classifyEvents({
    sentences,
    hasKeywords: prompt !== undefined,
    hasToolAction: gates.length > 0,
    namesMistake: conditions.some(({ forbids }) => forbids),
    hasExamples: examples.length > 0,
  });
  if (events.length === 0) return askForExamples(options.name || description);

  // If the note names no tool action, match commands on its subject. That stays idle until PreToolUse is added.
  // A Stop memory gets none, because it would wait for that command.
  const closest = events.includes("Stop") ? [] : [`Bash:${prompt}`];
  const specs = gates.length > 0 ? gates : closest;
  const prompts = examples.length > 0 ? examples : keywords.slice(0, 1).map(({ text }) => `${SAMPLE_PROMPT}${text}`);
  const silent = allowedCalls(sentences, tools.specs);
  const lists = {
    trigger_pretool: specs,
    trigger_pretool_content: tools.content,
    trigger_pretool_content_not: tools.contentNot,
    examples_fire: [...(events.includes("UserPromptSubmit") ? prompts : []), ...tools.examples],
    examples_silent: silent,
    when: tools.rest.map(toCondition),
  };
  return {
    status: "derived",
    fields: {
      events,
      ...(prompt !== undefined && { trigger_prompt: prompt }),
      inject: chooseInject(description, body),
      ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    },
    suggestBlock:
      isOutright(description) &&
      silent.length > 0 &&
      others.length === 0 &&
      conditions.every((condition) => canBlock(condition) && condition.runs),
  };
}

/** Calls that the specs leave alone: what the note recommends, else a forbidden command without its flag. */
function allowedCalls(sentences: readonly Sentence[], specs: readonly string[]): string[] {
  const patterns = specs.filter((spec) => spec.startsWith("Bash:")).map((spec) => new RegExp(spec.slice(5), "i"));
  const allowed = (lines: string[]): string[] =>
    unique(lines).filter((line) => !patterns.some((each) => each.test(line)));
  const commands = findCommands(sentences);
  const avoided = commands.filter(({ stance }) => stance === "avoid").map(({ words }) => words);
  const similar = [
    ...commands
      .filter(({ stance }) => stance === "prefer")
      .map(({ prefix, words }) => [...(prefix.endsWith("=") ? [] : [prefix]), ...words].join(" ").trim()),
    ...avoided.map((words) => words.filter((word) => !word.startsWith("-")).join(" ")),
    ...(specs.some((spec) => spec.includes("git\\s+push")) ? ["git push"] : []),
  ];
  const real = allowed(similar)
    .filter((line) => line.includes(" "))
    .slice(0, 3);
  const lines = real.length > 0 ? real : allowed(avoided.map(([program]) => `${program} --help`)).slice(-1);
  return patterns.length > 0 ? lines.map((line) => `Bash: ${line}`) : [];
}

function firstKeywords(required: readonly Keyword[], optional: readonly Keyword[]): Keyword[] {
  const distinct = new Map([...required, ...optional].map((keyword) => [keyword.text, keyword]));
  return [...distinct.values()].slice(0, Math.max(MOST_KEYWORDS, required.length));
}

function askForExamples(label: string): Derivation {
  const message = `Nothing in "${label.slice(0, 80)}" is specific enough to trigger on. Give 2 or 3 example phrases that should bring it up.`;
  const options = [
    { id: "examples", label: "Give example phrases" },
    { id: "skip", label: "Leave it without triggers" },
  ];
  return { status: "needs_user_input", question: { id: "trigger_examples", message, options } };
}
