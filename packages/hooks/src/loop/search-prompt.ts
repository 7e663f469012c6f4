import type { Storage } from "@mem/core";
import { createMatcher, type HookPayload } from "@mem/triggers";
import { type RestoredMatcher, titleOf } from "@mem/triggers/internal";
import { indexForPrompts, type PromptIndex, searchPrompt } from "@mem/triggers/internal/search";
import type { Found, StoredRule } from "./told.js";

type Rules = Pick<RestoredMatcher, "count" | "memoryAt">;

const MOST_FOUND = 2;

/** The memories, with or without triggers, that search finds for a prompt with real confidence. */
export function searchMemories(
  rules: Rules,
  payload: HookPayload,
  now: () => Date,
  index = indexRules(rules),
): Found[] {
  const found: Found[] = [];
  for (const { place, words } of searchPrompt(index, payload.prompt ?? "")) {
    const memory = rules.memoryAt(place);
    // As a trigger on every prompt, it still answers to its scope, its expiry and its author's vetoes.
    const probe = { ...memory, when: undefined, events: ["UserPromptSubmit" as const], triggerPrompt: "^" };
    const [match] = createMatcher([probe], { now }).match(payload);
    if (match && found.push({ ...match, memory, matched: {}, words }) === MOST_FOUND) break;
  }
  return found;
}

/** The first prompt after a change builds the index, so that tool calls never wait for it. */
export async function cachedIndex(rules: Rules, cache: Storage, path: string): Promise<PromptIndex> {
  try {
    const index: PromptIndex = JSON.parse(new TextDecoder().decode(await cache.read(path)));
    if (index.titleWeights.length === rules.count) return index;
  } catch {
    // It is missing or damaged.
  }
  const index = indexRules(rules);
  // The next prompt is only slower if this fails.
  await cache.update(path, () => new TextEncoder().encode(JSON.stringify(index))).catch(() => {});
  return index;
}

function indexRules({ count, memoryAt }: Rules): PromptIndex {
  return indexForPrompts(
    Array.from({ length: count }, (_, place) => {
      const rule: StoredRule = memoryAt(place);
      const title = titleOf(rule);
      const details = [...new Set([title, rule.description, rule.body])].slice(1).join("\n");
      return { title, details, tags: rule.tags ?? [] };
    }),
  );
}
