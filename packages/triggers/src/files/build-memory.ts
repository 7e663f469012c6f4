import type { Diagnostic, When } from "@mem/core";
import { foldKey, messageOf, parseBoolean, parseDay, readWhen } from "@mem/core/internal";
import { PRESETS } from "../patterns/presets.js";
import { patternProblem, splitSpec } from "../patterns/syntax.js";
import { createTriggerMemory, NARROWING_FIELDS, TRIGGER_EVENTS, type TriggerMemory } from "../trigger-memory.js";
import { readWhenText } from "../when/read-when-text.js";
import { type Field, fieldOf, inertKeyOf, type ValueKind } from "./field-table.js";
import type { Value } from "./values.js";

/** What reading one file gives. A file that cannot be used has no memory. */
export interface ParsedTrigger {
  memory?: TriggerMemory;
  diagnostics: Diagnostic[];
}

/** A key of either file format. */
export interface Setting {
  key: string;
  line?: number;
  read(kind: ValueKind | undefined): Value;
  /** The value as it was parsed, where the format has nested ones. */
  data?: unknown;
}

type Warn = (code: string, message: string) => void;

const CHOICES: Partial<Record<keyof TriggerMemory, readonly string[]>> = {
  inject: ["summary", "full"],
  fireMode: ["once", "always", "occasionally"],
  enforce: ["advise", "suggest", "block"],
};

/** Checks the settings and fills in the defaults. A later setting wins over an earlier one. */
export function buildMemory(
  base: Partial<TriggerMemory> & { name: string; path: string },
  settings: readonly Setting[],
): Required<ParsedTrigger> {
  const diagnostics: Diagnostic[] = [];
  const given: Record<string, unknown> = {};
  const others = new Map<string, Value>();
  const warnAt =
    (line?: number): Warn =>
    (code, message) =>
      diagnostics.push({ file: base.path, ...(line === undefined ? {} : { line }), code, message });

  for (const { key, line, read, data } of settings) {
    const field = fieldOf(key);
    const value = read(field?.kind);
    if (foldKey(key) === "when") given.when = checkedWhen(data ?? readWhenText(String(value)), warnAt(line));
    if (foldKey(key) === "when" && given.when) continue;
    if (value.length === 0) continue;
    if (field) given[field.property] = convert(field, value, warnAt(line)) ?? given[field.property];
    else others.set(inertKeyOf(key) ?? key, value);
  }
  for (const { key, line } of settings) {
    const inert = inertKeyOf(key);
    if (inert && others.has(inert)) {
      const downgraded = given.enforce === "block" && NARROWING_FIELDS.includes(inert);
      const effect = downgraded ? " The block depends on it, so this memory only advises. Remove it to block." : "";
      warnAt(line)("unsupported_field", `${inert} is kept, but mem does not act on it.${effect}`);
    } else if (others.has(key) && /^(?:trigger|exclude|enforce|fire|example|event)/i.test(key)) {
      warnAt(line)("unknown_field", `${key} is not a trigger field, so it has no effect. Check its spelling.`);
    }
  }
  return { memory: createTriggerMemory({ ...base, ...given, fields: Object.fromEntries(others) }), diagnostics };
}

function checkedWhen(when: unknown, warn: Warn): When | undefined {
  // Another tool may use this key for plain text.
  if (typeof when !== "object") {
    warn(
      "unknown_field",
      'when has no effect as it is written. Put a condition on its line, as in when: {"runs": ["npm install"]}.',
    );
    return undefined;
  }
  try {
    readWhen(when);
    return when as When;
  } catch (error) {
    warn("invalid_field", `${messageOf(error)} It is ignored.`);
    return undefined;
  }
}

function convert({ key, property, kind }: Field, value: Value, warn: Warn): unknown {
  const invalid = (typed: string, expected: string, effect = "It is ignored"): undefined => {
    warn("invalid_field", `${key} has ${JSON.stringify(typed)}, but takes ${expected}. ${effect}.`);
  };
  const choose = (typed: string, choices: readonly string[]): string | undefined =>
    choices.find((choice) => foldKey(choice) === foldKey(typed)) ?? invalid(typed, `one of ${choices.join(", ")}`);

  if (kind === "pattern" || kind === "patterns" || kind === "specs") {
    for (const item of [value].flat()) {
      const pattern = kind === "specs" ? splitSpec(item).pattern : item;
      const problem = patternProblem(pattern);
      if (problem)
        warn("invalid_pattern", `invalid ${key} regex "${pattern.slice(0, 200)}": ${problem}. It is skipped.`);
    }
    return value;
  }
  if (typeof value !== "string") {
    if (property === "events") return [...new Set(value.flatMap((event) => choose(event, TRIGGER_EVENTS) ?? []))];
    return property === "excludePreset" ? value.map((name) => choose(name, [...PRESETS.keys()]) ?? name) : value;
  }
  const choices = CHOICES[property];
  if (choices) return choose(value, choices);
  switch (property) {
    case "triggerSession":
    case "matchPrinted":
    case "disabled":
      return parseBoolean(value) ?? invalid(value, "true or false");
    case "fireCadence":
      return /^[1-9]\d{0,8}$/.test(value) ? Number(value) : invalid(value, "a whole number from 1");
    case "triggerPosttoolExit":
      if (/^-?\d{1,10}$/.test(value)) return value;
      if (/^(?:non)?zero$/.test(foldKey(value))) return foldKey(value);
      return invalid(value, "zero, nonzero or an exit code", "No tool result matches it") ?? value;
    case "expires":
      return readExpiry(value) ?? invalid(value, "a date such as 2027-01-31", "The memory never expires") ?? value;
    default:
      return value;
  }
}

function readExpiry(typed: string): string | undefined {
  const day = parseDay(typed);
  const [, hour, rest, zone = "Z"] = /[T\s](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i.exec(typed) ?? [];
  if (day === undefined || hour === undefined) return day;
  const time = `${day}T${hour.padStart(2, "0")}${rest}${zone.toUpperCase()}`;
  return Number.isNaN(Date.parse(time)) ? undefined : time;
}
