import { basename, dirname, join, resolve } from "node:path";
import type { Storage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import type { Host } from "@mem/hooks";
import { LAYOUTS } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";

/** The home folder as a host sees it, with the parts that a variable such as `CODEX_HOME` moves elsewhere. */
export function openUserStorage(machine: Machine, host: Host): Storage {
  const open = (path: string): [Storage, string] => {
    const [root, rest] = locate(machine, host, path);
    return [createFsStorage({ root }), rest];
  };
  const at = <Result>(path: string, use: (storage: Storage, rest: string) => Result): Result => use(...open(path));
  return {
    read: (path, options) => at(path, (storage, rest) => storage.read(rest, options)),
    update: (path, change) => at(path, (storage, rest) => storage.update(rest, change)),
    append: (path, line) => at(path, (storage, rest) => storage.append(rest, line)),
    move: (from, to) => at(from, (storage, rest) => storage.move(rest, open(to)[1])),
    list: (prefix, options) =>
      at(prefix, async (storage, rest) =>
        (await storage.list(rest, options)).map((entry) => ({
          ...entry,
          path: prefix + entry.path.slice(rest.length),
        })),
      ),
  };
}

/** Where a path of `openUserStorage` really is. */
export function userPath(machine: Machine, host: Host, path: string): string {
  return join(...locate(machine, host, path));
}

function locate(machine: Machine, host: Host, path: string): [root: string, rest: string] {
  for (const [from, to] of Object.entries(LAYOUTS[host].user?.moved?.(machine.env) ?? {})) {
    const target = to && resolve(machine.cwd, to);
    if (target && path === from) return [dirname(target), basename(target)];
    if (target && path.startsWith(`${from}/`)) return [target, path.slice(from.length + 1)];
  }
  return [machine.userFolders().home, path];
}
