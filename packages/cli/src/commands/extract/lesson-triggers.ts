import type { Lesson } from "@mem/extract";
import { deriveTriggers } from "@mem/triggers/crystallize";

/** The front matter that makes a lesson fire next time, when it is specific enough. It only ever advises. */
export function triggersFor({ type, title, description }: Lesson): Record<string, unknown> | undefined {
  // An idea is untried, so there is no mistake to head off.
  if (type === "idea") return undefined;
  const derived = deriveTriggers({ description: title, body: description ?? "" });
  return derived.status === "derived" ? { ...derived.fields } : undefined;
}
