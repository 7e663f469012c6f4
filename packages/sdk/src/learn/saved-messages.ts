import { MemError } from "@mem/core";
import { isRecord, shortHash } from "@mem/core/internal";
import { type ConversationStep, readSteps } from "@mem/hooks/internal";
import { type Entry, entriesOf, plainResult } from "../frameworks/entries.js";
import { toEvents } from "../session/tool-calls.js";
import type { Workspace } from "../workspace.js";
import type { PastConversation } from "./past-conversations.js";

/** A call that mem refused never ran, so it is no mistake to learn from. */
const BLOCKED = /^This call was (?:blocked by the memory|refused, because mem) /m;

/** The conversation in a framework's saved messages. There is none in an empty list. */
export async function readSavedMessages(
  workspace: Workspace,
  messages: readonly unknown[],
  given: string | undefined,
): Promise<PastConversation[]> {
  if (given !== undefined && (typeof given !== "string" || given.trim() === ""))
    throw new MemError("invalid_argument", "A conversation's id must be text that is not blank.");
  const records = Array.isArray(messages) ? messages.filter(isRecord) : [];
  const claudes = records.filter(({ type, message }) => (type === "user" || type === "assistant") && isRecord(message));
  const entries = claudes.length > 0 ? [] : entriesOf(records);
  if (Array.isArray(messages) && messages.length === 0) return [];
  if (claudes.length + entries.length === 0) {
    const message =
      "learn found no conversation in messages. Give the list that the AI SDK, the OpenAI Agents SDK or the Claude Agent SDK keeps for one conversation.";
    throw new MemError("invalid_argument", message);
  }

  const all = claudes.length > 0 ? await claudeSteps(claudes) : stepsOf(workspace, entries);
  const steps = all.filter((step) => step.role !== "tool" || !BLOCKED.test(step.output));
  // Without an id, hash the messages up to the model's first reply. Those stay the same as the conversation grows.
  const opening = entries.slice(0, entries.findIndex(({ kind }) => kind !== "user") + 1 || undefined);
  const session = claudes.map(({ session_id }) => session_id).find((id) => typeof id === "string" && id !== "");
  const id = given ?? (session as string | undefined) ?? shortHash(JSON.stringify([opening, claudes[0]]));
  const text = JSON.stringify(steps);
  return [
    {
      id,
      host: "plain",
      path: `messages:${id}`,
      size: text.length,
      stamp: shortHash(text),
      async *steps() {
        yield* steps;
      },
    },
  ];
}

function stepsOf(workspace: Workspace, entries: readonly Entry[]): ConversationStep[] {
  const calls = new Map<string, { name: string; input: unknown }>();
  return entries.flatMap((entry): ConversationStep[] => {
    if (entry.kind === "call") calls.set(entry.id, entry);
    if (entry.kind === "user") return [{ role: "user", id: entry.key, text: entry.text }];
    if (entry.kind === "reply") return [{ role: "assistant", text: entry.text }];
    const call = entry.kind === "result" && !entry.refused && calls.get(entry.id);
    if (!call || entry.kind !== "result") return [];
    return toEvents(workspace, "PostToolUse", call).events.map(({ tool_name = "", tool_input = {} }) => ({
      role: "tool",
      id: entry.id,
      name: tool_name,
      input: tool_input,
      ...plainResult(entry),
    }));
  });
}

/** Reads the Claude Agent SDK's messages, which are the rows of Claude Code's transcripts with three fields renamed. */
async function claudeSteps(messages: readonly Record<string, unknown>[]): Promise<ConversationStep[]> {
  const rows = messages.map((message) => ({
    ...message,
    isMeta: message.isMeta ?? message.isSynthetic,
    isSidechain: message.isSidechain ?? Boolean(message.parent_tool_use_id),
    toolUseResult: message.toolUseResult ?? message.tool_use_result,
  }));
  const steps: ConversationStep[] = [];
  for await (const step of readSteps(rows.map((row) => JSON.stringify(row)).join("\n"), { file: "messages" }))
    steps.push(step);
  return steps;
}
