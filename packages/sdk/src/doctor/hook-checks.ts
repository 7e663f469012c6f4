import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Storage } from "@mem/core";
import { messageOf } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import { readFaults, readUserSettings } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { type Finding, failure, ok, warning } from "./finding.js";

export { checkHooks } from "./host-checks.js";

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
