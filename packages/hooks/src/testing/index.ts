import type { HostDefinition } from "../hosts/contract.js";
import { eventChecks } from "./event-checks.js";
import type { HostFixture } from "./fixture.js";
import { installChecks } from "./install-checks.js";

export type { HostFixture };

/** One check of the host contract. `run` rejects when the host breaks it. */
export interface ConformanceCase {
  name: string;
  run(): Promise<void>;
}

/** The checks that every host must pass, for any test runner: `for (const c of cases) test(c.name, c.run)`. */
export function hostConformance(host: HostDefinition, fixture: HostFixture): ConformanceCase[] {
  return Object.entries({ ...eventChecks, ...installChecks }).map(([name, check]) => ({
    name,
    run: () => check(host, fixture),
  }));
}
