import { MemError } from "@mem/core/internal";
import type { TriggerMemory } from "../trigger-memory.js";
import { buildFilter } from "./build-filter.js";
import { openMatcher } from "./matcher.js";
import { packMatcher, packRule } from "./packed.js";
import type { Matcher, MatcherOptions } from "./types.js";

/**
 * Compiles the memories once, for any number of events.
 *
 * @example
 * ```ts
 * import { createMatcher, createTriggerMemory } from "@mem/triggers";
 *
 * const rule = createTriggerMemory({ name: "pnpm", events: ["PreToolUse"], triggerPretool: ["Bash:npm install"] });
 * const call = { tool_name: "Bash", tool_input: { command: "cd web && npm install" } };
 * console.log(createMatcher([rule]).match({ hook_event_name: "PreToolUse", ...call }).length); // 1
 * ```
 */
export function createMatcher(memories: readonly TriggerMemory[], options: MatcherOptions = {}): Matcher {
  const own = checked(memories);
  return openMatcher(buildFilter(own), own.length, (id) => own[id] as TriggerMemory, options);
}

/** The compiled memories as opaque bytes for a cache. `restoreMatcher` opens them without decoding them. */
export function serializeMatcher(memories: readonly TriggerMemory[]): Uint8Array {
  const own = checked(memories);
  return packMatcher(
    buildFilter(own),
    own.map((memory) => packRule(memory)),
  );
}

function checked(memories: readonly TriggerMemory[]): TriggerMemory[] {
  if (Array.isArray(memories) && memories.every((memory) => Array.isArray(memory?.triggerPretool)))
    return [...memories];
  const message =
    "A matcher takes a list of memories from loadTriggers, parseTriggerMemory, toTriggerMemory or createTriggerMemory.";
  throw new MemError("invalid_argument", message);
}
