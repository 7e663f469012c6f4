import type { When } from "@mem/core";

export const TRIGGER_EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"] as const;
export const STORE_KINDS = ["local", "worktree", "global", "shared"] as const;

/** The moments at which a memory can fire. */
export type TriggerEvent = (typeof TRIGGER_EVENTS)[number];

/** The kinds of trigger store, in load order. */
export type StoreKind = (typeof STORE_KINDS)[number];

/** What a match does to a tool call. Only `block` prevents it. */
export type Enforcement = "advise" | "suggest" | "block";

/** A memory and the rule for when it fires, as plain data. Patterns are JavaScript regexes that ignore letter case. */
export interface TriggerMemory {
  /** Default: the file name without `.md`. For a `*.memory.md` file, its slug. */
  name: string;
  description: string;
  /** Only a `*.memory.md` file has one. */
  title?: string;
  body: string;
  /** The file, as it is shown to the agent and in diagnostics. */
  path: string;
  /** Where it was loaded from. `memories` stands for the project's `*.memory.md` files. */
  store?: StoreKind | "memories";
  /** Set for a memory in an agent's scope: it fires only on a payload with this `agent_type`. */
  agent?: string;
  /** Its moments in literals. They fire by themselves, whatever `events` and the patterns say. */
  when?: When;
  /** The events at which the patterns below are tried. */
  events: TriggerEvent[];
  /** Searched in the prompt. */
  triggerPrompt?: string;
  /** `Tool:pattern` specs, searched in the call's command, file path or string values. Any one must hit. */
  triggerPretool: string[];
  /** Searched in the text being written. Any one must hit. */
  triggerPretoolContent: string[];
  /** Any hit in the text being written vetoes. Ignored without `triggerPretoolContent`. */
  triggerPretoolContentNot: string[];
  /** Searched in the tool's output. Any one must hit. */
  triggerPosttoolContent: string[];
  /** Any hit in the tool's output vetoes. Ignored without `triggerPosttoolContent`. */
  triggerPosttoolContentNot: string[];
  /** `zero`, `nonzero` or an exit code. */
  triggerPosttoolExit?: string;
  /** Searched in the agent's last message. Without it, every Stop matches. */
  triggerStopResponse?: string;
  /** Required on SessionStart. Default: `false`. */
  triggerSession: boolean;
  /** Vetoes on every event, by a hit in the prompt, the call's subject or the last message. */
  triggerNegative?: string;
  /** Vetoes a prompt. */
  excludePrompt?: string;
  /** Names of bundled prompt vetoes: `git-ops`, `ci-monitor`, `review-comment-handling`. */
  excludePreset: string[];
  /** `Tool:pattern` specs that veto both tool events. */
  excludePretool: string[];
  /** Whether a match may start in shell text that is only printed or recorded. Default: yes, unless it blocks. */
  matchPrinted?: boolean;
  /** Default: `false`. */
  disabled: boolean;
  /** An ISO date or time. Anything else never expires. */
  expires?: string;
  /** Default: `summary`, which gives the description and the path. */
  inject: "full" | "summary";
  /** Default: `once`. */
  fireMode: "once" | "always" | "occasionally";
  /** For `occasionally`. Default: 5. */
  fireCadence: number;
  /** As the file says. Default: `advise`. `Match.enforce` is what applies to one call. */
  enforce: Enforcement;
  /** The note that it was made from. */
  source?: string;
  /** `sha256:<hex>` of that note. */
  sourceHash?: string;
  /** Events that must fire it: a prompt, `Tool: subject`, `Write: path <<< text`, `Tool: subject >>> output`. */
  examplesFire: string[];
  /** Events that must not. */
  examplesSilent: string[];
  /** Every other front matter key, such as `domain`. These are kept but not acted on. */
  fields: Record<string, string | string[]>;
}

/**
 * A memory with every field that is not given at its default.
 *
 * @example
 * ```ts
 * import { createTriggerMemory } from "@mem/triggers";
 *
 * const rule = createTriggerMemory({
 *   name: "canary",
 *   events: ["UserPromptSubmit"],
 *   triggerPrompt: "deploy",
 *   body: "Deploy to the canary first.",
 * });
 * ```
 */
export function createTriggerMemory(given: Partial<TriggerMemory> & { name: string }): TriggerMemory {
  return {
    name: given.name,
    description: "",
    body: "",
    path: `${given.name}.md`,
    events: [],
    triggerPretool: [],
    triggerPretoolContent: [],
    triggerPretoolContentNot: [],
    triggerPosttoolContent: [],
    triggerPosttoolContentNot: [],
    triggerSession: false,
    excludePreset: [],
    excludePretool: [],
    disabled: false,
    inject: "summary",
    fireMode: "once",
    fireCadence: 5,
    enforce: "advise",
    examplesFire: [],
    examplesSilent: [],
    fields: {},
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

/** Fields that would narrow a block. We do not evaluate them, and blocking more widely than was meant is worse. */
export const NARROWING_FIELDS: readonly string[] = ["domain", "enforce_classifier", "enforce_satisfied_by"];

export function canBlock({ enforce, fields }: TriggerMemory): boolean {
  return enforce === "block" && !NARROWING_FIELDS.some((key) => fields[key]?.length);
}

/** A Stop memory with tool specs and no pattern of its own is a follow-up to such a tool call. */
export function awaitsTool({ events, triggerStopResponse, triggerPretool }: TriggerMemory): boolean {
  return triggerPretool.length > 0 && !triggerStopResponse && events.includes("Stop");
}

export function isExpired({ expires }: TriggerMemory, now: () => Date): boolean {
  return expires !== undefined && /^\d{4}-\d\d-\d\d/.test(expires) && Date.parse(expires) < now().getTime();
}

/** Whether a memory applies to this agent. A plugin's agent is named `plugin:agent`. */
export function isForAgent({ agent }: TriggerMemory, agentType: unknown): boolean {
  return (
    agent === undefined ||
    (typeof agentType === "string" && agentType.split(":").at(-1)?.toLowerCase() === agent.toLowerCase())
  );
}
