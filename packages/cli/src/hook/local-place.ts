import { createFsStorage, type FsStorageOptions } from "@mem/fs-store";
import type { Place } from "@mem/hooks/internal";

export function openLocalPlace(options: FsStorageOptions): Place {
  const storage: Place = createFsStorage(options);
  // Most files that a hook looks for are absent, and the storage learns that from several exceptions.
  const read: Place["read"] = async (path, from) => (storage.exists?.(path) ? storage.read(path, from) : undefined);
  return Object.assign(Object.create(storage), { read });
}
