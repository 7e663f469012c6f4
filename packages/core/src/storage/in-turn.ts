import { MemError } from "../errors.js";
import { originOf } from "./batch.js";
import type { Storage } from "./storage.js";
import { LEASE_FILE } from "./store-folders.js";

const LEASE_MS = 4000;
const MOST_ATTEMPTS = 20;

const queues = new WeakMap<Storage, Promise<unknown>>();

/**
 * Plans and applies one change while no other caller of this does, in any process. Two plans that touch different
 * files can still contradict each other, which `update` alone cannot prevent. A plan that went stale is made again.
 */
export function inTurn<Plan>(
  storage: Storage,
  plan: () => Promise<Plan>,
  apply: (plan: Plan) => Promise<void>,
): Promise<Plan> {
  const run = async (): Promise<Plan> => {
    for (let attempt = 1; ; attempt++) {
      // If planning took longer than the lease, the next attempt asks for a longer one.
      const lease = `${LEASE_MS * attempt} ${crypto.randomUUID()}`;
      await take(storage, lease);
      try {
        const planned = await plan();
        if ((await holderOf(storage)) !== lease)
          throw new MemError("stale_plan", "Another save came first. Try again.");
        await apply(planned);
        return planned;
      } catch (error) {
        if (!MemError.is(error, "stale_plan") || attempt === MOST_ATTEMPTS) throw error;
      } finally {
        // A lease that cannot be removed runs out by itself.
        await swap(storage, lease, "").catch(() => {});
      }
    }
  };
  const result = (queues.get(originOf(storage)) ?? Promise.resolve()).then(run, run);
  queues.set(originOf(storage), result);
  return result;
}

/**
 * Waits for the lease. A holder counts as dead once this process has watched it for a whole lease, so clocks need not
 * agree.
 */
async function take(storage: Storage, lease: string): Promise<void> {
  if (await swap(storage, "", lease)) return;
  let seen = { holder: "", since: 0 };
  for (;;) {
    const holder = await holderOf(storage);
    if (holder !== seen.holder) seen = { holder, since: performance.now() };
    const leaseMs = Math.min(Number.parseInt(holder, 10) || 0, LEASE_MS * MOST_ATTEMPTS);
    if (performance.now() - seen.since >= leaseMs && (await swap(storage, holder, lease))) return;
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 30));
  }
}

async function holderOf(storage: Storage): Promise<string> {
  return new TextDecoder().decode(await originOf(storage).read(LEASE_FILE));
}

async function swap(storage: Storage, expected: string, next: string): Promise<boolean> {
  let swapped = false;
  await storage.update(LEASE_FILE, (bytes) => {
    swapped = new TextDecoder().decode(bytes) === expected;
    if (!swapped) return bytes;
    return next === "" ? undefined : new TextEncoder().encode(next);
  });
  return swapped;
}
