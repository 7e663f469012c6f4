import { createInMemoryStorage, createMem } from "@mem/sdk";

export const STORE = ".workflow/synapsys";

export function triggerFile(name: string, description: string, fields: string, body = "") {
  return {
    [`${STORE}/.synapsys.json`]: "{}",
    [`${STORE}/${name}.md`]: `---\nname: ${name}\ndescription: ${description}\n${fields}\n---\n${body}\n`,
  };
}

export const memoryFile = (title: string, fields = "", body = "") =>
  `---\ntitle: ${JSON.stringify(title)}\n${fields}\n---\n${body}\n`;

export function inMemory(files: Record<string, string> = {}, options = {}) {
  const storage = createInMemoryStorage({ files });
  const mem = createMem({ storage, ...options });
  return {
    mem,
    storage,
    read: async (path: string) => new TextDecoder().decode(await storage.read(path)),
    /** Tries a command in a conversation of its own. */
    run: (command: string, agent?: string) => mem.session({ agent }).beforeTool({ name: "bash", input: { command } }),
  };
}

export const slugsOf = (memories: readonly { slug: string }[]) => memories.map(({ slug }) => slug);
