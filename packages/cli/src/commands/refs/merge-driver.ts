import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createConfig, type FileChange, MemError, type Storage } from "@mem/core";
import { applyChanges, decodeText, encodeText, messageOf, readText, TRACKER_SUFFIX } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import { mergeTrackers } from "@mem/refs";
import type { Command } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { formatChanges, summarizeChanges } from "../../terminal/output.js";

const DRIVER = "mem-refs";
const ATTRIBUTES_FILE = ".gitattributes";
const ATTRIBUTE = `*${TRACKER_SUFFIX} merge=${DRIVER}`;

export function addMergeDriver(refs: Command): void {
  refs
    .command("setup-merge")
    .description("make git add up both sides' references when it merges a tracker")
    .option("--dry-run", "show what would change")
    .action(action(setUpMerge));
  refs
    .command("merge")
    .description("the merge driver that git calls: writes the merged tracker over <ours>")
    .argument("<base>", "the common ancestor, %O")
    .argument("<ours>", "our version, %A")
    .argument("<theirs>", "their version, %B")
    .argument("[path]", "the tracker's name in messages, %P")
    .action(
      action<object, [string, string, string, string | undefined]>((context, _options, base, ours, theirs, path) =>
        merge(context, { base, ours, theirs }, path ?? ours),
      ),
    );
}

async function merge(
  context: Context,
  files: Record<"base" | "ours" | "theirs", string>,
  path: string,
): Promise<Reply> {
  const [base, ours, theirs] = [files.base, files.ours, files.theirs].map((file) => {
    try {
      return readFileSync(resolve(context.cwd, file));
    } catch (cause) {
      throw new MemError("invalid_path", `${file} cannot be read: ${messageOf(cause)}. Give three files.`, { cause });
    }
  }) as [Buffer, Buffer, Buffer];
  const locate = (file: string): string => resolve(context.cwd, file);
  // The config may itself be in conflict just now.
  const config = await context.config().catch(() => createConfig());
  try {
    const { text, style } = decodeText(ours, path);
    const versions = { base: decodeText(base, path).text, ours: text, theirs: decodeText(theirs, path).text };
    writeFileSync(locate(files.ours), encodeText(mergeTrackers({ ...versions, path, config }), style));
    return { json: { status: "merged", path }, text: "" };
  } catch (error) {
    // Left as it is, our version would look like a finished merge, and theirs would be lost with the next commit.
    const labels = ["ours", "base", "theirs"].flatMap((label) => ["-L", label]);
    await context.git(["merge-file", ...labels, ...[files.ours, files.base, files.theirs].map(locate)]);
    throw error;
  }
}

async function setUpMerge(context: Context, { dryRun = false }: { dryRun?: boolean }): Promise<Reply> {
  const { git } = context;
  const { storage, path, isShared } = await attributesFile(context);
  const before = (await readText(storage, path)) ?? null;
  const lines = before?.trim() ? before.trimEnd().split("\n") : [];
  const changes: FileChange[] = lines.some((line) => line.trim() === ATTRIBUTE)
    ? []
    : [{ action: "write", path, before, after: `${[...lines, ATTRIBUTE].join("\n")}\n` }];
  // Git may run from an editor whose PATH has neither Node nor mem.
  const program = [process.execPath, realpathSync(process.argv[1] ?? "")].map(quoteForGit).join(" ");
  const [key, driver] = [`merge.${DRIVER}.driver`, `${program} refs merge -- %O %A %B %P`];
  const json = { dry_run: dryRun, driver, changes: summarizeChanges(changes) };
  if (dryRun) {
    const steps = [...(changes.length > 0 ? [formatChanges(changes)] : []), `Would set ${key} to ${driver}`];
    return { json, text: steps.join("\n") };
  }

  const { exitCode, stderr } = await git(["config", "--local", key, driver]);
  if (exitCode !== 0)
    throw new MemError("git_failed", `git could not set ${key}: ${stderr.trim()}. Run this in a git repository.`);
  await applyChanges(storage, changes);
  const next = isShared
    ? `Commit ${ATTRIBUTES_FILE}, and run this once in every other clone.`
    : "Other clones go on merging as `mem init` arranged.";
  return { json, text: `Git now adds up both sides' references when it merges a tracker.\n${next}` };
}

/** Where `mem init` has arranged the merge, a committed driver would undo that for every clone that lacks it. */
async function attributesFile({
  storage,
  git,
  project,
}: Context): Promise<{ storage: Storage; path: string; isShared: boolean }> {
  const shared = { storage, path: ATTRIBUTES_FILE, isShared: true };
  if (!(await readText(storage, ATTRIBUTES_FILE))?.includes(`${TRACKER_SUFFIX} merge=union`)) return shared;
  const { exitCode, stdout } = await git(["rev-parse", "--git-common-dir"]);
  if (exitCode !== 0) return shared;
  return {
    storage: createFsStorage({ root: resolve(project.root, stdout.trim()) }),
    path: "info/attributes",
    isShared: false,
  };
}

/** Git expands `%` in a driver, then hands it to a POSIX shell on every system. */
function quoteForGit(word: string): string {
  return `'${word.replaceAll("'", "'\\''").replaceAll("%", "%%")}'`;
}
