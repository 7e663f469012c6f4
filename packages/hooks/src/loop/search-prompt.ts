import type { Storage } from "@mem/core";
import { overwrite, stampOf } from "@mem/core/internal";
import { createMatcher, type HookPayload } from "@mem/triggers";
import { type RestoredMatcher, titleOf } from "@mem/triggers/internal";
import {
  indexForPrompts,
  type PromptIndex,
  type SearchableMemory,
  searchPrompt,
  updateIndex,
} from "@mem/triggers/internal/search";
import type { OpenProject } from "./open-project.js";
import type { StoredRule } from "./stored-rule.js";
import type { Found } from "./told.js";

type Rules = Pick<RestoredMatcher, "count" | "memoryAt">;

type SavedIndex = PromptIndex & { revision: string; memories: string };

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
    // Run it through the matcher as a match-all trigger, so that its scope, expiry and exclusions still apply.
    const probe = { ...memory, when: undefined, events: ["UserPromptSubmit" as const], triggerPrompt: "^" };
    const [match] = createMatcher([probe], { now }).match(payload);
    if (match && found.push({ ...match, memory, matched: {}, words }) === MOST_FOUND) break;
  }
  return found;
}

/** The first prompt after a change indexes the memories that changed, so that tool calls never wait for it. */
export async function cachedIndex(
  matcher: RestoredMatcher,
  cache: Storage,
  { path, revision, memories }: NonNullable<OpenProject["search"]>,
): Promise<PromptIndex> {
  const found = await readIndex(cache, path).catch(() => undefined);
  const saved = found?.revision === revision ? found : undefined;
  if (saved && memories !== "" && saved.memories === memories) return saved;
  const digests = Array.from({ length: matcher.count }, (_, place) => matcher.digestAt(place));
  const index = updateIndex(saved, digests, (place) => wordsOf(matcher.memoryAt(place)));
  // The next prompt is only slower if this fails.
  await writeIndex(cache, path, { ...index, revision, memories }).catch(() => {});
  return index;
}

/** The postings are most of it and start with a line break, so they follow the JSON as they are. */
async function writeIndex(cache: Storage, path: string, { postings, ...rest }: SavedIndex): Promise<void> {
  await overwrite(cache, path, new TextEncoder().encode(JSON.stringify(rest) + postings));
  await overwrite(cache, `${path}.stamp`, new TextEncoder().encode(await stampOf(cache, path)));
}

/** A checksum would cost more than the search, so the file's stamp shows whether anything else has touched it. */
async function readIndex(cache: Storage, path: string): Promise<SavedIndex | undefined> {
  const readAsText = async (file: string): Promise<string> => new TextDecoder().decode(await cache.read(file));
  const stamp = await stampOf(cache, path);
  if (stamp === "" || stamp !== (await readAsText(`${path}.stamp`))) return undefined;
  const text = await readAsText(path);
  const end = text.indexOf("\n");
  return { ...JSON.parse(text.slice(0, end)), postings: text.slice(end) };
}

function indexRules({ count, memoryAt }: Rules): PromptIndex {
  return indexForPrompts(Array.from({ length: count }, (_, place) => wordsOf(memoryAt(place))));
}

function wordsOf(rule: StoredRule): SearchableMemory {
  const title = titleOf(rule);
  return {
    title,
    details: [...new Set([title, rule.description, rule.body])].slice(1).join("\n"),
    tags: rule.tags ?? [],
  };
}
