import type { MemoryType } from "../memory/memory.js";
import type { ExtractSettings } from "./sections/extract.js";
import type { HookSettings } from "./sections/hooks.js";
import type { RouterSettings } from "./sections/router.js";
import type { SkillSettings } from "./sections/skills.js";

/** `.crux/crux-memories.json` with every default filled in. docs/reference/config.md describes each key. */
export interface Config {
  platform: string;
  flags: { enableMemories: boolean; enableMemoryCompression: boolean; enableMemoryConsolidation: boolean };
  cruxMemories: MemorySettings;
  extract: ExtractSettings;
  router: RouterSettings;
  skills: SkillSettings;
  hooks: HookSettings;
}

/** The `cruxMemories` section. Paths are relative to the project's root and stay inside it. */
export interface MemorySettings {
  enabled: string | boolean;
  compression: string | boolean;
  consolidation: string | boolean;
  storage: {
    memoriesDir: string;
    agentMemoriesDir: string;
    archiveDir: string;
    compressionSourceArchive: string;
    indexFile: string;
  };
  sizeUnit: "lines" | "bytes";
  compressionMinLines: number;
  maxMemorySize: number;
  maxConsolidatedSize: number;
  compressionTarget: number;
  unitOfWork: string;
  commands: Record<string, { file?: string; default?: string; description?: string }>;
  hooks: { sessionStartNudge: { trigger: string; watchDir: string; threshold: number; message?: string } };
  dream: {
    maxCandidateFacts: number;
    maxUnrelatedChanges: number;
    stateFile: string;
    workDir: string;
    summaryPattern: string;
  };
  typePriority: MemoryType[];
  typeTransitions: Record<Exclude<MemoryType, "archived">, { promoteAt: number | null; promoteTo?: MemoryType }>;
  demoteAfterDaysUnreferenced: number;
  archiveAfterDaysUnreferenced: number;
  referenceTracking: {
    enabled: boolean;
    trackingDir: string;
    indicateInOutput: boolean;
    indicatorFormat: string;
    promotionToRuleThreshold: number;
    maxReferencesStored: number;
  };
  scopeRanking: string[];
  scopes: {
    base: { memoriesDir: string; readonly: boolean };
    agents: { memoriesDir: string; readonly: boolean; writeOnlyDuringDream: boolean; boostSameType: boolean };
    shared: unknown[];
  };
  meditate: { modelPool: unknown[]; ensembleAggregatorModel?: unknown };
}

/** Any part of a `Config`, at any depth. */
export type ConfigOverrides<T = Config> = {
  [Key in keyof T]?: T[Key] extends readonly unknown[]
    ? T[Key]
    : T[Key] extends object
      ? ConfigOverrides<T[Key]>
      : T[Key];
};
