// The entry of dist/hook.cjs, which bin/mem-hook.cjs runs. Keep it light: no YAML, zod, router or child_process.
import type { Storage } from "@mem/core";
import { isRecord, MemError } from "@mem/core/internal";
import { findProject } from "@mem/fs-store";
import { type UserFolders, userFolders } from "@mem/fs-store/internal";
import type { Host } from "@mem/hooks";
import { checkHost, cursorFolder, handlePayload, keepFaults, type Surroundings, toFault } from "@mem/hooks/internal";
import { openLocalPlace } from "./local-place.js";
import { readPayload, writeOut } from "./standard-streams.js";

type HeavyHalf = typeof import("./parts.js");

interface Bundle {
  revision: string;
  loadParts(): HeavyHalf;
}

const USAGE = `Usage: mem-hook --host claude|codex|gemini|cursor

Reads one hook payload on standard input, and prints the host's reply. It always exits with 0.
\`mem install\` registers it with a coding agent, and \`mem doctor\` shows what went wrong in it.
`;

/** Handles the event on standard input. It returns a name for the path that this took, for the code cache. */
export async function main(bundle: Bundle): Promise<string | undefined> {
  const args = process.argv.slice(2);
  if (args.includes("--help")) return void writeOut(USAGE);
  let folders: UserFolders | undefined;
  let cwd = ".";
  try {
    folders = process.env.HOME || process.env.USERPROFILE ? userFolders(process.env) : undefined;
    const payload = readPayload();
    cwd = (isRecord(payload) && cursorFolder(payload)) || cwd;
    let heavy: HeavyHalf | undefined;
    const load = (): HeavyHalf => {
      heavy ??= bundle.loadParts();
      return heavy;
    };
    const host = hostOf(args);
    const program = { revision: bundle.revision, loadParts: async () => load().parts };
    const { reply, faults } = await handlePayload(surroundings(cwd, folders, load), program, host, payload);
    if (reply) writeOut(`${JSON.stringify(reply)}\n`);
    if (!isRecord(payload) || faults.some(({ code }) => code === "unknown_event")) return undefined;
    return `${host} ${payload.hook_event_name} ${reply ? "reply" : "silent"}`;
  } catch (error) {
    await keepFaults(userPlace(folders?.state), findProject(cwd).mainRoot, [toFault(error)], new Date());
    return undefined;
  }
}

function hostOf(args: readonly string[]): Host {
  const [flag, host, ...rest] = args.flatMap((arg) => (arg.startsWith("--host=") ? arg.split("=") : arg));
  if (flag === "--host" && rest.length === 0) return checkHost(host);
  const message = `mem-hook takes only --host and a host's name, not "${args.join(" ")}". Run \`mem install\` again.`;
  throw new MemError("invalid_argument", message);
}

function surroundings(cwd: string, folders: UserFolders | undefined, load: () => HeavyHalf): Surroundings {
  const project = findProject(cwd);
  return {
    project,
    storage: openLocalPlace({ root: project.root }),
    state: userPlace(folders?.state),
    cache: userPlace(folders?.cache),
    home: folders?.home,
    open: openLocalPlace,
    config: undefined,
    memoriesByDefault: false,
    now: () => new Date(),
    run: (...args) => load().createRun({ cwd: project.root })(...args),
    openTranscript: (path) => load().openTranscript(path),
  };
}

/** Without a home folder nothing is remembered, and memories still fire and block. */
function userPlace(root: string | undefined): Storage {
  if (root !== undefined) return openLocalPlace({ root, durable: false });
  const refuse = (): Promise<never> => Promise.reject(new MemError("no_home", "Set the HOME environment variable."));
  return { read: async () => undefined, list: async () => [], update: refuse, append: refuse, move: refuse };
}
