import { createInMemoryStorage, type Storage } from "@mem/core";
import type { HostDefinition } from "../hosts/contract.js";
import type { Json } from "../json-values.js";

/** The host's side of a conversation: what it sends, all for one session, and what it makes of a reply. */
export interface HostFixture {
  prompt(text: string): Json;
  /** Before a command runs, and after it succeeded. */
  shell(command: string, output: string): { before: Json; after: Json };
  /** Before a new file is written. The path is absolute. */
  write(path: string, content: string): Json;
  /** The payloads that end a turn, in order. */
  endTurn(): Json[];
  /** What the real host does with this reply: the text that its model reads, or its reason for refusing the call. */
  read(reply: Json, payload: Json): { context?: unknown; refusal?: unknown };
}

export type Checks = Record<string, (host: HostDefinition, fixture: HostFixture) => Promise<void>>;

export async function storageOf(files: Readonly<Record<string, string>>): Promise<Storage> {
  const storage = createInMemoryStorage();
  for (const [path, text] of Object.entries(files)) await storage.update(path, () => new TextEncoder().encode(text));
  return storage;
}
