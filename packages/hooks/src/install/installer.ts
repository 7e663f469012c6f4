import type { Diagnostic, FileChange, Storage } from "@mem/core";
import { applyChanges, MemError } from "@mem/core/internal";
import type { HookScope, HostDefinition, HostLayout } from "../hosts/contract.js";
import { BUILT_IN_HOSTS, definitionOf } from "../hosts/definitions.js";
import type { Host } from "../hosts/host.js";
import { createFileEdits, type FileEdits } from "./file-edits.js";
import { BIN_FOLDER } from "./hook-command.js";
import { type HookFile, MODULE_EVENT, openHookFile } from "./hook-files.js";
import { hasOwnServer, withOwnServer, withoutOwnServer } from "./mcp-entry.js";
import { addSkills, removeSkills } from "./skills.js";

/** Options of `createInstaller`. */
export interface InstallerOptions {
  /** Rooted at the project, or with `user` at the home folder. */
  storage: Storage;
  /** The hook's program and arguments, unquoted. `--host <host>` is added. */
  command: readonly string[];
  /**
   * Says that `command` is Node and mem's own hook. A shared file then gets a command that looks for mem and names no
   * path of this machine, and a personal one gets a command that outlives this Node. Default: `false`.
   */
  portable?: boolean;
  /** Edit the settings for all of a person's projects. Default: `false`. */
  user?: boolean;
  /** Quote for the shells that hosts use on Windows. Default: `false`. */
  windows?: boolean;
}

/** What to install. */
export interface InstallRequest {
  host: Host | HostDefinition;
  /**
   * Use the file that stays out of git, which Claude Code, Copilot and OpenCode have. `true` moves the hooks there,
   * and `"also"` leaves portable ones in the shared file. Default: where the hooks are now.
   */
  local?: boolean | "also";
  /** Where a portable command looks for mem, from the project's root. Default: where it does now, or `node_modules/.bin`. */
  binFolder?: string;
  /** Register this program and its arguments as the MCP server `mem`. Default: none. */
  mcpCommand?: readonly string[];
  /** `SKILL.md` texts to put where the host finds them. Default: none. */
  skills?: readonly { name: string; text: string }[];
}

/** The edits to a project's settings, and a diagnostic for each file that is left alone. */
export interface InstallPlan {
  changes: FileChange[];
  diagnostics: Diagnostic[];
}

/** What a project has of ours for one host. */
export interface Installation {
  /** `current` says whether the hook runs this installer's command. A portable one has the `binFolder` that it searches. */
  hooks: { file: string; event: string; command: string; current: boolean; binFolder?: string }[];
  /** The events that an installation needs and this one lacks. */
  missingEvents: string[];
  mcp: boolean;
}

/** Edits a host's settings in place. Every method throws `invalid_settings` for a file that the host could not read. */
export interface Installer {
  planInstall(request: InstallRequest): Promise<InstallPlan>;
  /** Removes the hooks, the MCP server and the unedited skills. */
  planUninstall(request: { host: Host | HostDefinition }): Promise<InstallPlan>;
  apply(plan: InstallPlan): Promise<void>;
  inspect(request: { host: Host | HostDefinition }): Promise<Installation>;
}

/**
 * Plans and applies the registration of a hook command with a coding agent.
 *
 * @example
 * ```ts
 * import { createFsStorage } from "@mem/fs-store";
 * import { createInstaller } from "@mem/hooks";
 *
 * const installer = createInstaller({ storage: createFsStorage({ root: "." }), command: ["node", "tools/hook.mjs"] });
 * await installer.apply(await installer.planInstall({ host: "claude" }));
 * ```
 */
export function createInstaller(options: InstallerOptions): Installer {
  const { storage, command, portable = false, user = false, windows = false } = options;

  function open(given: Host | HostDefinition): HostDefinition {
    const host = definitionOf(given);
    if (user && !host.layout.user)
      throw new MemError("invalid_argument", `${host.layout.name} has no settings for all of a person's projects.`);
    return { ...host, layout: inScope(host.layout) };
  }

  function inScope(layout: HostLayout): HostLayout {
    return user ? { ...layout, ...layout.user, localHooksFile: undefined } : layout;
  }

  async function hookFiles(files: FileEdits, host: HostDefinition, binFolder?: string): Promise<[string, HookFile][]> {
    const { hooksFile, localHooksFile } = host.layout;
    const at = (file: string, scope: HookScope, folder = BIN_FOLDER): [string, HookFile] => [
      file,
      openHookFile(host, file, { command, portable, windows, scope, binFolder: folder }),
    ];
    const scope = user ? "user" : "project";
    const folder = binFolder ?? at(hooksFile, scope)[1].find(await files.read(hooksFile))[0]?.binFolder;
    return [at(hooksFile, scope, folder), ...(localHooksFile ? [at(localHooksFile, "local")] : [])];
  }

  async function hooksIn(files: FileEdits, host: HostDefinition): Promise<Installation["hooks"]> {
    const hooks: Installation["hooks"] = [];
    for (const [file, { find }] of await hookFiles(files, host)) {
      for (const { binFolder, ...hook } of find(await files.read(file)))
        hooks.push({ file, ...hook, ...(binFolder && { binFolder }) });
    }
    return hooks;
  }

  return {
    async planInstall({ local, binFolder, mcpCommand, skills = [], ...request }) {
      const [files, host] = [createFileEdits(storage), open(request.host)];
      const { layout } = host;
      if (binFolder !== undefined && !/^[\w@. -][\w@. /-]*$/.test(binFolder))
        throw new MemError(
          "invalid_argument",
          `binFolder must be a plain relative path, not ${JSON.stringify(binFolder)}.`,
        );
      const [current] = await hooksIn(files, host);
      const chosen = local ? layout.localHooksFile : (local === undefined && current?.file) || layout.hooksFile;
      if (!chosen) {
        const message = `${layout.name} has no settings file that stays out of git. Install without "local", and ignore ${layout.hooksFile}.`;
        throw new MemError("invalid_argument", message);
      }
      for (const [file, { add, remove }] of await hookFiles(files, host, binFolder)) {
        if (file === chosen) await files.edit(file, add);
        else if (local !== "also" || !current?.binFolder) await files.edit(file, remove);
      }
      if (mcpCommand) await files.edit(layout.mcpFile, (text) => withOwnServer(text, layout, mcpCommand));
      const diagnostics: Diagnostic[] = [];
      await addSkills(files, layout, skills, diagnostics);
      return { changes: files.changes(), diagnostics };
    },

    async planUninstall(request) {
      const [files, host] = [createFileEdits(storage), open(request.host)];
      const { layout } = host;
      const diagnostics: Diagnostic[] = [];
      for (const [file, { find, remove }] of await hookFiles(files, host)) {
        await files.edit(file, remove);
        if (find(await files.read(file)).length > 0)
          diagnostics.push({ file, code: "plugin_edited", message: "someone edited this file, so it was left alone." });
      }
      await files.edit(layout.mcpFile, (text) => withoutOwnServer(text, layout));
      const others = Object.values(BUILT_IN_HOSTS).flatMap((other) =>
        other.id === host.id ? [] : inScope(other.layout),
      );
      await removeSkills(storage, files, layout, others, diagnostics);
      return { changes: files.changes(), diagnostics };
    },

    apply: (plan) => applyChanges(storage, plan.changes),

    async inspect(request) {
      const [files, host] = [createFileEdits(storage), open(request.host)];
      const { layout } = host;
      const hooks = await hooksIn(files, host);
      const events = "module" in layout.hooks ? [MODULE_EVENT] : layout.hooks.events;
      return {
        hooks,
        missingEvents: events.filter((event) => !hooks.some((hook) => hook.event === event)),
        mcp: hasOwnServer(await files.read(layout.mcpFile), layout),
      };
    },
  };
}
