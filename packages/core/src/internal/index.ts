// Plumbing for the other mem packages, outside the compatibility promise.
// The hot path imports this, so nothing here may load a third-party library.
export { CONFIG_PATH } from "../config/config-path.js";
export { formatDay, parseDay, parseMoment, parseUtcMoment } from "../dates.js";
export { fileError, toDiagnostic } from "../diagnostic.js";
export { MemError, messageOf } from "../errors.js";
export * from "../files/encoding.js";
export { applyChanges } from "../files/plan.js";
export { readText, updateText } from "../files/text-files.js";
export { checksum, shortHash } from "../hash.js";
export { LIMITS } from "../limits.js";
export { checkTriggerFields } from "../memory/check-triggers.js";
export * from "../memory/layout.js";
export { isMemoryType, MEMORY_TYPES } from "../memory/memory.js";
export { byRank } from "../memory/rank.js";
export * from "../memory/trigger-syntax.js";
export { type CheckedCondition, joinWhen, readWhen } from "../memory/when.js";
export { maskSecrets } from "../secrets/mask.js";
export { originOf, readAhead, snapshot } from "../storage/batch.js";
export * from "../storage/contract-checks.js";
export { inTurn } from "../storage/in-turn.js";
export type { Place } from "../storage/on-disk.js";
export { stampOf } from "../storage/on-disk.js";
export * from "../storage/paths.js";
export * from "../storage/store-folders.js";
export { within } from "../storage/within.js";
export { uncounted } from "../union-merge.js";
export * from "../values.js";
