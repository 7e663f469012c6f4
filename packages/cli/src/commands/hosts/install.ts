import { type Diagnostic, MemError } from "@mem/core";
import { toDiagnostic } from "@mem/core/internal";
import type { Host } from "@mem/hooks";
import { HOSTS, LAYOUTS, rememberProject, writeUserSettings } from "@mem/hooks/internal";
import { findHosts, findUserHosts, type InstallOutcome, planInstall } from "@mem/sdk/internal";
import { type Command, Option } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { wrap } from "../../terminal/layout.js";
import { columns, summarizeChanges } from "../../terminal/output.js";
import { AGENT_SKILLS } from "../mcp/agent-skills.js";
import { assertProject, diffOf, formatDryRun, HOOK_COMMAND, hostOption, openState } from "./machine.js";

interface InstallOptions {
  host?: Host;
  user?: boolean;
  local?: boolean;
  mcp?: boolean;
  skills: boolean;
  globalLessons?: boolean;
  dryRun?: boolean;
}

type HostPlan = InstallOutcome & { host: Host };

export function addInstall(program: Command): void {
  program
    .command("install")
    .description("register mem's hooks with a coding agent, in settings that a team can commit")
    .addOption(hostOption("the coding agent (default: each one that the project shows signs of)"))
    .addOption(new Option("--user", "set the agent up once for all your projects").conflicts("local"))
    .option("--local", "use the file that stays out of git (Claude Code, Copilot, OpenCode)")
    .option("--no-local", "move the hooks back to the shared file")
    .option("--mcp", "also register the MCP server, and the agent skills that drive it")
    .option("--no-skills", "with --mcp, leave the agent skills out")
    .option("--global-lessons", "in all your projects, give a first prompt the relevant lessons of the others")
    .option("--no-global-lessons", "turn that off again")
    .option("--dry-run", "show the diff, and change nothing")
    .action(action<InstallOptions>(install));
}

export async function install(context: Context, options: InstallOptions): Promise<Reply> {
  const { user, local, mcp, globalLessons, dryRun = false } = options;
  if (!user) assertProject(context, "install");
  const skills = mcp && options.skills ? AGENT_SKILLS : [];
  // Every host is planned before any is changed, so that one bad file stops it all.
  const plans: HostPlan[] = [];
  for (const host of hostsFor(context, options))
    plans.push({
      host,
      ...(await planInstall(context, { host, user, command: HOOK_COMMAND }, { local, mcp, skills })),
    });
  // Hosts share their skills folder and the launchers.
  const changes = [...new Map(plans.flatMap((plan) => plan.changes).map((change) => [change.path, change])).values()];
  const diagnostics: Diagnostic[] = [
    ...new Map(plans.flatMap((plan) => plan.diagnostics).map((each) => [each.file, each])).values(),
  ];
  if (!dryRun) {
    if (globalLessons !== undefined) await writeUserSettings(openState(context), { globalLessons });
    for (const plan of plans) await plan.apply();
    try {
      if (!user) await rememberProject(openState(context), context.project);
    } catch (error) {
      diagnostics.push(toDiagnostic("your state folder", error));
    }
  }

  const hasServer = plans.every((plan) => plan.mcp);
  const written = changes.map(({ action, path }) => `${action === "delete" ? "Deleted" : "Wrote"} ${path}`).join("\n");
  const paragraphs = [
    ...(dryRun ? [] : plans.map(describeHooks)),
    describeFallbacks(plans),
    !dryRun && !hasServer && "Add --mcp to let the agent recall, remember and extract through mem's tools and skills.",
    globalLessons !== undefined && describeSetting(globalLessons, dryRun),
  ].map((paragraph) => paragraph && wrap(paragraph, columns()));
  return {
    json: {
      host: plans[0]?.host,
      hosts: plans.map(({ host, scope, hooksFile, fallback }) => ({ host, scope, hooks_file: hooksFile, fallback })),
      dry_run: dryRun,
      mcp: hasServer,
      global_lessons: globalLessons,
      changes: summarizeChanges(changes),
      diff: dryRun ? diffOf(changes) : undefined,
      diagnostics,
    },
    text: [dryRun ? formatDryRun(changes) : written, ...paragraphs].filter(Boolean).join("\n\n"),
    diagnostics,
  };
}

function hostsFor(context: Context, { host, user }: InstallOptions): Host[] {
  const hosts = host ? [host] : user ? findUserHosts(context) : findHosts(context);
  if (hosts.length > 0) return hosts;
  const message = `${user ? "Your home folder" : "This project"} shows no sign of a coding agent. Name one with --host: ${HOSTS.join(", ")}.`;
  throw new MemError("invalid_argument", message);
}

function describeHooks({ host, changes, scope, hooksFile }: HostPlan): string {
  const { name, nextStep } = LAYOUTS[host];
  if (changes.length === 0) return `The hooks for ${name} are up to date.`;
  const reach = {
    project: `Commit ${hooksFile}: the hooks work for each teammate who has mem, and do nothing for the others.`,
    local: `Git ignores ${hooksFile}.`,
    user: "They apply to all your projects, and write nothing into one until you run `mem init` there.",
  };
  return `The hooks for ${name} are installed. ${nextStep}\n${reach[scope]}`;
}

function describeFallbacks(plans: readonly HostPlan[]): string | false {
  const ways = plans.flatMap(({ host, fallback, hooksFile }) => {
    if (fallback === "local") return `${LAYOUTS[host].name}'s hooks go in your personal file, ${hooksFile}.`;
    return fallback ? `${LAYOUTS[host].name} reaches it through a personal launcher in ~/.local/state/mem/bin.` : [];
  });
  const cause = "A shared command would not find this mem, which must be in the project or on PATH, with Node on PATH.";
  const remedy =
    "For a set-up that a team can share, install mem in one of those places and run `mem install --no-local`.";
  return ways.length > 0 && [cause, ...ways, remedy].join(" ");
}

function describeSetting(isOn: boolean, dryRun: boolean): string {
  if (dryRun) return `Would turn the lessons of other projects ${isOn ? "on" : "off"}.`;
  return isOn
    ? "Lessons of other projects are on. `mem global sync` gathers them."
    : "Lessons of other projects are off.";
}
