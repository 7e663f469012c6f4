import type { CheckedCondition } from "@mem/core/internal";
import { CUT_SHORT, compilePattern, type Effort, type Pattern, search, type View } from "../patterns/search.js";
import { needsContext, spellsJsonKey, splitSpec } from "../patterns/syntax.js";
import type { TriggerMemory } from "../trigger-memory.js";
import { conditionsOf } from "../when/conditions.js";
import type { EventText } from "./read-event.js";
import type { Target } from "./tool-call.js";

/** One event on its way through the rules. */
export interface Trial extends Effort {
  eventText: EventText;
  now: () => Date;
  /** Whether a precise reason is worth a further search. */
  explains: boolean;
  /** The patterns that ran out of time, and whether a second search answered for them. */
  slow: { memory: TriggerMemory; pattern: string; isAnswered: boolean }[];
}

export interface Hit {
  pattern: string;
  text: string;
  /** Where it starts in its view. */
  at: number;
  /** The text of its first group, or all of it. */
  token: string;
}

interface Spec {
  tool: string;
  pattern: string;
  onJson: boolean;
  inContext: boolean;
}

/** The regex flags of each kind of text. In a subject, `.` also crosses lines, as it does in JSON text. */
const FLAGS = { message: "", content: "m", subject: "ms" } as const;
const LONGEST_EXCERPT = 200;

/** A memory, and those of its patterns that have been needed so far. */
export class Rule {
  readonly #patterns: Partial<Record<keyof typeof FLAGS, Map<string, Pattern | undefined>>> = {};
  readonly #specs = new Map<string, Spec>();

  readonly conditions: readonly CheckedCondition[];
  /** The folder that holds its store, from which its paths are read, if the store is in the project. */
  readonly folder: string | undefined;

  constructor(readonly memory: TriggerMemory) {
    this.conditions = memory.when ? conditionsOf(memory) : [];
    const storeAt = memory.store === "local" ? memory.path.search(/[/\\]\.\w+[/\\]synapsys[/\\][^/\\]+$/) : -1;
    this.folder = storeAt > 0 ? memory.path.slice(0, storeAt) : undefined;
  }

  /** An invalid pattern, and one that is cut short, finds nothing. */
  find(
    trial: Trial,
    pattern: string,
    kind: keyof typeof FLAGS,
    views: readonly View[],
    skipPrinted = false,
  ): Hit | undefined {
    this.#patterns[kind] ??= new Map();
    const known = this.#patterns[kind];
    if (!known.has(pattern)) known.set(pattern, compilePattern(pattern, FLAGS[kind]));
    const compiled = known.get(pattern);
    if (!compiled) return undefined;
    const { found, isSlow } = search(compiled, views, { skipPrinted, isVital: this.memory.enforce === "block" }, trial);
    if (isSlow) trial.slow.push({ memory: this.memory, pattern, isAnswered: found !== CUT_SHORT });
    if (!found || found === CUT_SHORT) return undefined;
    const text = found.text.slice(0, LONGEST_EXCERPT);
    return { pattern, text, at: found.at, token: found.group?.slice(0, LONGEST_EXCERPT) || text };
  }

  findContent(trial: Trial, patterns: readonly string[], views: readonly View[]): Hit | undefined {
    for (const pattern of patterns) {
      const hit = this.find(trial, pattern, "content", views);
      if (hit) return hit;
    }
    return undefined;
  }

  findSpec(trial: Trial, specs: readonly string[], target: Target, skipPrinted = false): Hit | undefined {
    for (const spec of specs) {
      const { tool, pattern, onJson, inContext } = this.spec(spec);
      if (tool !== "*" && !target.tools.includes(tool)) continue;
      if (pattern === "") return { pattern: spec, text: "", at: 0, token: "" };
      let views = target.subject(this.folder);
      if (inContext) views = views.filter(({ isExcerpt }) => !isExcerpt);
      // `^(?!.*/vendor/)` counts on the slash that a path from the root lacks.
      if (inContext && target.path && /\(\?!\.[*+]\\?\//.test(pattern)) views = withoutTails(views);
      if (onJson) views = [...views, trial.eventText.json];
      // A path holds no quotes, so `\.ts"` can only mean the end of its JSON string.
      else if (target.path && pattern.includes('"'))
        views = views.flatMap(({ text }) => [{ text }, { text: `"${text}"` }]);
      const hit = this.find(trial, pattern, "subject", views, skipPrinted);
      if (hit) return { ...hit, pattern: spec };
    }
    return undefined;
  }

  spec(spec: string): Spec {
    let parts = this.#specs.get(spec);
    if (!parts) {
      const { tool, pattern } = splitSpec(spec);
      parts = { tool, pattern, onJson: spellsJsonKey(pattern), inContext: needsContext(pattern) };
      this.#specs.set(spec, parts);
    }
    return parts;
  }
}

function withoutTails(paths: readonly View[]): View[] {
  return paths.filter((path) => !paths.some(({ text }) => text.endsWith(`/${path.text}`)));
}
