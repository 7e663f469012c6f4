import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, type FileChange, MemError } from "@mem/core";
import { createInstaller, type Host, type Installer, type InstallPlan, type InstallRequest } from "@mem/hooks";
import { BIN_FOLDER, LAYOUTS, portableServerCommand } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { findMem, onPath, ownBinFolder } from "./find-mem.js";
import { isTracked, keepOutOfGit } from "./keep-out-of-git.js";
import { launcherFolder, planLaunchers, writeLaunchers } from "./launchers.js";
import { openUserStorage, userPath } from "./user-storage.js";

export interface SetUpTarget {
  host: Host;
  /** Node and `mem-hook.cjs`, by their full paths. */
  command: readonly string[];
  user?: boolean;
}

/** What setting a host up, or taking mem out of it, will do on this machine. */
export interface SetUpPlan {
  /** A path outside the project is absolute. */
  changes: FileChange[];
  diagnostics: Diagnostic[];
  apply(): Promise<void>;
}

export interface InstallOutcome extends SetUpPlan {
  scope: "project" | "local" | "user";
  hooksFile: string;
  mcp: boolean;
  /** What was written because the shared command would not find this installation. */
  fallback?: "local" | "launcher";
}

export function openInstaller(
  machine: Machine,
  { host, command, user }: Omit<SetUpTarget, "host"> & { host?: Host },
): Installer {
  const storage = user && host ? openUserStorage(machine, host) : machine.storage;
  return createInstaller({ storage, command, user, portable: true, windows: process.platform === "win32" });
}

export async function planInstall(
  machine: Machine,
  target: SetUpTarget,
  wanted: { local?: boolean; mcp?: boolean; skills?: InstallRequest["skills"] },
): Promise<InstallOutcome> {
  const { host, command, user } = target;
  const { hooksFile, localHooksFile, mcpArguments = [], user: userFiles } = LAYOUTS[host];
  const installer = openInstaller(machine, target);
  const before = await installer.inspect({ host });
  // Installing again after an upgrade must also move a server that is already registered.
  const mcp = Boolean(wanted.mcp || before.mcp);
  const [node = "", script = ""] = command;
  const hasNode = onPath(machine, "node") !== undefined;

  if (user) {
    const server = [hasNode ? "node" : node, join(dirname(script), "mem.js"), "mcp", "--needs-init", ...mcpArguments];
    const plan = await installer.planInstall({ host, skills: wanted.skills, mcpCommand: mcp ? server : undefined });
    const file = userPath(machine, host, userFiles?.hooksFile ?? "");
    return { ...onThisMachine(machine, target, plan), scope: "user", hooksFile: file, mcp };
  }

  const binFolder = ownBinFolder(machine, script) ?? before.hooks[0]?.binFolder ?? BIN_FOLDER;
  const found = await findMem(machine, script, binFolder);
  const isFound = hasNode && found.some(({ place, isThis }) => isThis && place !== "launcher");
  const wantsLocal = wanted.local ?? (before.hooks.length > 0 && before.hooks[0]?.file === localHooksFile);
  const mayBeLocal = localHooksFile !== undefined && !(await isTracked(machine, localHooksFile));
  if (wanted.local && localHooksFile && !mayBeLocal) {
    const message = `git tracks ${localHooksFile}, so this machine's paths would be committed. Run \`git rm --cached ${localHooksFile}\`, then try again.`;
    throw new MemError("invalid_argument", message);
  }
  const isLocal = wanted.local ?? (mayBeLocal && (wantsLocal || !isFound));
  // One person's own set-up must not take away the hooks that the team shares.
  const local = isLocal && (!wanted.local || (await isTracked(machine, hooksFile)) ? "also" : true);
  const mcpCommand = mcp ? portableServerCommand(binFolder, mcpArguments) : undefined;
  const edits = await installer.planInstall({ host, local, binFolder, skills: wanted.skills, mcpCommand });
  const plan = onThisMachine(machine, target, edits);
  const needsLaunchers = !isFound && (!isLocal || mcp);
  const launchers = needsLaunchers ? await planLaunchers(machine, command) : [];
  const file = (isLocal && localHooksFile) || hooksFile;
  return {
    changes: [
      ...plan.changes,
      ...launchers.map((each) => ({ ...each, path: join(launcherFolder(machine), each.path) })),
    ],
    diagnostics: plan.diagnostics,
    scope: isLocal ? "local" : "project",
    hooksFile: file,
    mcp,
    fallback: isFound || (isLocal && wantsLocal) ? undefined : isLocal ? "local" : "launcher",
    async apply() {
      if (isLocal) await keepOutOfGit(machine, file);
      if (needsLaunchers) await writeLaunchers(machine, launchers);
      await plan.apply();
    },
  };
}

export async function planUninstall(machine: Machine, target: SetUpTarget): Promise<SetUpPlan> {
  return onThisMachine(machine, target, await openInstaller(machine, target).planUninstall({ host: target.host }));
}

function onThisMachine(machine: Machine, target: SetUpTarget, plan: InstallPlan): SetUpPlan {
  const { host, user } = target;
  const absolute = (path: string): string => (user ? userPath(machine, host, path) : join(machine.project.root, path));
  const shown = (path: string): string => (user ? absolute(path) : path);
  return {
    changes: plan.changes.map((change) => ({ ...change, path: shown(change.path) })),
    diagnostics: plan.diagnostics.map((diagnostic) => ({ ...diagnostic, file: shown(diagnostic.file) })),
    async apply() {
      // A folder goes with its last file, which would break a link to it, such as .claude/skills to .agents/skills.
      const folders = Object.values(LAYOUTS).flatMap(({ skillsFolder }) => [skillsFolder, dirname(skillsFolder)]);
      const linked = folders
        .map(absolute)
        .filter(existsSync)
        .flatMap((path) => {
          const real = realpathSync(path);
          return real === join(realpathSync(dirname(path)), path.slice(dirname(path).length)) ? [] : real;
        });
      await openInstaller(machine, target).apply(plan);
      for (const folder of linked) if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
    },
  };
}
