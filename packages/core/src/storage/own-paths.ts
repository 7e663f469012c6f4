import type { Config } from "../config/config.js";
import { CONFIG_PATH } from "../config/config-path.js";
import { MEMENTO_FOLDER } from "../experience/experience.js";
import { memoryRoots } from "../memory/layout.js";
import { LIFECYCLE_FOLDERS, TENANTS_FOLDER, TRIGGER_STORES } from "./store-folders.js";

/** The files and folders of a project that belong to mem, and not to its code or its hosts. */
export function ownPaths({ cruxMemories: { storage, referenceTracking } }: Config): string[] {
  return [
    CONFIG_PATH,
    ...memoryRoots(storage),
    storage.indexFile,
    storage.archiveDir,
    storage.compressionSourceArchive,
    referenceTracking.trackingDir,
    MEMENTO_FOLDER,
    TENANTS_FOLDER,
    ...TRIGGER_STORES,
    ...LIFECYCLE_FOLDERS,
  ];
}
