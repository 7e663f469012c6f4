import type { Memory, MemoryPatch } from "@mem/core";
import { checkTriggerFields, isMemoryType, isRecord, MemError, oneLine } from "@mem/core/internal";
import { toManifest } from "../crystallize/manifest/convert.js";
import type { ParsedTrigger } from "../files/build-memory.js";
import { setBody, setField } from "../files/edit-trigger-file.js";
import { toRule } from "../files/to-trigger-memory.js";
import { isExpired, type TriggerMemory } from "../trigger-memory.js";

const LONGEST_DESCRIPTION = 1000;

const rules = new WeakMap<Memory, TriggerMemory>();

/** A trigger file as the rest of mem sees a memory. Its description is the title, and one that cannot fire is archived. */
export function asMemory(rule: TriggerMemory, place: Pick<Memory, "slug" | "path">, now: () => Date): Memory {
  const { name, description, body, source } = rule;
  const { type, tags = [] } = rule.fields;
  let fields: Memory["fields"] | undefined;
  const isRetired = rule.disabled || isExpired(rule, now);
  const memory: Memory = {
    slug: place.slug,
    path: place.path,
    title: oneLine(description) || name,
    description: firstParagraph(body).slice(0, LONGEST_DESCRIPTION),
    type: isRetired ? "archived" : isMemoryType(type) && type !== "archived" ? type : "learning",
    scope: "base",
    strength: 1,
    source,
    tags: [tags].flat().flatMap((tag) => String(tag).match(/[^\s,[\]"']+/g) ?? []),
    compressed: false,
    body,
    // Built on first use, since most listings never read the fields.
    get fields() {
      fields ??= fieldsOf(rule);
      return fields;
    },
  };
  rules.set(memory, rule);
  return memory;
}

/** The rule of a memory of either format. One without triggers has a rule that never fires, for search to deliver. */
export function ruleOf(memory: Memory): Required<ParsedTrigger> {
  const rule = rules.get(memory);
  return rule ? { memory: rule, diagnostics: [] } : toRule(memory);
}

/** The text of a trigger file after an edit of the memory that it stands for. `patch` is already masked. */
export function patchTriggerFile(text: string, memory: Memory, patch: MemoryPatch): string {
  const { type, scope, title, description, tags, fields = {} } = patch;
  if (scope !== undefined && scope !== "base") {
    throw new MemError(
      "invalid_memory",
      `${memory.path} is a trigger file, which cannot be kept for one agent. Save a new memory.`,
    );
  }
  checkTriggerFields({ ...memory.fields, ...fields }, memory.fields);
  const retyped =
    type === "archived"
      ? { disabled: true }
      : memory.type === "archived"
        ? { disabled: undefined, expires: undefined }
        : { type };
  const wanted = { ...fields, ...(title && { description: title }), ...(tags?.length && { tags: tags.join(", ") }) };
  const stored: Record<string, unknown> = { ...memory.fields, description: memory.title, tags: memory.tags.join(", ") };

  let edited = text;
  for (const [key, value] of Object.entries({ ...wanted, ...(type && type !== memory.type && retyped) })) {
    // A date comes as the YAML to write.
    const plain = key !== "when" && isRecord(value) ? value.text : value;
    if (JSON.stringify(plain) !== JSON.stringify(stored[key])) edited = setField(edited, memory.path, key, plain);
  }
  const body = patch.body ?? (description && description + memory.body.slice(firstParagraph(memory.body).length));
  return body === undefined || body === memory.body ? edited : setBody(edited, body);
}

function fieldsOf(rule: TriggerMemory): Memory["fields"] {
  const { name, description, body, events, inject, type, tags, source, ...fields } = toManifest(rule);
  return { ...(events.length > 0 && { events }), inject, ...fields };
}

function firstParagraph(body: string): string {
  return body.split(/\n\s*\n/, 1)[0] ?? "";
}
