// One event can reach mem through the project's settings, the personal ones, the user's, a plugin, and another host's.
// Which of them load, and find mem, cannot be told from the files. So the first hook to see an event takes it.
import { shortHash } from "@mem/core/internal";
import type { HookEvent } from "../hook-event.js";
import type { Dependencies } from "../loop/event-context.js";
import { sessionPath } from "../state/session.js";
import { readState, updateState } from "../state/state-files.js";
import type { HostAdapter } from "./adapter.js";
import type { HookScope } from "./contract.js";

interface Claim extends Pick<Dependencies, "onSessionWrite"> {
  noteAnswered(): Promise<unknown>;
}

/** Kept in the conversation's session file. */
interface Claims {
  /** The hooks that have taken part in this conversation. */
  hooks: string[];
  /** The latest events, each with the hooks that have seen it. */
  claims: { event: string; by: string[]; at: number }[];
}

/** How long a claim on an event lasts. Hooks that run one after the other start within the first one's time limit. */
const FRESH_MS = 120_000;
const MOST_CLAIMS = 32;
const LONGEST_HASHED = 4096;

/** Whether a host that runs another's hooks also has mem's in the matching file of its own. */
export async function leavesToOwnHooks(
  { storage }: Dependencies,
  { id, borrows }: HostAdapter,
  scope: HookScope = "project",
): Promise<boolean> {
  if (!borrows || scope === "user" || scope === "plugin") return false;
  const file = (scope === "local" && borrows.ownLocalHooksFile) || borrows.ownHooksFile;
  const text = new TextDecoder().decode(await storage.read(file).catch(() => undefined));
  return text.includes("mem-hook") && text.includes(`--host ${id}`);
}

/** `false` when another hook has taken this event. With the state out of reach, answering twice beats not blocking. */
export async function claimEvent(
  { state, project, now }: Dependencies,
  event: HookEvent,
  hook: string,
): Promise<false | Claim> {
  const path = sessionPath(project.mainRoot, { session_id: event.session_id });
  const take = (): Promise<boolean> =>
    updateState<Claims, boolean>(state, path, (file) => claim(file, nameOf(event), hook, +now())).catch(() => true);

  // Most projects have one hook, which should not pay for a write on each call. So the project's hook always registers
  // at the session's start, as every hook does, and claims later events only if another hook registered too.
  if (hook.endsWith(" project") && event.hook_event_name !== "SessionStart") {
    const { hooks } = await readState<Claims>(state, path).catch((): Partial<Claims> => ({}));
    if (!Array.isArray(hooks)) {
      let isNoted = false;
      const onSessionWrite = (file: Partial<Claims>): void => {
        if (!isNoted) claim(file, nameOf(event), hook, +now());
        isNoted = true;
      };
      return { onSessionWrite, noteAnswered: async () => isNoted || take() };
    }
    if (hooks.every((other) => other === hook)) return { noteAnswered: async () => {} };
  }
  return (await take()) && { noteAnswered: async () => {} };
}

function claim(file: Partial<Claims>, event: string, hook: string, at: number): boolean {
  file.hooks = [...new Set([...(file.hooks ?? []), hook])];
  const fresh = (file.claims ?? []).filter((each) => Math.abs(at - each.at) < FRESH_MS);
  const taken = fresh.find((each) => each.event === event);
  // A hook that meets the same payload again is looking at a new event.
  if (taken && !taken.by.includes(hook)) {
    taken.by.push(hook);
    return false;
  }
  file.claims = [...fresh.filter((each) => each !== taken), { event, by: [hook], at }].slice(-MOST_CLAIMS);
  return true;
}

/** The folder is left out, since a host may give each hook its own. */
function nameOf({ cwd: _cwd, tool_response: _response, ...event }: HookEvent): string {
  const text = JSON.stringify(event);
  return shortHash(`${text.length}${text.slice(0, LONGEST_HASHED)}${text.slice(-LONGEST_HASHED)}`);
}
