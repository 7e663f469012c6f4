import { MemError, messageOf, pathConflictError } from "@mem/core/internal";

const ADVICE: Readonly<Record<string, string>> = {
  ENOSPC: "The disk is full. Free some space and try again.",
  EDQUOT: "The disk quota is used up. Free some space and try again.",
  EACCES: "Permission was denied. Check who owns the file and its folder.",
  EPERM: "Permission was denied. Check who owns the file and its folder.",
  EROFS: "The file system is read-only.",
  ELOOP: "Its symbolic links form a loop. Remove one.",
  ENAMETOOLONG: "The name is too long for this file system. Choose a shorter one.",
};

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? "";
}

/** The result of `action`, or `undefined` if its path does not exist. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Gives a system error a stable code and a way out. Errors from elsewhere, such as a caller's `change`, pass through. */
export function explained(error: unknown, verb: "read" | "write", path: string): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const code = errorCode(error);
  if (verb === "write" && ["EISDIR", "ENOTDIR", "EEXIST"].includes(code)) return pathConflictError(path, error);
  const message = `Cannot ${verb} ${path || "the root folder"}. ${ADVICE[code] ?? messageOf(error)}`;
  return new MemError("storage_failed", message, { cause: error, file: path });
}
