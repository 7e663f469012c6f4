import { oneLine, shorten } from "@mem/core/internal";
import type { Match } from "../match/types.js";
import type { TriggerMemory } from "../trigger-memory.js";

/** How much of a memory is shown: all of it, its title and path, or its title alone to recall an earlier delivery. */
export type DeliveryForm = "full" | "summary" | "reminder";

const LONGEST_LINE = 300;

/** The instruction in one line. A trigger file has no title, and its description does that job. */
export function titleOf({ title, description, name }: TriggerMemory): string {
  return title || description || name;
}

/** The title, the description and the body, without any that another already says. */
export function proseOf({ title = "", description, body }: TriggerMemory): string[] {
  const heading = `# ${title}\n`;
  const parts = [title, description, body.startsWith(heading) ? body.slice(heading.length).trim() : body];
  return [...new Set(parts)].filter(
    (part, i, all) =>
      part !== "" &&
      !all
        .slice(i + 1)
        .find(Boolean)
        ?.startsWith(part),
  );
}

export function renderEntry({ memory, enforce }: Match, form: DeliveryForm, footer?: string): string {
  if (form === "reminder") return wrap(memory, `Still applies: ${shortLine(titleOf(memory))}`, "");
  const text =
    form === "full" ? proseOf(memory) : [...proseOf({ ...memory, body: "" }).map(shortLine), `source: ${memory.path}`];
  const nudge = enforce === "suggest" ? "Consider what this memory recommends before you make such a call again." : "";
  return wrap(memory, [...text, nudge, footer].filter(Boolean).join("\n"), "\n");
}

/** Why a call was denied. It always fits: a body that is too long gives way to the file's path. */
export function renderBlock(match: Match, budget: number): string {
  const { name, memory, matched } = match;
  const verdict = `This call was blocked by the memory "${defuse(shortLine(name))}".`;
  const isOwn = memory.store === "global" || memory.store === "shared";
  const file = isOwn ? memory.path : memory.path.replace(/^.*[/\\](?=\.\w+[/\\]synapsys[/\\])/, "");
  const quoted = [matched.pretoolSubstring, matched.contentSubstring ?? matched.contentPattern]
    .filter((text) => text !== undefined)
    .map((text) => JSON.stringify(shortLine(text)));
  const cause = matched.unchecked
    ? `It could not be checked: ${matched.unchecked}.`
    : `It matched ${quoted.join(" and ") || `every call of ${matched.pretoolPattern}`}.`;
  const closing = [
    verdict,
    defuse(`${cause} The rule is ${isOwn ? "the user's own" : "this project's"}, from ${shortLine(file)}.`),
    matched.unchecked
      ? "Make the call in smaller steps."
      : "Do what it says instead, and do not look for another way round.",
    "If that seems wrong, ask the user.",
  ].join(" ");
  const forms = (["full", "summary"] as const).map((form) => `${renderEntry(match, form)}\n${closing}`);
  return [...forms, closing].find((text) => text.length <= budget) ?? verdict;
}

export function renderOmitted(count: number): string {
  return `${count} more matching ${count === 1 ? "memory was" : "memories were"} left out for lack of room.`;
}

/** The tag marks the text as a stored note. A name is given only where it is not the title over again. */
function wrap({ name, title }: TriggerMemory, text: string, padding: string): string {
  const label = title ? "" : ` name="${shortLine(name).replace(/[&"<>]/g, (char) => `&#${char.charCodeAt(0)};`)}"`;
  return `<memory${label}>${padding}${defuse(text)}${padding}</memory>`;
}

/** No text can close our wrapper or Claude Code's, or open another, whatever its spacing, letter case or invisible characters. */
export function defuse(text: string): string {
  if (!text.includes("<")) return text;
  return text.replace(/<(?=[\s/\\\u00ad\u200b-\u200f\u2060\ufeff]*(?:memory|system-reminder)(?![\w.-]))/gi, "&lt;");
}

export function shortLine(text: string): string {
  return shorten(oneLine(text), LONGEST_LINE);
}
