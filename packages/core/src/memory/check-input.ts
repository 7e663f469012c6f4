import type { MemorySettings } from "../config/config.js";
import { MemError } from "../errors.js";
import { maskSecrets } from "../secrets/mask.js";
import { oneLine } from "../strings.js";
import { foldKey } from "../values.js";
import { SAFE_NAME } from "./layout.js";
import type { MemoryPatch, MemoryScope } from "./memory.js";
import { OWN_KEYS } from "./parse-memory.js";

/** Checks what a caller wants to write and masks its prose. Only the parts that were given come back. */
export function cleanPatch(patch: MemoryPatch, settings: MemorySettings): MemoryPatch {
  const { type, scope, title, description, tags, body, strength, source, fields } = patch;
  if (type !== undefined && type !== "archived" && !settings.typePriority.includes(type)) {
    throw invalidMemory(`"${type}" is not a memory type. Use one of ${settings.typePriority.join(", ")}.`);
  }
  if (scope !== undefined) checkScope(scope);
  if (title?.trim() === "") throw invalidMemory("A memory needs a title that is not blank.");
  if (strength !== undefined && !(Number.isSafeInteger(strength) && strength >= 1)) {
    throw invalidMemory(`The strength must be a whole number from 1, not ${strength}.`);
  }
  const ownKey = Object.keys(fields ?? {}).find((key) => OWN_KEYS.has(foldKey(key)));
  if (ownKey) throw invalidMemory(`"${ownKey}" cannot be set through fields, which is for further keys only.`);

  const cleaned: MemoryPatch = {
    title: title && oneLine(maskSecrets(title)),
    description: description && maskSecrets(description).trim(),
    type,
    scope,
    strength,
    source: source && maskSecrets(source),
    tags: tags && [...new Set(tags.map((tag) => maskSecrets(tag).trim().toLowerCase()))].filter((tag) => tag !== ""),
    body: body && maskSecrets(body),
    fields,
  };
  return Object.fromEntries(Object.entries(cleaned).filter(([, value]) => value !== undefined));
}

export function checkSlug(slug: string): void {
  if (!SAFE_NAME.test(slug)) throw invalidMemory(`"${slug}" cannot be a slug. Use letters, digits and hyphens.`);
}

export function checkWritable(scope: MemoryScope, settings: MemorySettings): void {
  const key = scope === "base" ? "base" : "agents";
  if (!settings.scopes[key].readonly) return;
  throw new MemError(
    "scope_readonly",
    `The ${key} scope is read-only. Set cruxMemories.scopes.${key}.readonly to false.`,
  );
}

export function invalidMemory(message: string): MemError {
  return new MemError("invalid_memory", message);
}

function checkScope(scope: string): void {
  if (scope === "base" || (scope.startsWith("agents/") && SAFE_NAME.test(scope.slice("agents/".length)))) return;
  throw invalidMemory(`"${scope}" is not a scope. Use "base", or "agents/" and an id of letters, digits and hyphens.`);
}
