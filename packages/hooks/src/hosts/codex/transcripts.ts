import { recordOf, textOf } from "../../json-values.js";
import type { HostTranscripts } from "../contract.js";
import { type CodexState, isCodexSubagent, readCodexRow } from "./rows.js";

export const codexTranscripts: HostTranscripts = {
  owns: (row) => "payload" in row || "turn_id" in row,
  describe(row) {
    const payload = recordOf(row.payload);
    const cwd = textOf(payload.cwd);
    // With its first row damaged, a rollout still says where it ran at the start of each turn.
    if (row.type === "turn_context" || payload.type === "function_call") return { cwd };
    if (row.type !== "session_meta") return undefined;
    const spawn = recordOf(recordOf(recordOf(payload.source).subagent).thread_spawn);
    const sessionId = textOf(payload.session_id ?? payload.parent_thread_id ?? spawn.parent_thread_id ?? payload.id);
    return { sessionId, cwd, isSubagent: isCodexSubagent(payload) };
  },
  createReader(turn) {
    const state: CodexState = { called: new Set(), running: new Map() };
    return { read: (row) => readCodexRow(row, turn, state) };
  },
  folders: async ({ env, home }) =>
    ["sessions", "archived_sessions"].map((name) => ({ path: `${env.CODEX_HOME || `${home}/.codex`}/${name}` })),
};
