import type { FileChange, Storage } from "@mem/core";
import { joinPath } from "@mem/core/internal";
import { STORE_MARKER, type StoreLocation } from "./locations.js";

/** The changes that make a folder a store: none, if it is one. */
export async function planTriggerStore(options: {
  storage: Storage;
  location: Pick<StoreLocation, "kind" | "folder">;
  projectName: string;
  /** The main checkout. A global store records it, because two projects can have one name. */
  projectRoot?: string;
  now?: () => Date;
}): Promise<FileChange[]> {
  const { storage, location, projectName, now = () => new Date() } = options;
  const path = joinPath(location.folder, STORE_MARKER);
  if (await storage.read(path)) return [];
  const owner = location.kind === "global" && options.projectRoot ? { projectRoot: options.projectRoot } : {};
  const marker = { kind: location.kind, projectName, ...owner, createdAt: now().toISOString(), schemaVersion: 1 };
  return [{ action: "write", path, before: null, after: `${JSON.stringify(marker, null, 2)}\n` }];
}
