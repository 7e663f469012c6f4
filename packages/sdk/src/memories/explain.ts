import { MemError } from "@mem/core";
import { readActivity, toDelivered } from "@mem/hooks/internal";
import { forDelivery, loadRules, searchMemories } from "@mem/hooks/internal/handlers";
import { createMatcher, type HookPayload, type Verdict } from "@mem/triggers";
import { describeMatched, titleOf } from "@mem/triggers/internal";
import { describeTriggers, shownPath } from "@mem/triggers/internal/joined";
import { allMemories } from "../learn/personal.js";
import { toEvents } from "../session/tool-calls.js";
import type { ToolCall } from "../session/tool-map.js";
import type { Workspace } from "../workspace.js";
import { findMemory, type MemoryName } from "./entry.js";

/** What to explain. With neither a call nor a prompt, it is the latest call that was blocked in this project. */
export interface ExplainOptions {
  call?: ToolCall;
  prompt?: string;
  /** Explain this memory alone, however far it is from firing. */
  memory?: string;
  /** The agent that makes the call. */
  agent?: string;
}

/** What one memory does on an event, and why. */
export interface Explanation extends MemoryName {
  effect: "blocks" | "fires" | "silent";
  why: string;
  /** Its moments in words. */
  firesOn: string[];
}

const SILENCES: Readonly<Record<string, string>> = {
  disabled: "it is archived",
  expired: "it has expired",
  "other-agent": "it is kept for another agent",
  "events-exclude": "it has no trigger for this kind of event",
  "no-content-match": "the text lacks what it looks for",
  "no-exit-match": "the exit code is another",
  "exclude-matched": "an exception applies",
  "negative-excludes": "an exception applies",
  "printed-text": "the words are only printed or recorded",
  "pattern-timeout": "its pattern ran out of time",
};

export async function explain(
  workspace: Workspace,
  { call, prompt, memory, agent }: ExplainOptions = {},
): Promise<Explanation[]> {
  if (call !== undefined && prompt !== undefined)
    throw new MemError("invalid_argument", "Explain either a call or a prompt.");
  const configured = await workspace.configured();
  const { project, state, now, config } = configured;
  const rules = (await loadRules(configured, (await workspace.triggerStores()).stores)).rules.map(forDelivery);
  const only = memory === undefined ? undefined : await findMemory((await allMemories(workspace)).store, memory);
  const describe = (rule: (typeof rules)[number], effect: Explanation["effect"], why: string): Explanation => ({
    slug: rule.slug ?? rule.name,
    title: titleOf(rule),
    path: shownPath(project.root, rule.path),
    effect,
    why,
    firesOn: describeTriggers(rule),
  });

  if (call === undefined && prompt === undefined) {
    if (only) throw new MemError("invalid_argument", "Give the call or the prompt on which to try that memory.");
    const { lastBlock } = await readActivity({ state, mainRoot: project.mainRoot });
    if (!lastBlock) return [];
    const { slug, title, why, at } = lastBlock;
    const rule = rules.find((each) => (each.slug ?? each.name) === slug);
    const when = `${why}, at ${new Date(at).toISOString().slice(0, 16)}Z`;
    return [
      rule
        ? describe(rule, "blocks", when)
        : { slug, title, path: "", effect: "silent", why: `${when}; it is gone now`, firesOn: [] },
    ];
  }

  const events: HookPayload[] = call
    ? toEvents(workspace, "PreToolUse", call).matched
    : [{ hook_event_name: "UserPromptSubmit", prompt }];
  const payload = { ...events[0], agent_type: agent };
  const searches = !call && config.hooks.search !== false;
  const found = searches
    ? searchMemories({ count: rules.length, memoryAt: (place) => rules[place] as (typeof rules)[number] }, payload, now)
    : [];
  const explanations = createMatcher(rules, { now, root: project.root || undefined })
    .explain(payload)
    .flatMap((verdict): Explanation[] => {
      const searched = found.find((match) => match.memory === verdict.memory);
      const isNear = verdict.fired || searched || Object.keys(verdict.matched).length > 0;
      if (only ? shownPath(project.root, verdict.memory.path) !== only.path : !isNear) return [];
      if (searched && !verdict.fired) return [describe(verdict.memory, "fires", toDelivered(searched, "full").why)];
      const blocks = verdict.enforce === "block" && config.hooks.blocking;
      return [describe(verdict.memory, blocks ? "blocks" : verdict.fired ? "fires" : "silent", reasonOf(verdict))];
    });
  if (only && explanations.length === 0)
    return [
      { slug: only.slug, title: only.title, path: only.path, effect: "silent", why: "it is archived", firesOn: [] },
    ];
  const order = ["blocks", "fires", "silent"];
  return explanations.sort((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect));
}

function reasonOf({ reason, matched }: Verdict): string {
  return [reason && (SILENCES[reason] ?? "none of its triggers matches"), describeMatched(matched)]
    .filter(Boolean)
    .join(": ");
}
