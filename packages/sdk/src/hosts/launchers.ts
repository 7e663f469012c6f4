import { chmodSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileChange } from "@mem/core";
import { applyChanges, readText } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import { LAUNCHER_FOLDER, quoteForPosix } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";

const SCRIPTS = { "mem-hook": "mem-hook.cjs", mem: "mem.js" };

/** The small scripts through which a shared command finds this installation. Their paths are from `launcherFolder`. */
export async function planLaunchers(
  machine: Machine,
  [node = "", hook = ""]: readonly string[],
): Promise<FileChange[]> {
  const storage = createFsStorage({ root: launcherFolder(machine) });
  const changes: FileChange[] = [];
  for (const [name, file] of Object.entries(SCRIPTS)) {
    const script = join(dirname(hook), file);
    const texts = [[name, posixLauncher(node, script)]];
    if (process.platform === "win32") texts.push([`${name}.cmd`, windowsLauncher(node, script)]);
    for (const [path = "", after = ""] of texts) {
      const before = (await readText(storage, path)) ?? null;
      if (before !== after) changes.push({ action: "write", path, before, after });
    }
  }
  return changes;
}

export async function writeLaunchers(machine: Machine, changes: readonly FileChange[]): Promise<void> {
  const root = launcherFolder(machine);
  await applyChanges(createFsStorage({ root }), changes);
  for (const name of Object.keys(SCRIPTS)) chmodSync(join(root, name), 0o755);
}

export function launcherFolder(machine: Machine): string {
  return join(machine.userFolders().home, LAUNCHER_FOLDER);
}

function posixLauncher(node: string, script: string): string {
  return `#!/bin/sh
# Written by \`mem install\`. It falls back on the Node on PATH, and does nothing once this mem is gone.
script=${quoteForPosix(script)}
for node in ${quoteForPosix(node)} node; do
  [ -f "$script" ] && command -v "$node" >/dev/null && exec "$node" "$script" "$@"
done
exit 0
`;
}

function windowsLauncher(...paths: [node: string, script: string]): string {
  const [node, script] = paths.map((path) => `"${path.replaceAll("%", "%%")}"`);
  return `@if not exist ${script} exit /b 0\n@if exist ${node} ${node} ${script} %*\n@if not exist ${node} node ${script} %*\n`;
}
