import { basename, dirname, resolve } from "node:path";
import type { Diagnostic } from "@mem/core";
import { decodeLeniently, joinPath } from "@mem/core/internal";
import type { TriggerStore } from "@mem/triggers";

import { shownPath } from "@mem/triggers/internal/joined";
import type { Dependencies } from "../loop/event-context.js";
import type { StoredRule } from "../loop/stored-rule.js";
import { whyNoBlock } from "./compile-rules.js";

/** The problems that leave a file, or a part of its trigger, out. */
const HARMFUL = /^(?:invalid_(?!path)|unknown_field|file_too_large|duplicate_slug|conflict)/;
const ASKS_TO_BLOCK = /^\W*enfor\w*\W*:\W*(?!advise|suggest)\w/im;
const MOST_READ = 20;

/** For each file that asks to block and cannot do so as it is written, the reason. */
export async function findBrokenBlocks(
  deps: Dependencies,
  stores: readonly TriggerStore[],
  rules: readonly StoredRule[],
  diagnostics: readonly Diagnostic[],
): Promise<Diagnostic[]> {
  const shown = (path: string): string => shownPath(deps.project.root, path);
  const broken = new Map<string, Diagnostic>();
  for (const found of diagnostics.filter(({ code }) => HARMFUL.test(code)).slice(0, MOST_READ)) {
    const file = shown(found.file);
    if (!broken.has(file) && ASKS_TO_BLOCK.test(await textOf(deps, stores, file))) broken.set(file, { ...found, file });
  }
  for (const rule of rules) {
    const [file, cause] = [shown(rule.path), whyNoBlock(rule)];
    if (cause && !broken.has(file)) broken.set(file, { file, code: "invalid_field", message: cause });
  }
  return [...broken.values()];
}

async function textOf(
  { storage, project }: Dependencies,
  stores: readonly TriggerStore[],
  file: string,
): Promise<string> {
  const store = stores.find(({ dir }) => resolve(project.root, dir) === resolve(project.root, dirname(file)));
  const bytes = await (store ? store.storage.read(joinPath(store.folder, basename(file))) : storage.read(file)).catch(
    () => undefined,
  );
  return decodeLeniently(bytes?.subarray(0, 100_000));
}
