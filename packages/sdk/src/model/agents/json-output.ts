import { isRecord } from "@mem/core/internal";

/** The JSON in a program's output, which may follow some lines of warnings. */
export function jsonOutput(output: string): unknown {
  try {
    return JSON.parse(output.slice(Math.max(0, output.search(/^(?:\{|\[\s*[{\]])/m))));
  } catch {
    return undefined;
  }
}

/** The text at a path of keys, if there is any. */
export function textAt(json: unknown, ...keys: string[]): string | undefined {
  const value = keys.reduce((at, key) => (isRecord(at) ? at[key] : undefined), json);
  return typeof value === "string" ? value : undefined;
}
