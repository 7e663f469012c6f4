import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { MemError } from "@mem/core";
import { readText } from "@mem/core/internal";
import { createInstaller, type Host, type Installation } from "@mem/hooks";
import { HOSTS, LAYOUTS } from "@mem/hooks/internal";
import { findMem } from "../hosts/find-mem.js";
import { isTracked } from "../hosts/keep-out-of-git.js";
import { openInstaller, type SetUpTarget } from "../hosts/set-up.js";
import { openUserStorage, userPath } from "../hosts/user-storage.js";
import type { Machine } from "../machine.js";
import { type Finding, failure, ok, warning } from "./finding.js";
import { fireTestEvent } from "./test-event.js";

type Hooks = Installation["hooks"];

export async function checkHooks(machine: Machine, command: readonly string[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  const hasHome = Boolean(machine.env.HOME || machine.env.USERPROFILE);
  for (const host of HOSTS) {
    const files: Record<string, string[]> = {};
    for (const user of hasHome ? [false, true] : [false]) {
      const target = { host, command, user };
      try {
        const installation = await openInstaller(machine, target).inspect({ host });
        files[user ? "user" : "project"] = filesOf(installation.hooks);
        if (installation.hooks.length > 0) findings.push(...(await checkInstallation(machine, target, installation)));
      } catch (error) {
        if (!MemError.is(error)) throw error;
        // The user's settings for an agent are no concern of a project's, unless mem is in them.
        if (user && !(await mentionsHook(machine, host))) continue;
        findings.push(failure(error.code, error.message, `Correct the file, then run \`${installCommand(target)}\`.`));
      }
    }
    if (files.project?.length)
      findings.push(...checkSubfolder(machine, host, files.project, Boolean(files.user?.length)));
  }
  if (findings.length > 0) return findings;
  const message = "No coding agent's settings run mem's hooks in this project.";
  return [
    warning(
      "not_installed",
      message,
      `Run \`mem install --host ${HOSTS.join("|")}\`, unless you use the Claude Code plugin.`,
    ),
    await fireTestEvent(machine, command, "claude"),
  ];
}

async function checkInstallation(
  machine: Machine,
  target: SetUpTarget,
  installation: Installation,
): Promise<Finding[]> {
  const { hooks, missingEvents, mcp } = installation;
  const { host, user } = target;
  const { name } = LAYOUTS[host];
  const reinstall = `Run \`${installCommand(target)}\`.`;
  const files = filesOf(hooks);
  const shown = (file: string): string => (user ? userPath(machine, host, file) : file);
  const findings = [ok(`${name}: hooks in ${files.map(shown).join(" and ")}${mcp ? ", and the MCP server" : ""}.`)];
  if (missingEvents.length > 0) {
    findings.push(failure("missing_hooks", `${name} has no hook for ${missingEvents.join(", ")}.`, reinstall));
  }
  if (new Set(hooks.map(({ file, event }) => `${file} ${event}`)).size < hooks.length) {
    findings.push(warning("duplicate_hooks", `${name} has mem's hook twice for some events.`, reinstall));
  }
  const storage = user ? openUserStorage(machine, host) : machine.storage;
  const byPaths = createInstaller({ storage, command: target.command, user, windows: process.platform === "win32" });
  for (const file of files) {
    if (/"disableAllHooks"\s*:\s*true/.test((await readText(storage, file)) ?? ""))
      findings.push(
        failure("hooks_disabled", `${shown(file)} turns every hook off.`, "Remove disableAllHooks from it."),
      );
    // The library, like the first release, can register this installation by its paths alone.
    const direct = (await byPaths.inspect({ host })).hooks.filter((hook) => hook.file === file);
    const isDirect = direct.length > 0 && direct.every(({ current }) => current);
    if (isDirect && !user && (await isTracked(machine, file)))
      findings.push(
        warning("machine_paths", `${file} is committed, and names paths that only this machine has.`, reinstall),
      );
    const own = isDirect ? direct : hooks.filter((hook) => hook.file === file);
    const finding = await checkCommand(machine, target, own, reinstall);
    // The shared hooks need not find mem where the personal ones do.
    if (files.length === 1 || finding.status === "ok" || finding.code !== "mem_not_found") findings.push(finding);
  }
  return findings;
}

/** A cloned repository writes these settings, so only a command that is exactly our own, and leads to us, is ever run. */
async function checkCommand(machine: Machine, target: SetUpTarget, hooks: Hooks, reinstall: string): Promise<Finding> {
  const { host, command } = target;
  const layout = LAYOUTS[host];
  const other = hooks.find(({ current }) => !current)?.command;
  if (other !== undefined) {
    const gone = pathsIn(other).find((path) => !existsSync(path));
    return gone
      ? failure("stale_command", `${layout.name}'s hook runs ${gone}, which does not exist.`, reinstall)
      : warning(
          "other_command",
          `${layout.name}'s hook is not the one that this mem writes, so it was not tested: ${other}`,
          reinstall,
        );
  }
  const [{ binFolder, command: line }] = hooks as [Hooks[number]];
  if (binFolder !== undefined) {
    const [first] = await findMem(machine, command.at(-1) ?? "", binFolder);
    if (!first)
      return failure(
        "mem_not_found",
        `${layout.name}'s hook finds no mem in ${binFolder} or on PATH, so it does nothing.`,
        reinstall,
      );
    if (!first.isThis) {
      const message = `${layout.name}'s hook starts another installation of mem, ${first.path}, so it was not tested.`;
      return warning("other_command", message, "Run that installation's `mem doctor`.");
    }
  }
  return fireTestEvent(machine, command, host, { line: "module" in layout.hooks ? undefined : line });
}

/** Says whether an agent that is started in the current folder has the hooks. */
function checkSubfolder(
  { cwd, project }: Machine,
  host: Host,
  files: readonly string[],
  hasUserHooks: boolean,
): Finding[] {
  const here = relative(project.root, existsSync(cwd) ? realpathSync.native(cwd) : project.root);
  if (here === "") return [];
  const { name, rootOnly = [], localHooksFile } = LAYOUTS[host];
  // On Windows, Claude Code reads its personal file only where it starts too.
  const loads = (file: string): boolean =>
    !rootOnly.includes(file) && (rootOnly.length === 0 || process.platform !== "win32");
  if (hasUserHooks || files.some(loads)) return [ok(`${name} also loads mem's hooks when it is started in ${here}.`)];
  const flag = localHooksFile && loads(localHooksFile) ? "--local" : "--user";
  const message = `${name} does not load ${files.join(" or ")} when it is started in ${here}.`;
  return [
    warning("not_loaded_here", message, `Start it in ${project.root}, or run \`mem install --host ${host} ${flag}\`.`),
  ];
}

async function mentionsHook(machine: Machine, host: Host): Promise<boolean> {
  const text = await readText(openUserStorage(machine, host), LAYOUTS[host].user?.hooksFile ?? "").catch(() => "");
  return text?.includes("mem-hook") === true;
}

function installCommand({ host, user }: SetUpTarget): string {
  return `mem install --host ${host}${user ? " --user" : ""}`;
}

function filesOf(hooks: Hooks): string[] {
  return [...new Set(hooks.map(({ file }) => file))];
}

function pathsIn(commandLine: string): string[] {
  const words = commandLine.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3")).filter(isAbsolute);
}
