import type { ModuleHooks } from "../contract.js";

/** The file that OpenCode loads. It asks `mem-hook` once where mem is, since a package manager's shim hides that. */
export const loaderModule: ModuleHooks["module"] = ({ commands, scope }) => `\
// Loads mem into OpenCode, and does nothing where mem is not installed.
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const COMMANDS = ${JSON.stringify(commands)};

export const mem = async (context) => {
  const folders = { ".": fileURLToPath(new URL("../..", import.meta.url)), "~": homedir() };
  for (const [name, ...args] of COMMANDS) {
    const program = name[1] === "/" && folders[name[0]] ? join(folders[name[0]], name.slice(2)) : name;
    const shell = process.platform === "win32" && args.length === 0;
    const options = { shell, cwd: homedir(), input: "", encoding: "utf8", timeout: 30000 };
    const { stdout } = spawnSync(shell && program !== name ? \`"\${program}"\` : program, [...args, "--which"], options);
    if (!stdout?.trim()) continue;
    const { createPlugin } = await import(pathToFileURL(join(stdout.trim(), "../../dist/opencode.js")).href);
    return createPlugin(context, ${JSON.stringify(scope)});
  }
  return {};
};
`;
