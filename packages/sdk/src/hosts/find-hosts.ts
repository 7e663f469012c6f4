import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "@mem/hooks";
import { HOSTS, LAYOUTS } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { userPath } from "./user-storage.js";

/** mem puts these in a host's folder whichever agent is used. */
const OWN_ENTRIES = ["memento", "skills", "synapsys"];

/** The agents that the project shows signs of. */
export function findHosts({ project }: Machine): Host[] {
  return HOSTS.filter((host) => LAYOUTS[host].signs.some((path) => isSign(join(project.root, path))));
}

/** The agents that have a folder of settings for this user. */
export function findUserHosts(machine: Machine): Host[] {
  return HOSTS.filter((host) => {
    const folder = /^(?:\.config\/)?[^/]+/.exec(LAYOUTS[host].user?.hooksFile ?? "")?.[0];
    return folder !== undefined && isSign(userPath(machine, host, folder));
  });
}

function isSign(path: string): boolean {
  if (!existsSync(path)) return false;
  try {
    const entries = statSync(path).isDirectory() ? readdirSync(path) : [];
    return entries.length === 0 || entries.some((name) => !OWN_ENTRIES.includes(name));
  } catch {
    return true;
  }
}
