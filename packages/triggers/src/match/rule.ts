import type { CheckedCondition } from "@mem/core/internal";
import { CUT_SHORT, compilePattern, type Effort, type Pattern, search, type View } from "../patterns/search.js";
import { needsContext, spellsJsonKey, splitSpec } from "../patterns/syntax.js";
import type { TriggerMemory } from "../trigger-memory.js";
import { conditionsOf } from "../when/conditions.js";
import type { Occasion } from "./read-event.js";
import type { Target } from "./tool-call.js";

/** One event on its way through the rules. */
export interface Trial extends Effort {
  occasion: Occasion;
  now: () => Date;
  root: string | undefined;
  /** Whether a precise reason is worth a further search. */
  explains: boolean;
  cutShort: { memory: TriggerMemory; pattern: string }[];
}

export interface Hit {
  pattern: string;
  text: string;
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

  constructor(readonly memory: TriggerMemory) {
    this.conditions = memory.when ? conditionsOf(memory) : [];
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
    const found = compiled && search(compiled, views, skipPrinted, trial);
    if (found === CUT_SHORT) trial.cutShort.push({ memory: this.memory, pattern });
    if (!found || found === CUT_SHORT) return undefined;
    const text = found[0].slice(0, LONGEST_EXCERPT);
    return { pattern, text, token: found[1]?.slice(0, LONGEST_EXCERPT) || text };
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
      const { tool, pattern, onJson, inContext } = this.#spec(spec);
      if (tool !== "*" && !target.tools.includes(tool)) continue;
      if (pattern === "") return { pattern: spec, text: "", token: "" };
      let views = target.subject();
      if (inContext) views = views.filter(({ isExcerpt }) => !isExcerpt);
      // `^(?!.*/vendor/)` counts on the slash that a path from the working folder lacks.
      if (inContext && target.isFile && /\(\?!\.[*+]\\?\//.test(pattern)) views = withoutTails(views);
      if (onJson) views = [...views, trial.occasion.json];
      // A path holds no quotes, so `\.ts"` can only mean the end of its JSON string.
      else if (target.isFile && pattern.includes('"')) views = [...views, ...quotedPaths(target)];
      const hit = this.find(trial, pattern, "subject", views, skipPrinted);
      if (hit) return { ...hit, pattern: spec };
    }
    return undefined;
  }

  #spec(spec: string): Spec {
    let parts = this.#specs.get(spec);
    if (!parts) {
      const { tool, pattern } = splitSpec(spec);
      parts = { tool, pattern, onJson: spellsJsonKey(pattern), inContext: needsContext(pattern) };
      this.#specs.set(spec, parts);
    }
    return parts;
  }
}

function quotedPaths({ texts }: Target): View[] {
  return texts.map((text) => ({ text: `"${text}"` }));
}

function withoutTails(paths: readonly View[]): View[] {
  return paths.filter((path) => !paths.some(({ text }) => text.endsWith(`/${path.text}`)));
}
