// The entry of dist/hook.cjs, which bin/mem-hook.cjs runs. Keep it light: no YAML, zod, router or child_process.
import { resolve } from "node:path";
import { isRecord, MemError } from "@mem/core/internal";
import { findProject } from "@mem/fs-store";
import { projectsAround, type UserFolders, userFolders } from "@mem/fs-store/internal";
import type { Host } from "@mem/hooks";
import {
  checkHost,
  cursorFolder,
  handlePayload,
  isMemOff,
  keepFaults,
  type Surroundings,
  toFault,
} from "@mem/hooks/internal";
import { type Bundle, saveCode } from "./code-cache.js";
import { openLocalPlace } from "./local-place.js";
import { sessionProject, startFolder } from "./session-project.js";
import { readPayload, writeOut } from "./standard-streams.js";
import { openUserPlace } from "./user-place.js";

type HeavyHalf = typeof import("./parts.js");

const USAGE = `Usage: mem-hook --host claude|codex|gemini|cursor

Reads one hook payload on standard input, and prints the host's reply. It always exits with 0.
\`mem install\` registers it with a coding agent, and \`mem doctor\` shows what went wrong in it.
`;

/** Handles the event on standard input. */
export async function main(light: Bundle, loadHeavy: () => Bundle<HeavyHalf>): Promise<void> {
  let heavy: Bundle<HeavyHalf> | undefined;
  const path = await handleEvent(light.revision, () => {
    heavy ??= loadHeavy();
    return heavy.exports;
  });
  // Every event pays for the size of the light half's cache, so what only the slow events run stays out of it.
  if (path) saveCode(heavy ?? light, path);
}

/** Returns a name for the path that this took through the program. */
async function handleEvent(revision: string, load: () => HeavyHalf): Promise<string | undefined> {
  const args = process.argv.slice(2);
  if (args.includes("--help")) return void writeOut(USAGE);
  let folders: UserFolders | undefined;
  let cwd = ".";
  try {
    folders = process.env.HOME || process.env.USERPROFILE ? userFolders(process.env) : undefined;
    const payload = readPayload();
    cwd = resolve((isRecord(payload) && cursorFolder(payload)) || cwd);
    const host = hostOf(args);
    const program = { revision, loadParts: async () => load().parts };
    const startedIn = await startFolder(openUserPlace(folders?.state), payload, cwd);
    const { reply, faults } = await handlePayload(surroundings(cwd, startedIn, folders, load), program, host, payload);
    if (reply) writeOut(`${JSON.stringify(reply)}\n`);
    if (!isRecord(payload) || faults.some(({ code }) => code === "unknown_event")) return undefined;
    return `${host} ${payload.hook_event_name} ${reply ? "reply" : "silent"}`;
  } catch (error) {
    await keepFaults(openUserPlace(folders?.state), findProject(cwd).mainRoot, [toFault(error)], new Date());
    return undefined;
  }
}

function hostOf(args: readonly string[]): Host {
  const [flag, host, ...rest] = args.flatMap((arg) => (arg.startsWith("--host=") ? arg.split("=") : arg));
  if (flag === "--host" && rest.length === 0) return checkHost(host);
  const message = `mem-hook takes only --host and a host's name, not "${args.join(" ")}". Run \`mem install\` again.`;
  throw new MemError("invalid_argument", message);
}

function surroundings(
  cwd: string,
  startedIn: string | undefined,
  folders: UserFolders | undefined,
  load: () => HeavyHalf,
): Surroundings {
  const project = sessionProject(cwd, startedIn);
  return {
    project,
    startedIn,
    projectsAround,
    storage: openLocalPlace({ root: project.root }),
    state: openUserPlace(folders?.state),
    stateRoot: folders?.state,
    cache: openUserPlace(folders?.cache),
    keepsNothing: isMemOff(process.env),
    // Without a home folder there is nowhere to keep a lesson.
    learn: folders ? undefined : "off",
    home: folders?.home,
    open: openLocalPlace,
    config: undefined,

    now: () => new Date(),
    run: (...args) => load().createRun({ cwd: project.root })(...args),
    openTranscript: (...args) => load().openTranscript(...args),
  };
}
