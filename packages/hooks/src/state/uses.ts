import type { Storage } from "@mem/core";
import { shortHash } from "@mem/core/internal";
import { projectFolder, updateState } from "./state-files.js";

/** An agent reports a use by citing the memory in its reply, by calling a tool, or both. */
export interface Use {
  slug: string;
  by: "citation" | "tool";
  /** An MCP server is seldom told its conversation's id. */
  conversation: string | undefined;
}

interface KeptUse extends Use {
  at: number;
  /** The report by the other way, once there is one. */
  echo?: string;
}

const MOST_KEPT = 200;
const SAME_CONVERSATION_MS = 6 * 3_600_000;

/** Notes a report of a use. It is `true` when the same use was already counted the other way. */
export function isEchoOfUse(state: Storage, mainRoot: string, report: Use, now: Date): Promise<boolean> {
  const { slug, by } = report;
  const conversation = report.conversation === undefined ? undefined : shortHash(report.conversation);
  const isNear = (use: KeptUse): boolean =>
    use.conversation && conversation ? use.conversation === conversation : +now - use.at < SAME_CONVERSATION_MS;

  return updateState<{ uses: KeptUse[] }, boolean>(state, `${projectFolder(mainRoot)}/uses.json`, (file) => {
    const own = (file.uses ?? []).filter((use) => use.slug === slug);
    // A reply is searched for citations again at each Stop.
    const repeated =
      by === "citation" && own.find((use) => (use.by === by ? use.conversation : use.echo) === conversation);
    if (repeated) return repeated.by !== by;
    const counted = own.findLast((use) => use.by !== by && use.echo === undefined && isNear(use));
    if (counted) counted.echo = conversation ?? "";
    else file.uses = [...(file.uses ?? []), { slug, by, conversation, at: +now }].slice(-MOST_KEPT);
    return counted !== undefined;
  });
}
