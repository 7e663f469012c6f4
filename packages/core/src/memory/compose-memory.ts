import type { MemorySettings } from "../config/config.js";
import { sha256Hex } from "../hash.js";
import { editFrontMatter } from "../yaml/front-matter.js";
import { RawYaml } from "../yaml/write.js";
import { checkSlug, checkWritable, cleanPatch, invalidMemory } from "./check-input.js";
import { checkTriggerFields } from "./check-triggers.js";
import { memoryPath, slugify } from "./layout.js";
import type { MemoryInput } from "./memory.js";

/** The names in use, which a new memory must avoid. Slugs are lower-cased, for file systems that ignore case. */
export interface TakenNames {
  slugs: Set<string>;
  ids: Set<string | undefined>;
}

/** The path and text of a new memory file. It adds the names that it chooses to `taken`. */
export function composeMemory(
  input: MemoryInput,
  context: { settings: MemorySettings; today: string; taken: TakenNames },
): { path: string; text: string } {
  const { settings, today, taken } = context;
  const clean = cleanPatch(input, settings);
  const { title, type, scope = "base", source = "adhoc", tags = [], fields } = clean;
  if (title === undefined || type === undefined) throw invalidMemory("A new memory needs a type and a title.");
  checkWritable(scope, settings);
  checkTriggerFields(fields ?? {});

  const id = freeId(title, taken);
  const slug = input.slug === undefined ? freeSlug(slugify(title) || id, taken) : chosenSlug(input.slug, taken);
  taken.ids.add(id);
  taken.slugs.add(slug.toLowerCase());

  const description = clean.description || title;
  const { compressed = false } = input;
  const path = memoryPath(settings.storage, { scope, type, slug, compressed });
  const day = new RawYaml(today);
  const frontMatter = { id, title, description, type, strength: 1, created: day, modified: day, source, tags };
  const further = { ...(compressed && { compressed }), ...fields };
  return { path, text: editFrontMatter("", path, { ...frontMatter, ...further }, clean.body ?? description) };
}

function freeId(title: string, { ids }: TakenNames): string {
  const hash = sha256Hex(title);
  let length = 7;
  while (length < hash.length && ids.has(hash.slice(0, length))) length++;
  return hash.slice(0, length);
}

function freeSlug(stem: string, { slugs }: TakenNames): string {
  let slug = stem;
  for (let number = 2; slugs.has(slug); number++) slug = `${stem}-${number}`;
  return slug;
}

function chosenSlug(slug: string, { slugs }: TakenNames): string {
  checkSlug(slug);
  if (slugs.has(slug.toLowerCase()))
    throw invalidMemory(`The slug "${slug}" is taken. Choose another, or update that memory.`);
  return slug;
}
