import { fileError } from "@mem/core/internal";
import type { HostDefinition } from "../hosts/contract.js";
import { binFolderIn, type HookCommand, hookCommandLines, hookCommands } from "./hook-command.js";
import { findOwnHooks, withOwnHooks, withoutOwnHooks } from "./hook-entries.js";
import { isMarked, isUnedited, mark } from "./own-mark.js";

/** The one event that a module stands for. */
export const MODULE_EVENT = "plugin";

/** Reads and edits the text of one file that can hold mem's hooks, whichever kind it is. */
export interface HookFile {
  find(text: string): { event: string; command: string; current: boolean; binFolder: string | undefined }[];
  add(text: string): string;
  /** Gives the text back if someone edited a file that is wholly ours. */
  remove(text: string): string;
}

export function openHookFile(host: HostDefinition, file: string, command: HookCommand): HookFile {
  const { layout } = host;
  const { hooks } = layout;
  if ("module" in hooks)
    return moduleFile(file, hooks.module({ commands: hookCommands(command), scope: command.scope }));
  const target = { file, layout, hooks, lines: hookCommandLines(host, hooks, command) };
  return {
    find: (text) =>
      findOwnHooks(text, target).map(({ event, command, outdated }) => ({
        event,
        command,
        current: outdated.length === 0,
        binFolder: binFolderIn(command),
      })),
    add: (text) => withOwnHooks(text, target),
    remove: (text) => withoutOwnHooks(text, target),
  };
}

function moduleFile(file: string, module: string): HookFile {
  const wanted = mark(module, "script");
  return {
    find: (text) =>
      isMarked(text, "script")
        ? [{ event: MODULE_EVENT, command: file, current: text === wanted, binFolder: binFolderIn(text) }]
        : [],
    add(text) {
      if (text === "" || isUnedited(text, "script")) return wanted;
      throw fileError(
        "invalid_settings",
        file,
        "someone else wrote or edited this file. Move it away, then try again.",
      );
    },
    remove: (text) => (isUnedited(text, "script") ? "" : text),
  };
}
