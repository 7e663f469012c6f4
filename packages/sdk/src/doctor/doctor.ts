import { MemError } from "@mem/core";
import { messageOf, plural } from "@mem/core/internal";
import { clearFaults, readActivity } from "@mem/hooks/internal";
import type { Workspace } from "../workspace.js";
import { type Finding, failure, ok } from "./finding.js";
import { checkFaults, checkHooks, checkUserFolders } from "./hook-checks.js";
import { checkConfig, checkMemories, checkSources, checkTriggers } from "./project-checks.js";
import { checkSkills } from "./skill-checks.js";
import { checkConflicts, checkLoggedText, checkMerging } from "./team-checks.js";

/** Options of `doctor`. */
export interface DoctorOptions {
  /** First forget the faults that hooks and sessions have reported in this project. Default: `false`. */
  clearFaults?: boolean;
  /** Sets git up as `init` does, untracks generated files, and moves text out of an earlier version's log. Default: `false`. */
  fix?: boolean;
  /** The program and arguments of `mem-hook`. With it, the agents' settings are checked and a test event is fired. */
  hookCommand?: readonly string[];
}

/** What `doctor` found. It is `ok` when no finding is an error. */
export interface Checkup {
  ok: boolean;
  findings: (Finding & { check: string })[];
}

const SHOWN_OVERRIDES = 3;

export async function doctor(workspace: Workspace, options: DoctorOptions = {}): Promise<Checkup> {
  const { deps, machine } = workspace;
  const { hookCommand, fix = false } = options;
  const activity = { state: deps.state, mainRoot: deps.project.mainRoot };
  if (options.clearFaults) await clearFaults(activity);
  const checks: Record<string, () => Promise<Finding[]>> = {
    config: () => checkConfig(workspace),
    memories: () => checkMemories(workspace),
    sources: () => checkSources(workspace),
    triggers: () => checkTriggers(workspace),
    skills: () => checkSkills(workspace),
    markers: () => checkConflicts(workspace),
    merging: () => checkMerging(workspace, fix),
    log: () => checkLoggedText(workspace, fix),
    hooks: async () => (machine && hookCommand ? checkHooks(machine, hookCommand) : []),
    folders: async () => (machine ? checkUserFolders(machine, deps.state) : []),
    faults: () => checkFaults(activity),
    activity: () => describeActivity(activity),
  };
  const findings: Checkup["findings"] = [];
  for (const [check, run] of Object.entries(checks)) {
    findings.push(...(await run().catch(unfinished)).map((finding) => ({ check, ...finding })));
  }
  return { ok: findings.every(({ status }) => status !== "error"), findings };
}

async function describeActivity(project: Parameters<typeof readActivity>[0]): Promise<Finding[]> {
  const { triggers, overrides } = await readActivity(project);
  if (triggers.length === 0) return [];
  const total = (key: "fired" | "blocked" | "overridden"): number => triggers.reduce((sum, each) => sum + each[key], 0);
  return [
    ok(
      `Memories fired ${plural(total("fired"), "time")}, blocked ${plural(total("blocked"), "call")}, and had ${plural(total("overridden"), "override")}.`,
    ),
    ...overrides.slice(-SHOWN_OVERRIDES).map(({ name, reason }) => ok(`${name} was overridden: ${reason}`)),
  ];
}

/** One check that cannot run does not stop the others. */
function unfinished(error: unknown): Finding[] {
  const code = MemError.is(error) ? error.code : "unexpected";
  return [failure(code, messageOf(error), "Mend that, then run `mem doctor` again.")];
}
