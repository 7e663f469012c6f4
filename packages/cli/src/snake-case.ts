import { isRecord } from "@mem/core/internal";

/** A library's result with the field names that `--json` uses. */
export function toSnakeCase(value: unknown): unknown {
  return renameKeys(value, (key) => key.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
}

/** JSON input with the field names that the libraries use. */
export function toCamelCase(value: unknown): unknown {
  return renameKeys(value, (key) => key.replace(/(?<=[a-z\d])_([a-z])/g, (_, letter: string) => letter.toUpperCase()));
}

function renameKeys(value: unknown, rename: (key: string) => string, depth = 0): unknown {
  // Nothing valid is this deep, and validation says so better than a stack overflow would.
  if (depth > 64) return value;
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, rename, depth + 1));
  if (!isRecord(value) || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [rename(key), renameKeys(item, rename, depth + 1)]),
  );
}
