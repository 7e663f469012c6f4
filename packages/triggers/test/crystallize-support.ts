import { createInMemoryStorage } from "@mem/core";
import { createMatcher, loadTriggers } from "@mem/triggers";
import { createCrystallizer } from "@mem/triggers/crystallize";
import { parseExample } from "@mem/triggers/internal";
import { expect } from "vitest";

export const STORE = ".workflow/synapsys";
export const NOTES = "projects/-code-shop/memory";

export const note = (name, description, body = description) =>
  `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\nmetadata:\n  type: feedback\n---\n\n${body}\n`;

export const put = (storage, path, content) =>
  storage.update(path, () => (typeof content === "string" ? new TextEncoder().encode(content) : content));

/** A project at /code/shop with an empty local store, and its auto-memory. */
export async function shop(notes = {}, files = {}) {
  const [storage, claude, elsewhere] = [createInMemoryStorage(), createInMemoryStorage(), createInMemoryStorage()];
  for (const [file, text] of Object.entries(notes)) await put(claude, `${NOTES}/${file}`, text);
  for (const [path, text] of Object.entries({ [`${STORE}/.synapsys.json`]: "{}", ...files }))
    await put(storage, path, text);
  const load = () =>
    loadTriggers({ cwd: "/code/shop", open: ({ root }) => (root.endsWith("shop") ? storage : elsewhere) });
  const { stores } = await load();
  const autoMemory = { storage: claude, dir: "/home/.claude" };
  const crystallizer = createCrystallizer({ storage, mainRoot: "/code/shop", autoMemory, stores });
  const write = async (manifest, options) => crystallizer.apply(await crystallizer.planWrite(manifest, options));
  return {
    storage,
    claude,
    crystallizer,
    write,
    read: async (name) => new TextDecoder().decode(await storage.read(`${STORE}/${name}.md`)),
    memories: async () => (await load()).memories,
    fired: async (example) =>
      createMatcher((await load()).memories)
        .match(parseExample(example))
        .map(({ name }) => name),
    async run(choices) {
      const proposal = await crystallizer.propose(choices);
      expect(proposal.status).toBe("ready");
      const result = await write(proposal.manifest, { force: proposal.force });
      expect(result.errors).toEqual([]);
      return { ...proposal, written: result.written.map(({ name }) => name) };
    },
  };
}
