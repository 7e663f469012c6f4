import { buildMemory, type ParsedTrigger } from "../../files/build-memory.js";
import { FIELDS } from "../../files/field-table.js";
import { createTriggerMemory, type TriggerMemory } from "../../trigger-memory.js";
import { type ManifestMemory, textList } from "./manifest.js";

/** The memory as the matcher would load it, with a diagnostic for each value that it cannot use. */
export function fromManifest({ body, ...fields }: ManifestMemory): Required<ParsedTrigger> {
  const spell = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));
  const settings = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      data: value,
      read: () => (Array.isArray(value) ? value.map(spell) : spell(value)),
    }));
  return buildMemory({ name: fields.name, path: `${fields.name}.md`, body }, settings);
}

/** An installed memory in the form of a manifest, without the fields that are at their defaults. */
export function toManifest(memory: TriggerMemory): ManifestMemory {
  const { name, description, events, inject, body } = memory;
  const { merged_sources, ...others } = memory.fields;
  const defaults = createTriggerMemory({ name });
  const set = FIELDS.filter(({ property }) => String(memory[property]) !== String(defaults[property]));
  return {
    name,
    description,
    events,
    inject,
    ...Object.fromEntries(set.map(({ key, property }) => [key, memory[property]])),
    ...(memory.when && { when: memory.when }),
    ...others,
    ...(merged_sources !== undefined && { merged_sources: textList(merged_sources) }),
    body,
  };
}
