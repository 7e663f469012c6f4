import { type Condition, maskSecrets } from "@mem/core";
import type { Lesson } from "@mem/extract";
import { deriveTriggers } from "@mem/triggers/crystallize";
import { deriveLessonWhen } from "@mem/triggers/internal/rules";

type Fields = Record<string, unknown>;

/** Where a lesson was learnt, which says nothing of when it applies. */
const PROVENANCE = / From the work on ".*"\.$/;

/** The moments that a lesson's wording names. For a block, only the calls that it forbids. */
export function whenFor(lesson: Lesson, { block }: { block: boolean }): Condition[] {
  const note = noteOf(lesson);
  return note ? deriveLessonWhen(note.description, note.body, { block }) : [];
}

/** The same as pattern fields, which also cover MCP tools, skills and reads. They only ever advise. */
export function triggersFor(lesson: Lesson, { withPrompts = false } = {}): Fields | undefined {
  const note = noteOf(lesson);
  const derived = note && deriveTriggers(note);
  if (derived?.status !== "derived") return undefined;
  const { trigger_pretool, ...others } = derived.fields;
  // Without its event, a tool spec would never fire.
  if (!others.events.includes("PreToolUse")) return withPrompts ? others : undefined;
  if (withPrompts) return { ...derived.fields };
  // One key word in a prompt is a poor trigger, and search does that job better.
  const { trigger_prompt: _keywords, events, examples_fire = [], ...fields } = others;
  const calls = examples_fire.filter((example) => /^[A-Z]\w+: /.test(example));
  return {
    events: events.filter((event) => event !== "UserPromptSubmit"),
    trigger_pretool,
    ...fields,
    ...(calls.length > 0 && { examples_fire: calls }),
  };
}

function noteOf({ type, title, description = "" }: Lesson): { description: string; body: string } | undefined {
  // An idea is untried, so there is no mistake to head off.
  if (type === "idea") return undefined;
  // The reason in a title tells a story, and triggers are never masked, so they must be made from text that is.
  const rule = maskSecrets(title).replace(/,? because .*/, "");
  return { description: rule, body: maskSecrets(description.replace(PROVENANCE, "") || title) };
}
