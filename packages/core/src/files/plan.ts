import { MemError } from "../errors.js";
import type { Storage } from "../storage/storage.js";
import { readText, updateText } from "./text-files.js";

/** One step of a plan. `before` is the text that the plan was made from: `null` when there was no file. */
export type FileChange =
  | { action: "write"; path: string; before: string | null; after: string }
  | { action: "delete"; path: string; before: string }
  | { action: "move"; path: string; to: string; before: string };

/**
 * Carries out the steps in order. If a file was edited since the plan was made, it rejects with `stale_plan`
 * before it writes anything. Steps that are already done are skipped, so an interrupted plan can be applied again.
 */
export async function applyChanges(storage: Storage, changes: readonly FileChange[]): Promise<void> {
  for (const change of await remainingChanges(storage, changes)) {
    if (change.action === "move") {
      await storage.move(change.path, change.to);
      continue;
    }
    const after = change.action === "write" ? change.after : null;
    await updateText(storage, change.path, (current) => {
      if ((current ?? null) !== change.before && (current ?? null) !== after) throw stalePlan(change.path);
      return after ?? undefined;
    });
  }
}

/** A crash leaves some first steps done. This finds the point in the plan that the files agree with. */
async function remainingChanges(storage: Storage, changes: readonly FileChange[]): Promise<FileChange[]> {
  const histories = new Map<string, (string | null)[]>();
  const record = (path: string, before: string | null, after: string | null): number => {
    const history = histories.get(path) ?? [before];
    if (history.at(-1) !== before) throw overlappingSteps(path);
    histories.set(path, history);
    return history.push(after) - 1;
  };
  const steps = changes.map((change) => ({
    change,
    version: record(change.path, change.before, change.action === "write" ? change.after : null),
    destinationVersion: change.action === "move" ? record(change.to, null, change.before) : 0,
  }));

  const reached = new Map<string, number>();
  for (const [path, history] of histories) {
    const version = history.lastIndexOf((await readText(storage, path)) ?? null);
    if (version < 0) throw stalePlan(path);
    reached.set(path, version);
  }

  return steps
    .filter(({ change, version, destinationVersion }) => {
      const pending = (reached.get(change.path) ?? 0) < version;
      if (change.action === "move" && pending !== (reached.get(change.to) ?? 0) < destinationVersion) {
        throw stalePlan(pending ? change.to : change.path);
      }
      return pending;
    })
    .map(({ change }) => change);
}

function stalePlan(path: string): MemError {
  const message = `${path} changed after this plan was made, so it was left alone. Plan again and review the result.`;
  return new MemError("stale_plan", message, { file: path });
}

function overlappingSteps(path: string): MemError {
  const message = `Two steps change ${path} from the same starting text. Apply one, then plan the other.`;
  return new MemError("stale_plan", message, { file: path });
}
