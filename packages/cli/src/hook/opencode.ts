// The entry of dist/opencode.js, which the plugin file that `mem install` writes loads into OpenCode's own process.
import { createRun } from "@mem/fs-store";
import { userFolders } from "@mem/fs-store/internal";
import {
  createOpenCodeHooks,
  type HookScope,
  handlePayload,
  LIBRARY_PROGRAM,
  type OpenCodeContext,
  type OpenCodeHooks,
} from "@mem/hooks/internal";
import { dependenciesFor } from "./dependencies.js";
import { openTranscript } from "./open-transcript.js";

export function createPlugin(context: OpenCodeContext, scope: HookScope): OpenCodeHooks {
  const folders = process.env.HOME || process.env.USERPROFILE ? userFolders(process.env) : undefined;
  return createOpenCodeHooks(context, async (payload) => {
    try {
      const where = { cwd: context.directory, startedIn: context.directory, scope };
      const deps = dependenciesFor(where, folders, () => ({ createRun, openTranscript }));
      return (await handlePayload(deps, LIBRARY_PROGRAM, "opencode", payload, scope)).reply;
    } catch {
      // The project's folder cannot be reached. OpenCode would take an error for a refusal of the call.
      return undefined;
    }
  });
}
