import { basename, isAbsolute } from "node:path";
import { type Diagnostic, MemError, parseMemory } from "@mem/core";
import { isMemoryPath, memoryRoots } from "@mem/core/internal";
import {
  type LoadedTriggers,
  type ParsedTrigger,
  parseTriggerMemory,
  type TriggerMemory,
  toTriggerMemory,
} from "@mem/triggers";
import { isTriggerFile } from "@mem/triggers/internal";
import type { Context } from "../../context.js";
import { readInput } from "../../read-input.js";
import { shownPath } from "./load.js";

/** The memories as they would be with these drafts, each of which replaces the memory of its name. */
export async function withDrafts(
  context: Context,
  memories: readonly TriggerMemory[],
  files: readonly string[],
  diagnostics: Diagnostic[],
): Promise<TriggerMemory[]> {
  const drafts: TriggerMemory[] = [];
  for (const file of files) {
    const parsed = parseEither(await readInput(context, file), file);
    const problem = parsed.diagnostics[0]?.message ?? "it has no trigger fields.";
    if (!parsed.memory) throw new MemError("invalid_input", `${file}: ${problem}`);
    drafts.push(parsed.memory);
    diagnostics.push(...parsed.diagnostics);
  }
  return [...memories.filter(({ name }) => !drafts.some((draft) => draft.name === name)), ...drafts];
}

/** The memories as they were at a git revision. Those outside the project stay as they are now. */
export async function atRevision(
  context: Context,
  { memories, stores }: LoadedTriggers,
  revision: string,
  withMemoryFiles: boolean,
): Promise<TriggerMemory[]> {
  const resolved = await context.git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  if (resolved.exitCode !== 0) {
    throw new MemError("invalid_argument", `git knows no revision "${revision}" here. Give a commit, branch or tag.`);
  }
  const commit = resolved.stdout.trim();
  const folders = stores.map(({ dir }) => shownPath(context, dir)).filter((dir) => !isAbsolute(dir));
  const roots = withMemoryFiles ? memoryRoots((await context.config()).cruxMemories.storage) : [];
  const paths = async (...args: string[]): Promise<string[]> =>
    (await context.git(["--literal-pathspecs", ...args, "--", ...folders, ...roots])).stdout.split("\0");
  const inStore = (path: string): boolean => folders.includes(path.slice(0, -basename(path).length - 1));
  const committed = new Set(await paths("ls-tree", "-rz", "--name-only", commit));
  const changed = new Set(await paths("diff", "-z", "--name-only", "--no-renames", "--relative", commit));

  const earlier = memories.filter(({ path }) => isAbsolute(path) || (committed.has(path) && !changed.has(path)));
  for (const path of changed) {
    const isMemory = inStore(path) ? isTriggerFile(basename(path)) : withMemoryFiles && isMemoryPath(path);
    if (!isMemory || !committed.has(path)) continue;
    const { memory } = parseEither((await context.git(["cat-file", "blob", `${commit}:./${path}`])).stdout, path);
    if (memory) earlier.push(memory);
  }
  return earlier;
}

function parseEither(text: string, path: string): ParsedTrigger {
  if (!isMemoryPath(path)) return parseTriggerMemory(text, { path });
  const { memory, diagnostics } = parseMemory(text, { path });
  return memory ? toTriggerMemory(memory) : { diagnostics };
}
