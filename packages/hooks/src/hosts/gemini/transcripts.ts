import { recordOf, textOf, unwrapJson } from "../../json-values.js";
import type { HostTranscripts } from "../contract.js";
import { type GeminiState, isGeminiHeader, isGeminiRow, readGeminiRow, releaseGeminiMessages } from "./rows.js";

export const geminiTranscripts: HostTranscripts = {
  owns: isGeminiRow,
  describe: (row) =>
    isGeminiHeader(row) ? { sessionId: textOf(row.sessionId), isSubagent: row.kind === "subagent" } : {},
  createReader(turn) {
    const state: GeminiState = { held: new Map(), released: new Set() };
    return { read: (row) => readGeminiRow(row, turn, state), finish: () => releaseGeminiMessages(turn, state, 0) };
  },

  async folders({ env, home, list, read }) {
    const gemini = `${env.GEMINI_CLI_HOME || home}/.gemini`;
    const registered = Object.entries(recordOf(recordOf(unwrapJson(await read(`${gemini}/projects.json`))).projects));
    const folders: { path: string; cwd: string }[] = [];
    for (const name of await list(`${gemini}/tmp`)) {
      const marked = (await read(`${gemini}/tmp/${name}/.project_root`)).trim();
      const cwd = marked || registered.findLast(([, folder]) => folder === name)?.[0];
      if (cwd) folders.push({ path: `${gemini}/tmp/${name}/chats`, cwd });
    }
    return folders;
  },
};
