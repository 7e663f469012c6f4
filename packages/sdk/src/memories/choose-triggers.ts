import { MemError, type Memory, type When } from "@mem/core";
import { isTriggerKey, joinWhen, readWhen } from "@mem/core/internal";
import type { Lesson } from "@mem/extract";
import { ruleOf } from "@mem/triggers/internal/joined";
import { triggersFor, whenFor } from "./derive-triggers.js";
import { blocks } from "./entry.js";

/** How a saved lesson is to reach an agent. */
export interface TriggerOptions {
  /** Its moments, such as `{ runs: ["npm install"] }`. */
  when?: When;
  /** Refuse the calls that it fires on, instead of only advising. */
  block?: boolean;
  /**
   * Without `when`, the commands and files that its wording names become triggers. `false` declines that.
   * `true` also takes its key words as a prompt trigger, and is refused when the wording gives no trigger at all.
   */
  triggers?: boolean;
}

type Fields = Record<string, unknown>;
type LessonWithFields = Lesson & { fields?: Readonly<Fields> };

const isEnforce = (key: string): boolean => /^enforce/i.test(key);

export function checkTriggerOptions({ when, block, triggers }: TriggerOptions): void {
  for (const [name, value] of Object.entries({ block, triggers })) {
    if (value === undefined || typeof value === "boolean") continue;
    throw new MemError("invalid_argument", `${name} takes true or false, not ${JSON.stringify(value)}.`);
  }
  if (when === undefined) return;
  readWhen(when);
  if (triggers !== undefined)
    throw new MemError("invalid_argument", "Give either when or triggers: they both say what fires it.");
}

/** The front matter to set on a lesson, or on the memory that holds it, so that it fires as asked. Its own triggers stay. */
export function addTriggers(holder: LessonWithFields, { when, block, triggers }: TriggerOptions): Fields {
  const { fields = {} } = holder;
  const own = Object.keys(fields).filter((key) => isTriggerKey(key) && !isEnforce(key) && fields[key] !== undefined);
  const startsBlocking = block === true && fields.enforce !== "block";
  // Advice can afford a loose guess, but a block takes only what it is sure of.
  const kept = startsBlocking ? withoutGuesses(holder) : fields;
  const dropped = own.filter((key) => kept[key] !== fields[key]);
  const isBare = own.every((key) => kept[key] === undefined);
  const needsTriggers = when === undefined && isBare && (triggers !== false || dropped.length > 0);
  // What the wording forbids for certain stays beside the conditions that a person added.
  const certain = dropped.length > 0 && !needsTriggers ? whenFor(holder, { block: true }) : [];
  const added = certain.length > 0 ? [...certain, ...[when ?? []].flat()] : when;
  return {
    ...Object.fromEntries(dropped.map((key) => [key, kept[key]])),
    ...(needsTriggers &&
      derive(holder, { block: block ?? fields.enforce === "block", withPrompts: triggers === true })),
    ...(added !== undefined && { when: joinWhen(kept.when, added) }),
    ...(block !== undefined && { enforce: block ? "block" : undefined }),
  };
}

/** The same, but what is asked for takes the place of the triggers that the memory has. */
export function replaceTriggers(holder: LessonWithFields, options: TriggerOptions): Fields {
  const { fields = {} } = holder;
  const staysBlocking = options.triggers !== false;
  const cleared = removalOf(
    Object.keys(fields).filter((key) => isTriggerKey(key) && !(staysBlocking && isEnforce(key))),
  );
  return { ...cleared, ...addTriggers({ ...holder, fields: { ...fields, ...cleared } }, options) };
}

/** Whether its triggers are just those that its wording gives, so that no person chose them. */
export function hasDerivedTriggers(holder: LessonWithFields): boolean {
  const [{ fields = {} }, kept] = [holder, withoutGuesses(holder)];
  return (fields.when ?? fields.trigger_pretool) !== undefined && (kept.when ?? kept.trigger_pretool) === undefined;
}

/** A memory's fields without the triggers that were derived from its wording. A derived `when` is always a list. */
function withoutGuesses(holder: LessonWithFields): Fields {
  const { when, ...fields } = holder.fields ?? {};
  const guesses = [false, true].flatMap((block) => whenFor(holder, { block })).map((guess) => JSON.stringify(guess));
  const chosen = Array.isArray(when) ? when.filter((each) => !guesses.includes(JSON.stringify(each))) : undefined;
  const specs = JSON.stringify(fields.trigger_pretool);
  const hasGuessedSpecs = specs !== undefined && specs === JSON.stringify(triggersFor(holder)?.trigger_pretool);
  return {
    ...(!hasGuessedSpecs && fields),
    when: chosen ? (chosen.length > 0 ? chosen : undefined) : when,
  };
}

/** Refuses a save whose triggers would not do what was asked. What was wrong with `before` is not held against it. */
export function checkFires(memory: Memory, before: Memory | undefined, { block, triggers }: TriggerOptions): void {
  const known = before ? ruleOf(before).diagnostics.map(({ message }) => message) : [];
  const { memory: rule, diagnostics } = ruleOf(memory);
  const fault = diagnostics.find(({ code, message }) => code !== "unsupported_field" && !known.includes(message));
  if (fault)
    throw new MemError(
      "invalid_memory",
      `${fault.message.replace(/ It is (?:ignored|skipped)\.$/, "")} Nothing was saved.`,
    );
  const meansToBlock = block ?? (rule.enforce === "block" && (!before || blocks(before)));
  if (meansToBlock && memory.type !== "archived" && !blocks(memory)) {
    const message = `A block needs the command or path to refuse, so nothing was saved. Give when, as in {"runs": ["git push --force"]} or {"edits": ["dist/**"]}.`;
    throw new MemError("invalid_memory", message);
  }
  if (triggers && rule.events.length === 0 && !rule.when) {
    const message =
      "No trigger could be derived, so nothing was saved. Name a command, file or topic, use a type other than idea, or give when.";
    throw new MemError("invalid_argument", message);
  }
}

function derive(lesson: Lesson, { block, withPrompts }: { block: boolean; withPrompts: boolean }): Fields | undefined {
  if (withPrompts && !block) return triggersFor(lesson, { withPrompts });
  const when = whenFor(lesson, { block });
  if (when.length > 0) return { when };
  // Only patterns can name an MCP tool or a flag of any program.
  const { inject: _inject, ...patterns } = triggersFor(lesson) ?? {};
  return block && whenFor(lesson, { block: false }).length > 0 ? undefined : patterns;
}

function removalOf(keys: readonly string[]): Fields {
  return Object.fromEntries(keys.map((key) => [key, undefined]));
}
