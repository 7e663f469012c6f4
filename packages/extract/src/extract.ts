import { createConfig, createMemoryStore, MemError } from "@mem/core";
import { assertMemoriesEnabled } from "@mem/core/internal/formats";
import { createNearFinder, readReferences } from "./candidates/near-memories.js";
import { validate } from "./candidates/schemas.js";
import { submittedSchema } from "./candidates/submitted.js";
import { extractItem, type Run } from "./extract-item.js";
import type { ExtractOptions } from "./extract-options.js";
import type { Extraction, ItemResult } from "./extraction.js";
import { joinItems } from "./join-items.js";
import { openModelSession } from "./model/ask.js";
import { findWorkItems, type UnreadItem } from "./work-item/open-item.js";

const SUBMISSION_FAULT = { code: "invalid_input", name: "candidates", advice: "Correct that and submit them again." };

/**
 * Finds the most valuable lessons in finished work, each citing its lines. It writes nothing; `planReview` does that.
 *
 * @example
 * ```ts
 * import { extract } from "@mem/extract";
 *
 * const text = "## Lessons learned\n\n- Run migrations before seeding, because the seed script needs the tables.";
 * const { candidates } = await extract({ files: [{ path: "review.md", text }] });
 * for (const { title, evidence } of candidates) console.log(title, evidence);
 * ```
 */
export async function extract(options: ExtractOptions): Promise<Extraction> {
  const { storage, config = createConfig() } = options;
  const { dream } = config.cruxMemories;
  const { limit = dream.maxCandidateFacts, maxChanges = dream.maxUnrelatedChanges } = options;
  assertMemoriesEnabled(config);
  if (!(limit >= 1 && maxChanges >= 0))
    throw new MemError("invalid_argument", "limit must be at least 1, and maxChanges at least 0.");
  const candidates =
    options.candidates === undefined ? undefined : validate(submittedSchema, options.candidates, SUBMISSION_FAULT);
  const session = options.model && openModelSession(options.model, options.modelLimits);
  const items = await findWorkItems(options, config);

  const stored = await (options.store ?? (storage && createMemoryStore({ storage, config })))?.list();
  const memories = stored?.memories ?? [];
  const findNear = createNearFinder(memories, storage && (await readReferences(storage, config)));
  const run: Run = { ...options, config, limit, maxChanges, candidates, session, memories, findNear };
  const [only] = items.length === 1 && !options.finished ? items : [];
  const extraction = only ? await extractItem(await only.read(), run) : await extractEach(items, run);

  const { candidates: kept, duplicates, rejected, status } = extraction;
  if (rejected.length > 0 && kept.length + duplicates.length === 0 && status !== "already_captured") {
    const message = `No candidate could be backed by the work item. ${rejected[0]?.reason} Quote its text exactly.`;
    throw new MemError(candidates ? "invalid_input" : "model_invalid_reply", message);
  }
  return { ...extraction, diagnostics: [...extraction.diagnostics, ...(stored?.diagnostics ?? [])] };
}

/** Extracts each item in turn. One that is refused does not stop the others. */
async function extractEach(items: readonly UnreadItem[], run: Run): Promise<Extraction> {
  const parts: Extraction[] = [];
  const failed: ItemResult[] = [];
  for (const [i, { id: source, read }] of items.entries()) {
    run.onProgress?.({ source, index: i + 1, total: items.length });
    try {
      parts.push(await extractItem(await read(), run));
    } catch (error) {
      // A model that has never answered will fail on every item.
      if (!MemError.is(error) || (parts.length === 0 && error.code.startsWith("model_"))) throw error;
      failed.push({ source, status: "failed", error: { code: error.code, message: error.message } });
    }
  }
  const joined = joinItems(parts, failed, run.config.cruxMemories.unitOfWork);
  if (!run.candidates) return joined;
  // Each submitted candidate was checked against every item. It is rejected only if all of them rejected it.
  const refusals = parts.filter(({ question }) => !question).map(({ rejected }) => rejected);
  const isRefusedByAll = (title: string): boolean =>
    refusals.every((list) => list.some((each) => each.title === title));
  return { ...joined, rejected: refusals[0]?.filter(({ title }) => isRefusedByAll(title)) ?? [] };
}
