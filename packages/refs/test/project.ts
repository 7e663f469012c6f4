import { type ConfigOverrides, createConfig, createMemoryStore } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createReferenceTracker, createUpkeep, type Relate } from "@mem/refs";
import { scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";

export const HEADER = "# Managed by crux-skill-memory-reference-tracker — do not edit manually";
export const TODAY = "2026-07-01";

export const daysAgo = (days: number) => new Date(Date.parse(TODAY) - days * 86_400_000).toISOString().slice(0, 10);
export const trackerAt = (slug: string) => `.crux/reference-tracking/${slug}.refs.yml`;

export function memoryFile(
  slug: string,
  { type = "learning", idle = 0, strength = 1, more = "", title = slug, body = "", folder = "memories" } = {},
) {
  const lines = `title: ${JSON.stringify(title)}\ntype: "${type}"\nstrength: ${strength}\ncreated: ${daysAgo(idle)}\n`;
  return { [`${folder}/${type}/${slug}.memory.md`]: `---\n${lines}${more && `${more}\n`}---\n${body}\n` };
}

export function trackerText(slug: string, { references = 1, idle = 0, strength = 1 } = {}) {
  return `${HEADER}
slug: ${slug}
references: ${references}
last_referenced: ${daysAgo(idle)}
strength: ${strength}
recent_references:
  - conversation_id: "first"
    count: ${references}
    last: ${daysAgo(idle)}
`;
}

export const trackerFile = (slug: string, options = {}) => ({ [trackerAt(slug)]: trackerText(slug, options) });

/** A folder of real files, with a clock that the test moves. */
export function openProject(
  files: Record<string, string | Uint8Array>,
  cruxMemories: ConfigOverrides["cruxMemories"] = {},
  relate?: Relate,
  watchedDays = Array.from({ length: 200 }, (_, week) => daysAgo(7 * week - 300)),
) {
  const root = scratchFolder();
  writeFiles(root, files);
  const clock = { day: TODAY };
  const storage = createFsStorage({ root, durable: false });
  const options = { storage, config: createConfig({ cruxMemories }), now: () => new Date(clock.day) };
  const upkeep = createUpkeep({ ...options, relate, watched: { days: watchedDays } });
  return {
    ...options,
    root,
    clock,
    upkeep,
    refs: createReferenceTracker(options),
    store: createMemoryStore(options),
    read: async (path: string) => new TextDecoder().decode(await storage.read(path)),
    /** Plans and applies, and names what was done. */
    async sleep() {
      const plan = await upkeep.plan();
      await upkeep.apply(JSON.parse(JSON.stringify(plan)));
      return plan.actions.map((step) => `${step.action} ${step.slug}${"to" in step ? ` ${step.to}` : ""}`).sort();
    },
  };
}
