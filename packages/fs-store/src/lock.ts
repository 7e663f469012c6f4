import { join } from "node:path";
import { MemError } from "@mem/core/internal";
import { errorCode, unlessMissing } from "./fs-errors.js";
import { fs } from "./node-fs.js";

export const LOCK_FOLDER = ".mem-lock";

const CLAIM_NAME = /^(\d+)-[a-z0-9]+$/;
/** How long a dead process's claim is left alone. One in another container looks dead from here, and may be writing. */
const DEAD_AFTER_MS = 250;
/** A process id can be reused, so a claim this old is broken even if its process seems alive. */
const STUCK_AFTER_MS = 10_000;
const GIVE_UP_AFTER_MS = 60_000;

/**
 * Runs `work` while no other process writes under `root`.
 *
 * A writer claims the lock by making a folder in `.mem-lock`, and holds it if its folder is the only one there.
 * It stages its file inside that folder, which `work` receives. Breaking a claim removes the folder, so a holder that
 * was wrongly taken for dead cannot finish its rename, and starts again. Git does not show empty folders.
 * With `leavesFolder`, the empty `.mem-lock` stays, which spares the next writer making it.
 */
export async function withLock<T>(root: string, leavesFolder: boolean, work: (claim: string) => T): Promise<T> {
  const lock = join(root, LOCK_FOLDER);
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  for (let attempt = 0; Date.now() < deadline; attempt++) {
    const name = `${process.pid}-${Math.random().toString(36).slice(2)}0`;
    const claim = join(lock, name);
    if (liveClaims(lock).length === 0 && makeClaim(claim)) {
      try {
        const claims = liveClaims(lock, name);
        if (claims.length === 1 && claims[0] === name) return work(claim);
      } catch (error) {
        if (!wasBroken(claim, error)) throw error;
      } finally {
        if (!removeIfEmpty(claim)) removeClaim(claim);
        if (!leavesFolder) removeIfEmpty(lock);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(2 ** attempt, 20)));
  }
  throw new MemError("storage_busy", `Other processes kept ${lock} locked for a minute. Try again when they are done.`);
}

export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

function makeClaim(claim: string): boolean {
  // A writer that is leaving may remove the lock folder between our making it and our using it.
  return unlessMissing(() => fs.mkdirSync(claim, { recursive: true }) ?? claim) !== undefined;
}

function wasBroken(claim: string, error: unknown): boolean {
  return (
    errorCode(error) === "ENOENT" &&
    (!fs.existsSync(claim) || String((error as NodeJS.ErrnoException).path).startsWith(claim))
  );
}

/** The claims on the lock, after breaking the abandoned ones. */
function liveClaims(lock: string, own?: string): string[] {
  const stats = fs.lstatSync(lock, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory())
    throw new MemError("storage_failed", `${lock} must be a folder, because writers lock it. Delete it.`);
  const names = unlessMissing(() => fs.readdirSync(lock)) ?? [];
  const isLive = (name: string): boolean => !(isAbandoned(lock, name) && removeClaim(join(lock, name)));
  return names.filter((name) => name === own || (CLAIM_NAME.test(name) && isLive(name)));
}

function isAbandoned(lock: string, name: string): boolean {
  const stats = fs.lstatSync(join(lock, name), { throwIfNoEntry: false });
  const age = stats ? Math.abs(Date.now() - stats.mtimeMs) : 0;
  return age > STUCK_AFTER_MS || (age > DEAD_AFTER_MS && !isRunning(Number.parseInt(name, 10)));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** `false` if it is still there, or another process removed it first. */
function removeClaim(claim: string): boolean {
  try {
    // Not `rmSync`, which loads a module that a hook has no time for.
    if (!fs.lstatSync(claim).isDirectory()) fs.unlinkSync(claim);
    else {
      for (const name of fs.readdirSync(claim)) fs.unlinkSync(join(claim, name));
      fs.rmdirSync(claim);
    }
    return true;
  } catch {
    return false;
  }
}
