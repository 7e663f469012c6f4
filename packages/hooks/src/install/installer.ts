import type { Diagnostic, FileChange, Storage } from "@mem/core";
import { applyChanges, joinPath, MemError } from "@mem/core/internal";
import { checkHost, HOSTS, type Host } from "../hosts/host.js";
import { createFileEdits, type FileEdits } from "./file-edits.js";
import { hookCommandLine } from "./hook-command.js";
import { findOwnHooks, type HookTarget, withOwnHooks, withoutOwnHooks } from "./hook-entries.js";
import { LAYOUTS } from "./host-layouts.js";
import { hasOwnServer, withOwnServer, withoutOwnServer } from "./mcp-entry.js";
import { isMarkedSkill, isUneditedSkill, markSkill } from "./skill-mark.js";

/** Options of `createInstaller`. */
export interface InstallerOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** The hook's program and arguments, unquoted. `--host <host>` is added. */
  command: readonly string[];
  /** Quote for the shells that hosts use on Windows. Default: `false`. */
  windows?: boolean;
}

/** What to install. */
export interface InstallRequest {
  host: Host;
  /** Use the settings file that stays out of git. Only Claude Code has one. Default: where the hooks are now. */
  local?: boolean;
  /** Register this program and its arguments as the MCP server `mem`. Default: none. */
  mcpCommand?: readonly string[];
  /** `SKILL.md` texts to put where the host finds them. Default: none. */
  skills?: readonly { name: string; text: string }[];
}

/** The edits to a project's settings, and a diagnostic for each skill file that is left alone. */
export interface InstallPlan {
  changes: FileChange[];
  diagnostics: Diagnostic[];
}

/** What a project has of ours for one host. */
export interface Installation {
  /** `current` says whether the hook runs this installer's command. */
  hooks: { file: string; event: string; command: string; current: boolean }[];
  /** The events that an installation needs and this one lacks. */
  missingEvents: string[];
  mcp: boolean;
}

/** Edits a host's settings in place. Every method throws `invalid_settings` for a file that the host could not read. */
export interface Installer {
  planInstall(request: InstallRequest): Promise<InstallPlan>;
  /** Removes the hooks, the MCP server and the unedited skills. */
  planUninstall(request: { host: Host }): Promise<InstallPlan>;
  apply(plan: InstallPlan): Promise<void>;
  inspect(request: { host: Host }): Promise<Installation>;
}

/** Plans and applies the registration of a hook command with a coding agent. */
export function createInstaller({ storage, command, windows = false }: InstallerOptions): Installer {
  function targetsOf(host: Host): HookTarget[] {
    const layout = LAYOUTS[checkHost(host)];
    const line = hookCommandLine(command, host, windows);
    return [layout.hooksFile, layout.localHooksFile].flatMap((file) => (file ? [{ file, layout, line }] : []));
  }

  async function hooksIn(files: FileEdits, host: Host): Promise<Installation["hooks"]> {
    const hooks: Installation["hooks"] = [];
    for (const target of targetsOf(host)) {
      const found = findOwnHooks(await files.read(target.file), target);
      hooks.push(
        ...found.map(({ event, command }) => ({ file: target.file, event, command, current: command === target.line })),
      );
    }
    return hooks;
  }

  return {
    async planInstall({ host, local, mcpCommand, skills = [] }) {
      const [files, layout] = [createFileEdits(storage), LAYOUTS[checkHost(host)]];
      const current = (await hooksIn(files, host))[0]?.file;
      const chosen = local ? layout.localHooksFile : (local === undefined && current) || layout.hooksFile;
      if (!chosen) {
        const message = `${layout.name} has no settings file that stays out of git. Install without "local", and ignore ${layout.hooksFile}.`;
        throw new MemError("invalid_argument", message);
      }
      for (const target of targetsOf(host)) {
        await files.edit(target.file, (text) =>
          (target.file === chosen ? withOwnHooks : withoutOwnHooks)(text, target),
        );
      }
      if (mcpCommand) await files.edit(layout.mcpFile, (text) => withOwnServer(text, layout, mcpCommand));
      const diagnostics: Diagnostic[] = [];
      for (const { name, text } of skills) {
        await replaceSkill(files, joinPath(layout.skillsFolder, name, "SKILL.md"), markSkill(text), diagnostics);
      }
      return { changes: files.changes(), diagnostics };
    },

    async planUninstall({ host }) {
      const [files, layout] = [createFileEdits(storage), LAYOUTS[checkHost(host)]];
      for (const target of targetsOf(host)) await files.edit(target.file, (text) => withoutOwnHooks(text, target));
      await files.edit(layout.mcpFile, (text) => withoutOwnServer(text, layout));
      const diagnostics: Diagnostic[] = [];
      const inUse = await othersUseSkills(files, host);
      for (const { path } of inUse ? [] : await storage.list(layout.skillsFolder, { recursive: true })) {
        const text = path.endsWith("/SKILL.md") ? await files.read(path).catch(() => "") : "";
        if (isMarkedSkill(text)) await replaceSkill(files, path, "", diagnostics);
      }
      return { changes: files.changes(), diagnostics };
    },

    apply: (plan) => applyChanges(storage, plan.changes),

    async inspect({ host }) {
      const [files, layout] = [createFileEdits(storage), LAYOUTS[checkHost(host)]];
      const hooks = await hooksIn(files, host);
      return {
        hooks,
        missingEvents: layout.events.filter((event) => !hooks.some((hook) => hook.event === event)),
        mcp: hasOwnServer(await files.read(layout.mcpFile), layout),
      };
    },
  };
}

function replaceSkill(files: FileEdits, file: string, next: string, diagnostics: Diagnostic[]): Promise<void> {
  return files.edit(file, (text) => {
    if (text === "" || isUneditedSkill(text)) return next;
    const message = "this skill was written or edited by someone else, so it was left alone.";
    diagnostics.push({ file, code: "skill_edited", message });
    return text;
  });
}

/** Three hosts share one skills folder. */
async function othersUseSkills(files: FileEdits, host: Host): Promise<boolean> {
  for (const other of HOSTS) {
    const layout = LAYOUTS[other];
    if (other === host || layout.skillsFolder !== LAYOUTS[host].skillsFolder) continue;
    const uses = files.read(layout.mcpFile).then((text) => hasOwnServer(text, layout));
    if (await uses.catch(() => false)) return true;
  }
  return false;
}
