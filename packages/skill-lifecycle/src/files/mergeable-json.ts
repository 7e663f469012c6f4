import { isRecord, uncounted } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";

export const REMEMBERED_RUNS = 200;

/** Fields that every branch writes alike. One of them goes last, where a line has no comma. */
const CONSTANT_KEYS = ["skill_name", "original_created", "created"];
const LIST_KEYS = ["runs", "failed_runs", "fingerprints", "confirmed_fingerprints", "tags"];

type Fields = Record<string, unknown>;

/** One field a line, so that the file is still JSON when git's union merge keeps both branches' lines. */
export function formatMergeable(fields: Fields): string {
  const last = CONSTANT_KEYS.find((key) => fields[key] !== undefined);
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => Number(a === last) - Number(b === last))
    .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** Reads a skill's JSON file. Where a merge left a field once for each branch, their uses are added up. */
export function parseMergeable(text: string, file: string): unknown {
  const versions = versionsIn(text);
  if (!versions || [...versions.values()].every((values) => values.length === 1)) return parseJson(text, file);

  const listsOf = (key: string): string[][] => (versions.get(key) ?? []).filter(Array.isArray);
  const fields: Fields = {};
  for (const [key, values] of versions)
    fields[key] = LIST_KEYS.includes(key) ? [...new Set(listsOf(key).flat())] : values.reduce(greater);
  const failed = new Set(listsOf("failed_runs").flat());
  for (const [key, isFailure] of [
    ["invocation_count", false],
    ["failure_count", true],
  ] as const) {
    const more = uncounted(listsOf("runs"), REMEMBERED_RUNS, (run) => failed.has(run) === isFailure);
    if (more > 0) fields[key] = Number(fields[key] ?? 0) + more;
  }
  return fields;
}

/** Each key's values, or `undefined` unless every line is one whole field. */
function versionsIn(text: string): Map<string, unknown[]> | undefined {
  const lines = text.trim().split("\n");
  if (lines.shift() !== "{" || lines.pop() !== "}") return undefined;
  const versions = new Map<string, unknown[]>();
  for (const line of lines) {
    const field = parseField(line);
    if (!field) return undefined;
    for (const [key, value] of Object.entries(field)) versions.set(key, [...(versions.get(key) ?? []), value]);
  }
  return versions;
}

function parseField(line: string): Fields | undefined {
  try {
    const field: unknown = JSON.parse(`{${line.trimEnd().replace(/,$/, "")}}`);
    return isRecord(field) ? field : undefined;
  } catch {
    return undefined;
  }
}

/** The higher count, the later time, and `true` over `false`. */
function greater(a: unknown, b: unknown): unknown {
  return typeof a === typeof b && (b as string) > (a as string) ? b : a;
}
