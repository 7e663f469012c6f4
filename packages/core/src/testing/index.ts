import type { Storage } from "../storage/storage.js";
import { raceChecks } from "./race-checks.js";
import { readChecks } from "./read-checks.js";
import { createTrace } from "./trace.js";
import { writeChecks } from "./write-checks.js";

/** An empty place for one conformance case to store things in. */
export interface StorageFixture {
  /** A handle on the place. Race cases open several: give each its own connection or process if you can. */
  open(): Storage | Promise<Storage>;
  /** Called when the case ends, whether it passed or not. */
  destroy?(): unknown;
}

/** One check of the `Storage` contract. `run` rejects when the adapter breaks it, naming the method and the path. */
export interface ConformanceCase {
  name: string;
  run(): Promise<void>;
}

/**
 * The checks that every `Storage` adapter must pass, for any test runner: `for (const c of cases) test(c.name, c.run)`.
 *
 * @example
 * ```ts
 * import { test } from "node:test";
 * import { createInMemoryStorage } from "@mem/core";
 * import { storageConformance } from "@mem/core/testing";
 *
 * const cases = storageConformance(() => {
 *   const storage = createInMemoryStorage(); // your adapter goes here
 *   return { open: () => storage };
 * });
 * for (const { name, run } of cases) test(name, run);
 * ```
 */
export function storageConformance(createFixture: () => StorageFixture | Promise<StorageFixture>): ConformanceCase[] {
  return Object.entries({ ...readChecks, ...writeChecks, ...raceChecks }).map(([name, check]) => ({
    name,
    async run() {
      const fixture = await createFixture();
      const trace = createTrace();
      const open = async (): Promise<Storage> => trace.watch(await fixture.open());
      try {
        await check(await open(), open);
      } catch (error) {
        throw trace.explain(error);
      } finally {
        await fixture.destroy?.();
      }
    },
  }));
}
