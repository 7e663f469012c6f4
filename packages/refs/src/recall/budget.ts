import { type Memory, maskSecrets } from "@mem/core";

/** The text of each memory that fits. Summaries come first, by rank, so that one long body cannot crowd out the rest. */
export function fitBudget(memories: readonly Memory[], budget: number): { text: string; complete: boolean }[] {
  let left = budget;
  const fitted: { summary: string; rest: string }[] = [];
  for (const memory of memories) {
    // This text is meant for a prompt, and a file written by hand was never masked.
    const [title = "", description = "", body = ""] = [memory.title, memory.description, memory.body].map(maskSecrets);
    const summary = description === "" || description === title ? title : `${title}\n${description}`;
    if (summary.length > left) break;
    left -= summary.length;
    fitted.push({ summary, rest: ["", title, description].includes(body) ? "" : `\n\n${body}` });
  }
  return fitted.map(({ summary, rest }) => {
    if (rest.length > left) return { text: summary, complete: false };
    left -= rest.length;
    return { text: summary + rest, complete: true };
  });
}
