import {
  createMemoryStore,
  type FileChange,
  type Memory,
  type MemoryInput,
  maskSecrets,
  type Question,
} from "@mem/core";
import { createNearFinder, RESOLUTIONS } from "../candidates/near-memories.js";
import type { NearMemory } from "../extraction.js";
import type { Settlement } from "./decisions.js";
import { createLedger } from "./ledger.js";
import type { ProjectOptions } from "./plan-review.js";
import { alreadySettled, conflictQuestion, finishKeepingBoth, matchSettlements, settle } from "./settle.js";

/** Options of `planRemember`. */
export interface RememberOptions extends ProjectOptions {
  input: MemoryInput;
  /** The answers to an earlier `needs_user_input`. Default: none. */
  settlements?: readonly Settlement[];
  /** Stored memories that you know it to contradict, besides those that the comparison finds. Default: none. */
  conflicts?: readonly { slug: string; reason: string }[];
}

/** What saving one lesson would change. `applyReview` carries it out. */
export interface RememberPlan {
  status: "created" | "replaced" | "merged" | "skipped" | "already_stored" | "needs_user_input";
  question?: Question;
  /** The memory that holds the lesson, or with `skipped` the one that was kept. */
  slug?: string;
  path?: string;
  /** Where the text that it replaced is kept. */
  originalPath?: string;
  nearest: NearMemory[];
  changes: FileChange[];
}

/** Plans one new memory, with the same duplicate and conflict check as an extracted lesson. It writes nothing. */
export async function planRemember({
  input,
  settlements = [],
  conflicts = [],
  ...project
}: RememberOptions): Promise<RememberPlan> {
  const store = project.store ?? createMemoryStore(project);
  const { memories } = await store.list();
  const ledger = createLedger(store, memories);
  // Planning it as new checks the input, and gives it in the masked form in which stored memories are compared.
  const [{ memory: draft } = {}] = (await store.plan([{ action: "create", input }])).results;
  const known = conflicts.flatMap(({ slug, reason }): NearMemory[] => {
    const { path, title, description } = ledger.current(slug) ?? {};
    return path && title ? [{ slug, path, title, description: description ?? "", relation: "conflict", reason }] : [];
  });
  const found = draft ? createNearFinder(memories)(draft) : [];
  const nearest = [...known, ...found.filter((near) => !known.some(({ slug }) => slug === near.slug))];
  const unchanged = { nearest, changes: [] };
  const alreadyIn = async ({ slug, path }: Memory): Promise<RememberPlan> => {
    await finishKeepingBoth(slug, settlements, ledger);
    return { status: "already_stored", slug, path, nearest, changes: ledger.plan().changes };
  };

  const twins = nearest.flatMap(({ slug, relation }) => (relation === "duplicate" ? (ledger.current(slug) ?? []) : []));
  const twin = twins.find(({ scope }) => scope === "base" || scope === draft?.scope);
  const addsBody = input.body !== undefined && !twin?.body.includes(maskSecrets(input.body).trim());
  if (twin && !addsBody) return alreadyIn(twin);

  const { rulings, unsettled } = matchSettlements(settlements, nearest, ledger);
  const kept = rulings.find(({ action }) => action === "keep-existing")?.memory;
  if (kept) return { status: "skipped", slug: kept.slug, path: kept.path, ...unchanged };
  if (unsettled.length > 0)
    return {
      status: "needs_user_input",
      question: conflictQuestion("conflict", draft?.title ?? "", unsettled),
      ...unchanged,
    };
  if (twin && rulings.length === 0) {
    const question = {
      id: "different_body",
      message: `${twin.path} holds this lesson with another body.`,
      options: structuredClone(RESOLUTIONS),
    };
    return { status: "needs_user_input", question, ...unchanged };
  }

  const isMerge = rulings.some(({ action }) => action === "merge");
  const holder = draft && alreadySettled(draft, rulings, ledger);
  if (holder) return alreadyIn(holder);

  const memory = await settle(input, rulings, ledger);
  const { results, changes } = ledger.plan();
  const status = isMerge ? "merged" : rulings.some(({ action }) => action === "replace") ? "replaced" : "created";
  return { status, slug: memory?.slug, path: memory?.path, originalPath: results[0]?.originalPath, nearest, changes };
}
