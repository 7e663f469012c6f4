import type { Config } from "@mem/core";
import { findFinishedWork } from "@mem/extract/internal";
import type { Host } from "@mem/hooks";
import { HOSTS } from "@mem/hooks/internal";
import { openCrystallizer } from "../crystallize/open.js";
import { findHosts } from "../hosts/find-hosts.js";
import { findRuleFiles } from "../import/find-rule-files.js";
import { findPastConversations } from "../learn/past-conversations.js";
import type { Workspace } from "../workspace.js";

/** What a project already has that mem can take in. */
export interface Survey {
  /** For `import`. */
  ruleFiles: string[];
  /** Claude Code's auto-memory notes, for `crystallize`. */
  notes: number;
  /** For `learn`. */
  conversations: number;
  /** For `extract`: the items that are complete and not yet reviewed, among the latest fifty. */
  finishedWork: { id: string; paths: string[] }[];
  /** The agents that the project shows signs of. */
  agents: Host[];
}

/** Looks for what the project already has. A folder that cannot be read is skipped, and does not stop the set-up. */
export async function survey(workspace: Workspace, config: Config): Promise<Survey> {
  const { machine, deps } = workspace;
  const rules = await findRuleFiles(workspace).catch(() => undefined);
  const past = machine && (await findPastConversations(machine).catch(() => undefined));
  const notes = await openCrystallizer(workspace)
    .then(async (crystallizer) => (await crystallizer.discover()).current.count)
    .catch(() => 0);
  const used = new Set([...(past?.conversations.map(({ host }) => host) ?? []), notes > 0 && "claude"]);
  const signs = machine ? findHosts(machine) : [];
  return {
    ruleFiles: rules ? [...rules.team, ...rules.personal] : [],
    notes,
    conversations: past?.conversations.length ?? 0,
    finishedWork: await findFinishedWork(deps.storage, config).catch(() => []),
    agents: HOSTS.filter((host) => used.has(host) || signs.includes(host)),
  };
}
