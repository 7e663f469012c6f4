import { isRecord, plural } from "@mem/core/internal";
import type { OutcomeStatus, Tally } from "@mem/router";
import { bold, dim, green, red, yellow } from "../../terminal/style.js";

/** Fields whose names in the profile files are not simply their snake_case. */
const FILE_NAMES: ReadonlyMap<string, string> = new Map([
  ["recentSuccessRate", "recent_10_success_rate"],
  ["recentAvgTokens", "recent_10_avg_tokens"],
]);

/** A result with the field names of the files. The keys of a run's `context` are the user's own. */
export function toJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toJson);
  if (!isRecord(value)) return value ?? null;
  const renamed = (key: string): string =>
    FILE_NAMES.get(key) ?? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [renamed(key), key === "context" ? item : toJson(item)]),
  );
}

export function inColor(status: OutcomeStatus, text: string = status): string {
  return { success: green, partial: yellow, failure: red, abandoned: red, unknown: dim }[status](text);
}

/** Such as "12 runs (8 success, 3 partial, 1 failure)". */
export function formatTally(tally: Tally): string {
  const parts = (["success", "partial", "failure", "abandoned"] as const).flatMap((status) =>
    tally[status] > 0 ? `${tally[status]} ${status}` : [],
  );
  return `${plural(tally.totalUses, "run")}${parts.length > 0 ? ` (${parts.join(", ")})` : ""}`;
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** A heading over its indented body; nothing when the body is empty. */
export function block(heading: string, body: string): string {
  return body === "" ? "" : `${bold(heading)}\n${indented(body)}`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** A name as it must be typed in a suggested command. */
export function typed(name: string): string {
  return /^[\w.:-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}
