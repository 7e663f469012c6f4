import { createInMemoryStorage, createMemoryStore } from "@mem/core";
import { applyReview, extract, planReview } from "@mem/extract";

export const ITEM = "specs/20260401-checkout";

export const NOTES = `# Checkout

## Lessons Learned

- Never use pnpm here, because the deploy image only ships npm.
- Cache tax rates for one hour, because the tax service allows only 100 requests a minute.
- Run database migrations before seeding fixtures, because the seed script fails on missing tables.
`;

export const FINISHED = { [`${ITEM}/_execution-state.yml`]: "status: complete\n", [`${ITEM}/notes.md`]: NOTES };

const lesson = (id, type, title, quote) => ({
  id,
  type,
  title,
  description: `${quote}.`,
  tags: [id],
  evidence: [{ quote }],
});

/** Fixed candidates, so that these tests do not depend on the built-in finder's wording. */
export const PNPM = lesson(
  "pnpm",
  "core",
  "Never use pnpm here",
  "Never use pnpm here, because the deploy image only ships npm",
);
export const TAX = lesson(
  "tax",
  "learning",
  "Cache tax rates for one hour",
  "Cache tax rates for one hour, because the tax service allows only 100 requests a minute",
);
export const SEED = lesson(
  "seed",
  "redflag",
  "Run migrations before seeding",
  "the seed script fails on missing tables",
);

export function openProject(files = FINISHED) {
  const storage = createInMemoryStorage({ files });
  const project = { storage, now: () => new Date("2026-04-09T12:00:00Z") };
  const store = createMemoryStore(project);
  const run = (options = {}) => extract({ storage, path: ITEM, candidates: [PNPM, TAX, SEED], ...options });
  return {
    storage,
    store,
    project,
    extract: run,
    async review(options, extractOptions) {
      const plan = await planReview({ ...project, extraction: await run(extractOptions), ...options });
      await applyReview({ ...project, plan });
      return plan;
    },
    read: async (path) => Buffer.from(await storage.read(path)).toString(),
    titles: async () => (await store.list()).memories.map(({ title }) => title).sort(),
    stamps: async () => (await storage.list("", { recursive: true })).map(({ path, size }) => `${path}:${size}`),
  };
}
