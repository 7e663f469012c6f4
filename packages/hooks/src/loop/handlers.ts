import type { EventContext } from "./event-context.js";

/** The heavy half of the loop, as the light half sees it. */
export type Handlers = typeof import("../handlers/index.js");

/** Runs one of the handlers, loading them first. A fault gives `undefined`. */
export type UseHandler = <Result>(
  handler: (handlers: Handlers) => Promise<Result>,
  attempt?: EventContext["attempt"],
) => Promise<Result | undefined>;
