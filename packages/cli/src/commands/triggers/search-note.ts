import type { HookPayload } from "@mem/triggers";
import type { Context } from "../../context.js";
import type { EventOptions } from "./event-input.js";

/** A line that names what a prompt brings besides the memories that `fired`. It is empty if there is nothing. */
export async function searchNote(
  { mem }: Context,
  { only, store }: EventOptions,
  { hook_event_name: event, prompt }: HookPayload,
  fired: readonly { name: string }[],
): Promise<string> {
  if (event !== "UserPromptSubmit" || typeof prompt !== "string" || only || store) return "";
  const found = (await mem.explain({ prompt })).filter(
    ({ effect, slug }) => effect !== "silent" && !fired.some(({ name }) => name === slug),
  );
  return found.length > 0 ? `\nSearch at the prompt adds: ${found.map(({ slug }) => slug).join(", ")}` : "";
}
