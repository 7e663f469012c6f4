import type { Match } from "../match/types.js";
import type { TriggerMemory } from "../trigger-memory.js";

/** How much of a memory is shown: its body, its description and path, or one line that recalls an earlier delivery. */
export type DeliveryForm = "full" | "summary" | "reminder";

const LONGEST_LINE = 300;

export function renderEntry({ memory, enforce }: Match, form: DeliveryForm, footer?: string): string {
  const { name, description, body, path } = memory;
  if (form === "reminder") return wrap(memory, `Still applies: ${oneLine(description || name)}`, "");
  const text =
    form === "full"
      ? [body.startsWith(description) ? "" : description, body]
      : [oneLine(description), `source: ${path}`];
  const nudge = enforce === "suggest" ? "Consider what this memory recommends before you make such a call again." : "";
  return wrap(memory, [...text, nudge, footer].filter(Boolean).join("\n"), "\n");
}

/** Why a call was denied. It always fits: a body that is too long gives way to the file's path. */
export function renderBlock(match: Match, budget: number): string {
  const name = oneLine(match.name);
  const lead = `This call was blocked by the memory "${defuse(name)}".`;
  const override = `If the user wants it regardless, repeat the call with this in a comment or its description: synapsys:override=${defuse(name)} reason="<why, in 10 characters or more>"`;
  const forms = (["full", "summary"] as const).map((form) => [lead, renderEntry(match, form), override].join("\n"));
  return forms.find((text) => text.length <= budget) ?? lead;
}

export function renderOmitted(count: number): string {
  return `${count} more matching ${count === 1 ? "memory was" : "memories were"} left out for lack of room.`;
}

function wrap({ name, store }: TriggerMemory, text: string, padding: string): string {
  const label = oneLine(name).replace(/[&"<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  return `<memory name="${label}"${store ? ` store="${store}"` : ""}>${padding}${defuse(text)}${padding}</memory>`;
}

/** No text can close our wrapper or Claude Code's, or open another, whatever its spacing, letter case or invisible characters. */
function defuse(text: string): string {
  if (!text.includes("<")) return text;
  return text.replace(/<(?=[\s/\\\u00ad\u200b-\u200f\u2060\ufeff]*(?:memory|system-reminder)(?![\w.-]))/gi, "&lt;");
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}
