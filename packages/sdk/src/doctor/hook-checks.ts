import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { MemError, type Storage } from "@mem/core";
import { messageOf, readText } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import { createInstaller, type Host, type Installation } from "@mem/hooks";
import { HOSTS, LAYOUTS, readFaults, readUserSettings } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { type Finding, failure, ok, warning } from "./finding.js";
import { fireTestEvent } from "./test-event.js";

export async function checkHooks(machine: Machine, command: readonly string[]): Promise<Finding[]> {
  const installer = createInstaller({ storage: machine.storage, command, windows: process.platform === "win32" });
  const findings: Finding[] = [];
  for (const host of HOSTS) {
    try {
      const installation = await installer.inspect({ host });
      if (installation.hooks.length > 0) findings.push(...(await checkHost(machine, command, host, installation)));
    } catch (error) {
      if (!MemError.is(error)) throw error;
      findings.push(failure(error.code, error.message, `Correct the file, then run \`mem install --host ${host}\`.`));
    }
  }
  if (findings.length > 0) return findings;
  return [
    warning(
      "not_installed",
      "No coding agent runs mem's hooks in this project.",
      `Run \`mem install --host ${HOSTS.join("|")}\`.`,
    ),
    await fireTestEvent(machine, command, "claude"),
  ];
}

async function checkHost(
  machine: Machine,
  command: readonly string[],
  host: Host,
  { hooks, missingEvents, mcp }: Installation,
): Promise<Finding[]> {
  const { name } = LAYOUTS[host];
  const reinstall = `Run \`mem install --host ${host}\`.`;
  const files = [...new Set(hooks.map(({ file }) => file))];
  const findings = [ok(`${name}: hooks in ${files.join(" and ")}${mcp ? ", and the MCP server" : ""}.`)];
  if (missingEvents.length > 0) {
    findings.push(failure("missing_hooks", `${name} has no hook for ${missingEvents.join(", ")}.`, reinstall));
  }
  if (new Set(hooks.map(({ event }) => event)).size < hooks.length) {
    findings.push(warning("duplicate_hooks", `${name} has mem's hook twice for some events.`, reinstall));
  }
  for (const file of files) {
    if (!/"disableAllHooks"\s*:\s*true/.test((await readText(machine.storage, file)) ?? "")) continue;
    findings.push(failure("hooks_disabled", `${file} turns every hook off.`, "Remove disableAllHooks from it."));
  }

  // A cloned repository writes these settings, so only a command that is exactly our own is ever run.
  const other = hooks.find(({ current }) => !current)?.command;
  if (other === undefined) return [...findings, await fireTestEvent(machine, command, host, hooks[0]?.command)];
  const gone = pathsIn(other).find((path) => !existsSync(path));
  const stale = gone
    ? failure("stale_command", `${name}'s hook runs ${gone}, which does not exist.`, reinstall)
    : warning("other_command", `${name}'s hook is not this Node and mem, so it was not tested: ${other}`, reinstall);
  return [...findings, stale];
}

function pathsIn(commandLine: string): string[] {
  const words = commandLine.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3")).filter(isAbsolute);
}

export async function checkUserFolders(machine: Machine, stateStorage: Storage): Promise<Finding[]> {
  const { state, cache } = machine.userFolders();
  const findings: Finding[] = [];
  const places = [
    { root: state, variable: "XDG_STATE_HOME", loss: "memories repeat, and no citation or skill run is recorded" },
    { root: cache, variable: "XDG_CACHE_HOME", loss: "every event compiles the memories again" },
  ];
  for (const { root, variable, loss } of places) {
    const storage = createFsStorage({ root, durable: false });
    try {
      for (const content of [new Uint8Array(1), undefined]) await storage.update("doctor-probe", () => content);
    } catch (error) {
      const message = `${root} cannot be written, so ${loss}. ${messageOf(error)}`;
      findings.push(
        failure("folder_not_writable", message, `Make it a folder that you can write, or set ${variable}.`),
      );
    }
  }
  if (findings.length > 0) return findings;
  if ((await readUserSettings(stateStorage)).globalLessons && !existsSync(join(state, "global-digest.json"))) {
    return [
      warning("no_digest", "Lessons of other projects are on, but none were gathered.", "Run `mem global sync`."),
    ];
  }
  return [ok(`Ledgers are in ${state}, and caches in ${cache}.`)];
}

export async function checkFaults(project: Parameters<typeof readFaults>[0]): Promise<Finding[]> {
  const faults = await readFaults(project);
  if (faults.length === 0) return [ok("No hook has reported a fault in this project.")];
  return faults.reverse().map(({ code, message, count, lastAt }) => {
    const when = `${new Date(lastAt).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const times = count === 1 ? `at ${when}` : `${count} times, last at ${when}`;
    return warning(code, `${message} (${times})`, "Once the cause is mended, run `mem doctor --clear-faults`.");
  });
}
