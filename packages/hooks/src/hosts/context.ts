// What the loop does on a host's behalf. None of it may cost a block, so a state that cannot be reached counts as empty.
import { readText } from "@mem/core/internal";
import type { HookEvent } from "../hook-event.js";
import { type Dependencies, openHome } from "../loop/event-context.js";
import type { Program } from "../loop/open-project.js";
import { sessionPath } from "../state/session.js";
import { readState, updateState } from "../state/state-files.js";
import type { HostAdapter, HostContext } from "./adapter.js";
import type { HostDefinition } from "./contract.js";

/** Kept in the conversation's session file. */
interface HostNotes {
  kept: [key: string, value: unknown][];
  /** What mem said at the end of the last turn. */
  echo: string;
}

const MOST_KEPT = 8;

export function createHostContext(
  deps: Dependencies,
  program: Program,
  event: HookEvent,
  adapter: HostAdapter,
): HostContext {
  return {
    async readFile(path) {
      const [place, relative] = path.startsWith("~/")
        ? [openHome(deps), path.slice(2)]
        : [deps.storage, fromRoot(path, deps.project.root || event.cwd || "")];
      return place && readText(place, relative).catch(() => undefined);
    },
    async lastReply(path, awaited) {
      const host = "layout" in adapter ? (adapter as HostDefinition) : undefined;
      const { awaitInTranscript, readLastTurn } = await program.loadHandlers();
      if (path && awaited) await awaitInTranscript(deps, path, awaited).catch(() => {});
      const turn = await readLastTurn(deps, path, host).catch(() => []);
      return turn.findLast(({ hook_event_name }) => hook_event_name === "Stop")?.last_assistant_message;
    },
    keep: (key, value) =>
      updateNotes(deps, event, (notes) => {
        notes.kept = [...(notes.kept ?? []), [key, value] as [string, unknown]].slice(-MOST_KEPT);
      }),
    kept: async (key) => (await readNotes(deps, event)).kept?.findLast(([name]) => name === key)?.[1],
  };
}

export async function noteEcho(deps: Dependencies, event: HookEvent, text: string): Promise<void> {
  if (event.hook_event_name === "Stop") await updateNotes(deps, event, (notes) => Object.assign(notes, { echo: text }));
}

/** Whether a prompt is mem's own text come back. The host may have joined it to that of other hooks. */
export async function isEcho(deps: Dependencies, event: HookEvent): Promise<boolean> {
  if (event.hook_event_name !== "UserPromptSubmit" || event.agent_id) return false;
  const { echo } = await readNotes(deps, event);
  if (typeof echo !== "string") return false;
  await updateNotes(deps, event, (notes) => Object.assign(notes, { echo: undefined }));
  return event.prompt?.includes(echo.trim()) === true;
}

/** The loop knows the built-in hosts' skill folders. Another host's are added to those in the config. */
export function withSkillFolders(program: Program, { skillFolders = [] }: HostDefinition): Program {
  return {
    revision: `${program.revision} ${skillFolders.join()}`,
    async loadHandlers() {
      const handlers = await program.loadHandlers();
      const readConfig: typeof handlers.readConfig = async (...given) => {
        const read = await handlers.readConfig(...given);
        const router = { ...read.config.router, skillDirs: [...read.config.router.skillDirs, ...skillFolders] };
        return { ...read, config: { ...read.config, router } };
      };
      return { ...handlers, readConfig };
    },
  };
}

function fromRoot(path: string, root: string): string {
  const [file, prefix] = [path.replaceAll("\\", "/"), `${root.replaceAll("\\", "/")}/`];
  // Windows spells a drive in either case.
  return file.toLowerCase().startsWith(prefix.toLowerCase()) ? file.slice(prefix.length) : file;
}

function readNotes({ state, project }: Dependencies, { session_id }: HookEvent): Promise<Partial<HostNotes>> {
  return readState<HostNotes>(state, sessionPath(project.mainRoot, { session_id })).catch(() => ({}));
}

async function updateNotes(
  { state, project }: Dependencies,
  { session_id }: HookEvent,
  edit: (notes: Partial<HostNotes>) => unknown,
): Promise<void> {
  await updateState<HostNotes, unknown>(state, sessionPath(project.mainRoot, { session_id }), edit).catch(() => {});
}
