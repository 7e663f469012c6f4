import type { Diagnostic, MemoryType } from "@mem/core";
import type { SkillHealth, Tally, WeekTally } from "@mem/router";

const ROWS = 8;

/** The head of a list, so that a page has the same size for any project. */
export interface TopItems<Item> {
  total: number;
  items: Item[];
}

export function top<Item>(items: readonly Item[]): TopItems<Item> {
  return { total: items.length, items: items.slice(0, ROWS) };
}

export interface MemoryOverview {
  /** Those that are not archived. */
  active: number;
  /** How many of the active ones were ever cited. */
  cited: number;
  byType: { type: MemoryType; count: number; cited: number }[];
  mostCited: TopItems<{ slug: string; title: string; type: MemoryType; references: number }>;
  /** `next` is what `mem sleep` would do. */
  idle: TopItems<{ slug: string; title: string; reason: string; next: "archive" | "demote" | "review" }>;
  pairs: TopItems<{ relation: "conflict" | "near-duplicate"; slugs: string[]; titles: string[]; reason: string }>;
}

export interface TriggerOverview {
  loaded: number;
  fired: number;
  blocked: number;
  busiest: TopItems<{ name: string; fired: number; blocked: number; overridden: number }>;
  silent: TopItems<string>;
  overrides: TopItems<{ name: string; reason: string; day: string }>;
}

export interface SkillOverview {
  overall: Tally;
  /** Up to half a year of the weeks that have runs. */
  timeline: WeekTally[];
  usage: TopItems<Omit<SkillHealth, "timeline">>;
  risks: TopItems<{ skill: string; reason: string }>;
  drafts: TopItems<{ name: string; description: string; successes: number; needed: number; needsProcedure: boolean }>;
}

export interface LearningOverview {
  /** Mistakes in up to half a year of weeks, each counted once in a conversation. */
  timeline: { week: string; first: number; repeats: number }[];
  /** `told` counts deliveries, and `repeatsSince` the conversations that made the mistake after it was saved. */
  lessons: TopItems<{
    slug: string;
    title: string;
    kind: "mistake" | "correction";
    conversations: number;
    told: number;
    repeatsSince: number;
    retired: boolean;
  }>;
  /** How many proposals are in the inbox. */
  waiting: number;
}

/** All that the page shows, which `--json` prints too. */
export interface ReportData {
  project: string;
  generatedAt: string;
  /** `null` when the config turns memories off. */
  memories: MemoryOverview | null;
  learning: LearningOverview;
  triggers: TriggerOverview;
  skills: SkillOverview;
  diagnostics: Diagnostic[];
}
