// The entry of dist/hook.cjs, which bin/mem-hook.cjs runs. Keep it light: no YAML, zod, router or child_process.
import { resolve } from "node:path";
import { isRecord, MemError } from "@mem/core/internal";
import { findProject } from "@mem/fs-store";
import { type UserFolders, userFolders } from "@mem/fs-store/internal";
import type { Host } from "@mem/hooks";
import { checkHost, folderOf, type HookScope, handlePayload, keepFaults, toFault } from "@mem/hooks/internal";
import { type Bundle, saveCode } from "./code-cache.js";
import { dependenciesFor } from "./dependencies.js";
import { startFolder } from "./session-project.js";
import { readPayload, writeOut } from "./standard-streams.js";
import { openUserFolder } from "./user-folder.js";

type HandlersBundle = typeof import("./handlers.js");

const SCOPES = ["project", "local", "user", "plugin"];
const USAGE = `Usage: mem-hook --host claude|codex|gemini|cursor|copilot|opencode [--scope project|local|user|plugin]

Reads one hook payload on standard input, and prints the host's reply. It always exits with 0.
\`mem install\` registers it with a coding agent, and \`mem doctor\` shows what went wrong in it.
--scope says where the hook is registered, and --which prints the path of this installation.
`;

/** Handles the event on standard input. */
export async function main(
  head: Uint8Array | undefined,
  light: Bundle,
  loadHeavy: () => Bundle<HandlersBundle>,
): Promise<void> {
  let heavy: Bundle<HandlersBundle> | undefined;
  const path = await handleEvent(head, light.revision, () => {
    heavy ??= loadHeavy();
    return heavy.exports;
  });
  if (!path) return;
  // Every tool call pays for the size of its cache, so what only a call after an edit runs stays out of it.
  if (!heavy || !/tool/i.test(path)) saveCode(light, path);
  if (heavy) saveCode(heavy, path);
}

/** Returns a name for the path that this took through the program. */
async function handleEvent(
  head: Uint8Array | undefined,
  revision: string,
  load: () => HandlersBundle,
): Promise<string | undefined> {
  const args = process.argv.slice(2);
  if (args.includes("--help")) return void writeOut(USAGE);
  let folders: UserFolders | undefined;
  let cwd = ".";
  try {
    folders = process.env.HOME || process.env.USERPROFILE ? userFolders(process.env) : undefined;
    const payload = readPayload(head);
    // A fault in the arguments is filed under the payload's project.
    cwd = resolve(folderOf("claude", payload) || cwd);
    const [host, scope] = readArguments(args);
    if (host !== "claude") cwd = resolve(folderOf(host, payload) || ".");
    const program = { revision, loadHandlers: async () => load().handlers };
    const startedIn = await startFolder(openUserFolder(folders?.state), payload, cwd);
    const deps = dependenciesFor({ cwd, startedIn, scope }, folders, load);
    const { reply, faults } = await handlePayload(deps, program, host, payload, scope);
    if (reply) writeOut(`${toJson(reply)}\n`);
    if (!isRecord(payload) || faults.some(({ code }) => code === "unknown_event")) return undefined;
    return `${host} ${payload.hook_event_name} ${reply ? "reply" : "silent"}`;
  } catch (error) {
    await keepFaults(openUserFolder(folders?.state), findProject(cwd).mainRoot, [toFault(error)], new Date());
    return undefined;
  }
}

function readArguments(args: readonly string[]): [Host, HookScope] {
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  const [flag, host, scopeFlag = "--scope", scope = "project", ...rest] = words;
  if (flag === "--host" && scopeFlag === "--scope" && SCOPES.includes(scope) && rest.length === 0)
    return [checkHost(host) as Host, scope as HookScope];
  const message = `mem-hook takes only --host and --scope, not "${args.join(" ")}". Run \`mem install\` again.`;
  throw new MemError("invalid_argument", message);
}

/** PowerShell may pass a program's output through the console's code page, which only ASCII survives. */
function toJson(reply: unknown): string {
  const json = JSON.stringify(reply);
  if (process.platform !== "win32") return json;
  return json.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
