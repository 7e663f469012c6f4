import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type FileChange, MemError, type Storage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import type { Installer } from "@mem/hooks";
import { HOSTS } from "@mem/hooks/internal";
import { openInstaller as openMachineInstaller } from "@mem/sdk/internal";
import { Option } from "commander";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Context } from "../../context.js";
import { formatChanges } from "../../terminal/output.js";

const BIN_FOLDER = join(dirname(createRequire(import.meta.url).resolve("@mem/cli/package.json")), "bin");

/** This installation's hook. */
export const HOOK_COMMAND: readonly string[] = [process.execPath, join(BIN_FOLDER, "mem-hook.cjs")];

/** For the project's settings of any host. */
export function openInstaller(context: Context): Installer {
  return openMachineInstaller(context, { command: HOOK_COMMAND });
}

export function openState(context: Context): Storage {
  return createFsStorage({ root: context.userFolders().state, durable: false });
}

export function hostOption(description: string): Option {
  return new Option("--host <host>", description).choices(HOSTS);
}

/** Refuses to treat the home folder as a project: there, the same paths hold the user's settings for every project. */
export function assertProject({ project, env }: Context, command: string): void {
  if (project.root !== (env.HOME || env.USERPROFILE)) return;
  throw new MemError(
    "invalid_path",
    `This is your home folder. Run \`mem ${command}\` inside a project, or add --user.`,
  );
}

/** A plan as a unified diff. */
export function diffOf(changes: readonly FileChange[]): string {
  const patches = changes.map((change) => {
    const after = change.action === "write" ? change.after : null;
    const [from, to] = [change.before, after].map((text) => (text === null ? "/dev/null" : change.path));
    return createTwoFilesPatch(from ?? "", to ?? "", change.before ?? "", after ?? "", undefined, undefined, {
      context: 2,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  return patches.join("");
}

export function formatDryRun(changes: readonly FileChange[]): string {
  return `${formatChanges(changes)}\n\n${diffOf(changes)}`.trimEnd();
}
