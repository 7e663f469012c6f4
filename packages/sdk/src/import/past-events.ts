import type { HookPayload } from "@mem/triggers";
import { findPastConversations } from "../learn/past-conversations.js";
import type { Machine } from "../machine.js";

const MOST_EVENTS = 2000;
const MOST_CONVERSATIONS = 30;

/** The prompts, and the calls that worked, of this project's latest conversations. */
export async function readPastEvents(machine: Machine | undefined): Promise<HookPayload[]> {
  const found = machine && (await findPastConversations(machine).catch(() => undefined));
  const events: HookPayload[] = [];
  for (const conversation of found?.conversations.slice(-MOST_CONVERSATIONS).reverse() ?? []) {
    for await (const step of conversation.steps()) {
      if (step.role === "user") events.push({ hook_event_name: "UserPromptSubmit", prompt: step.text });
      else if (step.role === "tool" && !step.error)
        events.push({
          hook_event_name: "PreToolUse",
          cwd: machine?.project.root,
          tool_name: step.name,
          tool_input: step.input,
        });
      if (events.length === MOST_EVENTS) return events;
    }
  }
  return events;
}
