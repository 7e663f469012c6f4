import { MemError, type Memory } from "@mem/core";
import { byRank, compareText, oneLine } from "@mem/core/internal";
import type { Evidence } from "@mem/learn";
import { createMatcher, type Match } from "@mem/triggers";
import { canBlock, eventsOf, isBriefed, planBriefing } from "@mem/triggers/internal";
import { describeTriggers, type JoinedStore, ruleOf } from "@mem/triggers/internal/joined";

/** A memory of either file format, and how it reaches an agent. Its `path` is absolute outside the project. */
export interface MemoryEntry extends Memory {
  /** Its moments in words, such as "calls of `npm install`". Empty when only search finds it, or it is archived. */
  firesOn: string[];
  /** Whether it refuses the calls that it fires on. */
  blocks: boolean;
  /** From `show` and `recall`: says so when its source, or a file that it names, has changed or gone. */
  outdated?: string;
  /** Set on a lesson or proposal in the user's own folder. `reason` says why a proposal waits. */
  personal?: { about: "project" | "machine"; reason?: string };
  /** The failed calls or the user's messages that a personal lesson came from: the latest 100. */
  evidence?: Evidence[];
}

/** Enough to name a memory to a person. */
export interface MemoryName {
  slug: string;
  title: string;
  path: string;
}

export function toEntry(memory: Memory): MemoryEntry {
  const firesOn = memory.type === "archived" ? [] : describeTriggers(ruleOf(memory).memory);
  return { ...memory, tags: [...memory.tags], fields: structuredClone(memory.fields), firesOn, blocks: blocks(memory) };
}

export function toName({ slug, title, path }: MemoryName): MemoryName {
  return { slug, title, path };
}

export function blocks(memory: Memory): boolean {
  const rule = ruleOf(memory).memory;
  return memory.type !== "archived" && canBlock(rule) && eventsOf(rule).includes("PreToolUse");
}

/** One or two sentences on how a memory will reach an agent. */
export function describeArrival({ firesOn, blocks, type, scope }: MemoryEntry): string {
  if (type === "archived") return "It is archived, so it reaches no agent.";
  const audience = scope === "base" ? "" : ` It applies to the agent ${scope.slice("agents/".length)} only.`;
  if (firesOn.length === 0)
    return `No trigger: only search will find it. Give it a \`when\` to name its moment.${audience}`;
  return `Fires on ${firesOn.join("; ")}.${blocks ? " It blocks those calls." : ""}${audience}`;
}

/** The briefing is short, and a reply must not promise a place in it that the memory will not get. */
export function noteOnBriefing(memory: Memory, stored: readonly Memory[]): string {
  const start = { hook_event_name: "SessionStart", agent_type: ruleOf(memory).memory.agent };
  const briefed = (memories: readonly Memory[]): Match[] =>
    createMatcher(memories.map((each) => ruleOf(each).memory))
      .match(start)
      .filter(isBriefed);
  if (briefed([memory]).length === 0) return "";
  const others = stored.filter(({ slug, type, fields }) => slug !== memory.slug && type !== "archived" && fields.when);
  const ranked = [...others, memory].sort((a, b) => byRank()(a, b) || compareText(a.path, b.path));
  const isLeftOut = planBriefing(briefed(ranked), {}, "Cite if used: [memory:TITLE]").omitted.includes(memory.slug);
  return isLeftOut
    ? " But the briefing is full, and it ranks too low to get in. Name another moment, or forget an older note."
    : "";
}

/** An agent is shown titles, so a title names a memory as well as its slug, its id or its file does. */
export async function findMemory(store: JoinedStore, name: string): Promise<Memory> {
  if (typeof name !== "string" || name.trim() === "")
    throw new MemError("invalid_argument", "Name a memory by its slug or its title.");
  try {
    return await store.get(name);
  } catch (error) {
    if (!MemError.is(error, "memory_not_found")) throw error;
    const wanted = foldTitle(name);
    const named = (await store.list()).memories.filter(
      ({ title, path }) => path === name || foldTitle(title) === wanted,
    );
    const active = named.filter(({ type }) => type !== "archived");
    const [found, other] = active.length > 0 ? active : named;
    if (!found) throw error;
    if (!other) return found;
    throw new MemError(
      "invalid_argument",
      `Several memories have that title. Name one of ${named.map(({ slug }) => slug).join(", ")}.`,
    );
  }
}

export function foldTitle(title: string): string {
  return oneLine(
    title
      .normalize()
      .toLowerCase()
      .replace(/`|[.。]\s*$/g, ""),
  );
}
