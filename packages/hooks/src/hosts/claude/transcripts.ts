import { claudeFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";
import { textOf } from "../../json-values.js";
import type { HostTranscripts } from "../contract.js";
import { readClaudeRow } from "./rows.js";

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_NAME = 200;

export const claudeTranscripts: HostTranscripts = {
  owns: ({ type, subtype, content }) =>
    type === "assistant" ||
    type === "attachment" ||
    (type === "user" && content === undefined) ||
    subtype === "compact_boundary",
  describe: ({ message, sessionId, cwd, isSidechain }) =>
    message ? { sessionId: textOf(sessionId), cwd: textOf(cwd), isSubagent: isSidechain === true } : undefined,
  createReader: (turn) => ({ read: (row) => readClaudeRow(row, turn) }),

  // A name only narrows the search: `shop/api` and `shop-api` have the same one, so each file's own `cwd` decides.
  async folders({ env, home, roots, list }) {
    const projects = `${claudeFolder(env, home)}/projects`;
    const prefixes = roots.map((root) => encodeProjectPath(root).slice(0, LONGEST_NAME).toLowerCase());
    const isCandidate = (name: string): boolean =>
      name === env.CLAUDE_CODE_PROJECT_DIR_NAME || prefixes.some((prefix) => name.toLowerCase().startsWith(prefix));
    return (await list(projects)).filter(isCandidate).map((name) => ({ path: `${projects}/${name}` }));
  },
};
