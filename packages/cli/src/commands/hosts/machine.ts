import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Storage } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createInstaller, type Host, type Installer } from "@mem/hooks";
import { HOSTS } from "@mem/hooks/internal";
import { Option } from "commander";
import type { Context } from "../../context.js";

const BIN_FOLDER = join(dirname(createRequire(import.meta.url).resolve("@mem/cli/package.json")), "bin");

// Direct commands: a host's PATH may lack Node, and a package runner costs far more than the hook.
export const HOOK_COMMAND: readonly string[] = [process.execPath, join(BIN_FOLDER, "mem-hook.cjs")];

export function mcpCommand(host: Host): string[] {
  // Cursor does not start a server in the project's folder. It fills this variable in instead.
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is Cursor's own syntax
  const project = host === "cursor" ? ["--project", "${workspaceFolder}"] : [];
  return [process.execPath, join(BIN_FOLDER, "mem.js"), "mcp", ...project];
}

export function openInstaller({ storage }: Context): Installer {
  return createInstaller({ storage, command: HOOK_COMMAND, windows: process.platform === "win32" });
}

export function openState(context: Context): Storage {
  return createFsStorage({ root: context.userFolders().state, durable: false });
}

export function hostOption(): Option {
  return new Option("--host <host>", "the coding agent").choices(HOSTS).makeOptionMandatory();
}
