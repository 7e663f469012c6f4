/** One file in a listing. */
export interface StorageEntry {
  /** Relative to the root, not to the listed folder. */
  path: string;
  /** Opaque. It changes whenever the content does. */
  stamp: string;
  /** In bytes. */
  size: number;
  modifiedAt: Date;
  /** Set when the path goes through a symbolic link, so that the file also belongs to some other folder. */
  linked?: true;
}

/** What `readMany` is asked for. */
export interface BatchRequest {
  files: readonly string[];
  /** Listed with everything below them. Their files are not read. */
  folders: readonly string[];
}

/** One answer for each path of a `BatchRequest`, in its order. */
export interface BatchResult {
  files: (Uint8Array | undefined)[];
  folders: StorageEntry[][];
}

/**
 * Bytes under root-relative POSIX paths. A folder exists only while it holds a file.
 * Every method rejects a path that is absolute or has a `..` segment, with the code `invalid_path`.
 * `storageConformance` in `@mem/core/testing` checks an adapter against this contract.
 */
export interface Storage {
  /** The bytes from `offset` on, or `undefined` when there is no such file. */
  read(path: string, options?: { offset?: number }): Promise<Uint8Array | undefined>;

  /** The files in a folder, sorted by path. `""` is the root, and a missing folder is empty. */
  list(prefix: string, options?: { recursive?: boolean }): Promise<StorageEntry[]>;

  /**
   * Reads, changes and writes one file, atomically across processes. Returning `undefined` deletes it.
   * `change` must be pure, because an adapter may call it again. If it throws, nothing is written.
   */
  update(path: string, change: (current: Uint8Array | undefined) => Uint8Array | undefined): Promise<void>;

  /** Adds one whole line and its line feed. After a tail torn by a crash, it starts on a new line. */
  append(path: string, line: string): Promise<void>;

  /** Moves a file or a whole folder atomically. Rejects with `not_found` or `destination_exists`. */
  move(from: string, to: string): Promise<void>;

  /**
   * Optional, for a backend on a network: what `read` gives for each file and a recursive `list` for each folder, in
   * one round trip. With it, the number of calls that mem makes does not grow with the number of memories.
   */
  readMany?(request: BatchRequest): Promise<BatchResult>;
}
