import type { Storage } from "@mem/core";
import { MemError } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";

/** The user's state or cache folder. Without a home folder nothing is remembered, and memories still fire and block. */
export function openUserFolder(root: string | undefined): Storage {
  if (root !== undefined) return createFsStorage({ root, durable: false, followLinks: true });
  const refuse = (): Promise<never> => Promise.reject(new MemError("no_home", "Set the HOME environment variable."));
  return { read: async () => undefined, list: async () => [], update: refuse, append: refuse, move: refuse };
}
