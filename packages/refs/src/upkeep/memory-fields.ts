import type { Memory } from "@mem/core";
import { foldKey, isRecord, parseBoolean, parseDay } from "@mem/core/internal";

/** A further front matter key in any letter case, at the top or under `metadata`. */
export function fieldOf({ fields }: Memory, key: string): unknown {
  const find = (values: unknown, name: string): unknown =>
    isRecord(values) ? Object.entries(values).find(([own]) => foldKey(own) === foldKey(name))?.[1] : undefined;
  return find(fields, key) ?? find(find(fields, "metadata"), key) ?? undefined;
}

export function dayField(memory: Memory, key: string): string | undefined {
  return parseDay(String(fieldOf(memory, key) ?? ""));
}

/** Any `pinned` value that is not a clear no counts, because the mistake in that direction costs nothing. */
export function neverDecays(memory: Memory): boolean {
  const blocks = foldKey(String(fieldOf(memory, "enforce") ?? "")) === "block";
  return blocks || parseBoolean(fieldOf(memory, "pinned") ?? false) !== false;
}
