import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { MemError } from "@mem/core";
import { compareText } from "@mem/core/internal";
import {
  applyReview,
  type Decision,
  type Extraction,
  type ExtractOptions,
  extract,
  planReview,
  type ReviewPlan,
} from "@mem/extract";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { summarizeChanges } from "../../terminal/output.js";
import { proposerFor } from "./lesson-triggers.js";

export type ExtractSettings = Omit<ExtractOptions, "storage" | "config" | "git" | "files" | "path">;

export interface ReviewSettings {
  decisions?: readonly Decision[];
  yolo?: boolean;
  dryRun?: boolean;
  /** Default: `true`. */
  triggers?: boolean;
}

/** Extracts from the paths, patterns or id that the user typed. */
export async function extractTyped(
  context: Context,
  typed: readonly string[],
  settings: ExtractSettings,
): Promise<Extraction> {
  const { config } = await context.memories();
  const path = (await Promise.all(typed.map((spelling) => pathsFor(context, spelling)))).flat();
  return extract({ ...settings, storage: context.storage, git: context.git, config, path });
}

export async function reviewExtraction(
  context: Context,
  extraction: Extraction,
  settings: ReviewSettings,
): Promise<ReviewPlan> {
  const { decisions, yolo, dryRun, triggers = true } = settings;
  const project = { storage: context.storage, config: await context.config() };
  const plan = await planReview({
    ...project,
    extraction,
    decisions,
    yolo,
    triggersFor: triggers ? await proposerFor(context, extraction) : undefined,
  });
  if (!dryRun) await applyReview({ ...project, plan });
  return plan;
}

export function extractionJson(
  { summaryFolder, ...extraction }: Extraction,
  plan?: ReviewPlan,
  dryRun = false,
): unknown {
  if (!plan) return toSnakeCase(extraction);
  const { status, changes, ...review } = plan;
  return toSnakeCase({
    ...extraction,
    status: status === "needs_user_input" ? status : extraction.status,
    review: { ...review, dryRun, changes: summarizeChanges(changes) },
  });
}

async function pathsFor(context: Context, typed: string): Promise<string[]> {
  if (existsSync(resolve(context.cwd, typed))) return [fromRoot(context, typed)];
  // Windows shells and MCP clients pass a pattern on unexpanded.
  if (/[*?{]/.test(typed)) {
    const { default: fastGlob } = await import("fast-glob");
    const matches = await fastGlob(typed, {
      cwd: context.cwd,
      dot: true,
      onlyFiles: false,
      followSymbolicLinks: false,
    });
    if (matches.length > 0) return matches.sort(compareText).map((match) => fromRoot(context, match));
  }
  // It may still be an item's id, or a path from the project's root.
  return [typed];
}

function fromRoot(context: Context, typed: string): string {
  try {
    return context.projectPath(typed);
  } catch (error) {
    if (!MemError.is(error, "invalid_path")) throw error;
    // The library refuses this too, and lists the work items that there are.
    return resolve(context.cwd, typed);
  }
}
