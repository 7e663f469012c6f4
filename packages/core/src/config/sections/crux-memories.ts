import * as z from "zod/mini";
import { MEMORY_TYPES, type MemoryType } from "../../memory/memory.js";
import type { MemorySettings } from "../config.js";
import {
  anyText,
  count,
  listOf,
  oneOf,
  path,
  record,
  section,
  text,
  toggle,
  wholeNumber,
  withDefault,
} from "../schema-parts.js";

const memoryType = oneOf(MEMORY_TYPES);

function placeholder(flag: string): z.ZodMiniType<string | boolean> {
  return withDefault(z.union([z.string(), z.boolean()], "text or a boolean"), `\${flags.${flag}}`);
}

function transition(
  promoteAt: number | null,
  promoteTo?: MemoryType,
): z.ZodMiniType<MemorySettings["typeTransitions"]["idea"]> {
  return section({
    promoteAt: withDefault(z.nullable(wholeNumber(1)), promoteAt),
    promoteTo: promoteTo ? withDefault(memoryType, promoteTo) : z.optional(memoryType),
  });
}

const command = (): z.ZodMiniType<MemorySettings["commands"][string]> =>
  record({ file: z.optional(anyText), default: z.optional(anyText), description: z.optional(anyText) });

export const cruxMemoriesSection = (): z.ZodMiniType<MemorySettings> =>
  section({
    enabled: placeholder("enableMemories"),
    compression: placeholder("enableMemoryCompression"),
    consolidation: placeholder("enableMemoryConsolidation"),
    storage: section({
      memoriesDir: path("memories"),
      agentMemoriesDir: path("memories/agents"),
      archiveDir: path(".ai-ignored/executed"),
      compressionSourceArchive: path(".ai-ignored/memories/sources"),
      indexFile: path(".crux/memory-index.yml"),
    }),
    sizeUnit: withDefault(oneOf(["lines", "bytes"]), "lines"),
    compressionMinLines: count(500),
    maxMemorySize: count(1000),
    maxConsolidatedSize: count(2000),
    compressionTarget: count(33),
    unitOfWork: text("spec"),
    commands: withDefault(z.record(z.string(), command(), "an object"), {}),
    hooks: section({
      sessionStartNudge: section({
        trigger: text("sessionStart"),
        watchDir: path("specs"),
        threshold: count(20),
        message: z.optional(anyText),
      }),
    }),
    dream: section({
      maxCandidateFacts: count(5, 1),
      maxUnrelatedChanges: count(50),
      stateFile: path("_execution-state.yml"),
      workDir: path("specs"),
      summaryPattern: path("dream-{slug}-{yyyymmdd}.md"),
    }),
    typePriority: listOf(memoryType, MEMORY_TYPES),
    typeTransitions: section({
      idea: transition(5, "learning"),
      learning: transition(15, "core"),
      redflag: transition(10, "core"),
      core: transition(null),
      goal: transition(null),
    }),
    demoteAfterDaysUnreferenced: count(90),
    archiveAfterDaysUnreferenced: count(180),
    referenceTracking: section({
      enabled: toggle(true),
      trackingDir: path(".crux/reference-tracking"),
      indicateInOutput: toggle(true),
      indicatorFormat: text("[memory:{title}]"),
      promotionToRuleThreshold: count(30),
      maxReferencesStored: count(10),
    }),
    scopeRanking: listOf(anyText, ["base", "agents", "shared"]),
    scopes: section({
      base: section({ memoriesDir: path("memories"), readonly: toggle(false) }),
      agents: section({
        memoriesDir: path("memories/agents/{agent-id}"),
        readonly: toggle(false),
        writeOnlyDuringDream: toggle(true),
        boostSameType: toggle(true),
      }),
      shared: listOf(z.unknown()),
    }),
    meditate: section({ modelPool: listOf(z.unknown()), ensembleAggregatorModel: z.optional(z.unknown()) }),
  });
