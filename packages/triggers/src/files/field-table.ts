import { foldKey } from "@mem/core/internal";
import { NARROWING_FIELDS, type TriggerMemory } from "../trigger-memory.js";

/** How a value is spelled in a file. A `word` is a name, number, date or boolean. */
export type ValueKind = "text" | "word" | "pattern" | "words" | "specs" | "patterns" | "examples";

export interface Field {
  key: string;
  property: keyof TriggerMemory;
  kind: ValueKind;
}

const KINDS = {
  name: "word",
  description: "text",
  events: "words",
  triggerPrompt: "pattern",
  triggerPretool: "specs",
  triggerPretoolContent: "patterns",
  triggerPretoolContentNot: "patterns",
  triggerPosttoolContent: "patterns",
  triggerPosttoolContentNot: "patterns",
  triggerPosttoolExit: "word",
  triggerStopResponse: "pattern",
  triggerSession: "word",
  triggerNegative: "pattern",
  excludePrompt: "pattern",
  excludePreset: "words",
  excludePretool: "specs",
  matchPrinted: "word",
  disabled: "word",
  expires: "word",
  inject: "word",
  fireMode: "word",
  fireCadence: "word",
  enforce: "word",
  source: "text",
  sourceHash: "word",
  examplesFire: "examples",
  examplesSilent: "examples",
} satisfies Partial<Record<keyof TriggerMemory, ValueKind>>;

/** Every field that we act on, in the order in which they are written. */
export const FIELDS: readonly Field[] = Object.entries(KINDS).map(([property, kind]) => ({
  key: property.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  property: property as keyof TriggerMemory,
  kind,
}));

const INERT_KEYS = [...NARROWING_FIELDS, "cortex_query", "telemetry", "cite_signals", "behavior_signals"];
const BY_FOLDED_KEY = new Map(FIELDS.map((field) => [foldKey(field.key), field]));

export function fieldOf(key: string): Field | undefined {
  return BY_FOLDED_KEY.get(foldKey(key));
}

/** The usual spelling of a key that synapsys acts on and we only keep. */
export function inertKeyOf(key: string): string | undefined {
  return INERT_KEYS.find((known) => foldKey(known) === foldKey(key));
}

export function isListKind(kind: ValueKind): boolean {
  return kind !== "text" && kind !== "word" && kind !== "pattern";
}
