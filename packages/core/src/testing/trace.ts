import { messageOf } from "../errors.js";
import type { FastStorage } from "../storage/on-disk.js";
import type { Storage } from "../storage/storage.js";

/** Notes the calls of one case, so that its failure can say where the adapter went wrong. */
export interface Trace {
  watch(storage: Storage): Storage;
  explain(error: unknown): Error;
}

const METHODS = ["read", "list", "update", "append", "move", "readMany"] as const;
const MOST_SHOWN = 8;
const LONGEST_ARGUMENT = 120;

export function createTrace(): Trace {
  // A set, so that the rounds of a race count as one call.
  const calls = new Set<string>();
  const thrownBy = new Map<unknown, string>();

  return {
    watch(storage) {
      const methods = METHODS.filter((name) => name !== "readMany" || storage.readMany).map((name) => [
        name,
        (...args: unknown[]): Promise<unknown> => {
          const call = `${name}(${(name === "append" || name === "update" ? args.slice(0, 1) : args).map(shown).join(", ")})`;
          const rethrow = (error: unknown): never => {
            thrownBy.set(error, call);
            throw error;
          };
          calls.delete(call);
          calls.add(call);
          // An adapter that throws, and does not reject, must still be seen to do so.
          try {
            return Promise.resolve(Reflect.apply(storage[name] as () => unknown, storage, args)).catch(rethrow);
          } catch (error) {
            return rethrow(error);
          }
        },
      ]);
      const { exists, fingerprint, crcOfStart, overwrite }: FastStorage = storage;
      const shortcuts = Object.entries({ exists, fingerprint, crcOfStart, overwrite }).map(([name, method]) => [
        name,
        method?.bind(storage),
      ]);
      return Object.fromEntries([...methods, ...shortcuts]);
    },

    explain(error) {
      const [last = "open()", ...earlier] = [...calls].reverse();
      const thrower = thrownBy.get(error);
      const before = earlier.length > 0 ? `\nBefore it, latest first: ${earlier.slice(0, MOST_SHOWN).join(", ")}` : "";
      const message = thrower
        ? `${thrower} failed: ${messageOf(error)}`
        : `After ${last}: ${messageOf(error)}${before}`;
      return new Error(message, { cause: error });
    },
  };
}

function shown(argument: unknown): string {
  const text = JSON.stringify(argument) ?? "undefined";
  return text.length > LONGEST_ARGUMENT ? `${text.slice(0, LONGEST_ARGUMENT)}…` : text;
}
