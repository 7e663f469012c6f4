import { type Diagnostic, type Git, MemError } from "@mem/core";
import type { WorkItem } from "../work-item/read-item.js";
import type { WorkStart } from "../work-item/verify.js";

/** What the project is compared with. */
export interface Baseline {
  revision: string;
  /** Whether the work began before the first commit, so that every file counts as added. */
  beforeHistory: boolean;
}

/** `undefined` without git or without a commit. */
export async function findBaseline(
  git: Git,
  item: WorkItem,
  start: WorkStart,
  diagnostics: Diagnostic[],
): Promise<Baseline | undefined> {
  const lines = async (...args: string[]): Promise<string[]> => {
    const { exitCode, stdout } = await git(args);
    return exitCode === 0 ? stdout.split("\n").filter((line) => line !== "") : [];
  };
  const commitOf = async (name: string): Promise<string | undefined> =>
    (await lines("rev-parse", "--verify", "--quiet", `${name}^{commit}`))[0];
  const lastBefore = async (time: Date): Promise<string | undefined> =>
    (await lines("rev-list", "-1", "--first-parent", `--before=${time.toISOString()}`, "HEAD", "--"))[0];
  const at = (revision: string): Baseline => ({ revision, beforeHistory: false });

  const head = await commitOf("HEAD").catch((error) => {
    if (!MemError.is(error, "command_not_found")) throw error;
  });
  if (!head) return undefined;

  const stated = start.commit && (await commitOf(start.commit));
  if (stated) return at(stated);
  if (start.commit) {
    const message = `the start commit ${start.commit} is not in this clone, so changes are counted from an estimate. Fetch the full history.`;
    diagnostics.push({ file: item.paths[0] ?? item.id, code: "unknown_commit", message });
  }

  if (start.time) {
    const revision = await lastBefore(start.time);
    const [emptyTree = head] = revision ? [] : await lines("hash-object", "-t", "tree", "--stdin");
    return revision ? at(revision) : { revision: emptyTree, beforeHistory: true };
  }

  // A clone resets file times, so the commit that added the item is the better record of its creation.
  const added = item.paths.length > 0 ? (await lines("rev-list", "HEAD", "--", ...item.paths)).at(-1) : undefined;
  if (added) return at((await commitOf(`${added}^`)) ?? added);
  return at((item.earliestChange && (await lastBefore(item.earliestChange))) || head);
}
