export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A boolean as people spell it, in any letter case; `undefined` for anything else. */
export function parseBoolean(value: unknown): boolean | undefined {
  if (typeof value !== "string" && typeof value !== "boolean" && typeof value !== "number") return undefined;
  const spelling = String(value).trim().toLowerCase();
  if (["true", "yes", "on", "1"].includes(spelling)) return true;
  return ["false", "no", "off", "0"].includes(spelling) ? false : undefined;
}

/** The form in which keys are compared, so that `Last-Referenced` finds `last_referenced`. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, "");
}

/** The object with each key that is one of `keys`, in any letter case, spelled as it is there. Anything else as it is. */
export function respellKeys(value: unknown, keys: readonly string[]): unknown {
  if (!isRecord(value)) return value;
  const spellings = new Map(keys.map((key) => [foldKey(key), key]));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [spellings.get(foldKey(key)) ?? key, item]));
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
