import { type Diagnostic, MemError } from "@mem/core";
import { toDiagnostic } from "@mem/core/internal";
import type { Host } from "@mem/hooks";
import { LAYOUTS, rememberProject, writeUserSettings } from "@mem/hooks/internal";
import type { Command } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { wrap } from "../../terminal/layout.js";
import { columns, formatChanges, summarizeChanges } from "../../terminal/output.js";
import { AGENT_SKILLS } from "../mcp/agent-skills.js";
import { hostOption, mcpCommand, openInstaller, openState } from "./machine.js";

interface InstallOptions {
  host: Host;
  local?: boolean;
  mcp?: boolean;
  skills: boolean;
  globalLessons?: boolean;
  dryRun?: boolean;
}

const NEXT_STEPS: Readonly<Record<Host, string>> = {
  claude: "Start a new Claude Code session to use them.",
  codex: "Codex skips hooks until you approve them: start it here, trust the project, and open /hooks.",
  gemini: "Start a new Gemini CLI session, and trust this folder if it asks.",
  cursor: "Reload Cursor's window. This support follows Cursor's documentation, and was not tried in Cursor itself.",
};

export function addInstall(program: Command): void {
  program
    .command("install")
    .description("register mem's hooks in this project's settings for a coding agent")
    .addOption(hostOption())
    .option("--local", "use the settings file that stays out of git (Claude Code)")
    .option("--no-local", "move the hooks back to the shared settings file")
    .option("--mcp", "also register the MCP server, and the agent skills that drive it")
    .option("--no-skills", "with --mcp, leave the agent skills out")
    .option("--global-lessons", "in all your projects, give a first prompt the relevant lessons of the others")
    .option("--no-global-lessons", "turn that off again")
    .option("--dry-run", "show which files would change")
    .action(action<InstallOptions>(install));
}

export async function install(context: Context, options: InstallOptions): Promise<Reply> {
  const { host, local, globalLessons, dryRun = false } = options;
  assertProject(context);
  const installer = openInstaller(context);
  const before = await installer.inspect({ host }).catch(() => undefined);
  // Installing again after an upgrade must also move a server that is already registered.
  const mcp = Boolean(options.mcp || before?.mcp);
  const skills = options.mcp && options.skills ? AGENT_SKILLS : [];
  const plan = await installer.planInstall({ host, local, skills, mcpCommand: mcp ? mcpCommand(host) : undefined });
  const diagnostics: Diagnostic[] = [...plan.diagnostics];
  if (!dryRun) {
    if (globalLessons !== undefined) await writeUserSettings(openState(context), { globalLessons });
    await installer.apply(plan);
    try {
      await rememberProject(openState(context), context.project);
    } catch (error) {
      diagnostics.push(toDiagnostic("your state folder", error));
    }
  }

  const paths = plan.changes.map(({ path }) => path);
  const done = [
    ...plan.changes.map(({ action, path }) => `${action === "delete" ? "Deleted" : "Wrote"} ${path}`),
    paths.length === 0
      ? `The hooks for ${LAYOUTS[host].name} are up to date.`
      : `\nThe hooks are installed. ${NEXT_STEPS[host]}`,
    paths.includes(LAYOUTS[host].hooksFile) && !local && sharingAdvice(host),
    mcp ? "" : "Add --mcp to let the agent recall, remember and extract through mem's tools and skills.",
  ];
  const setting = globalLessons === undefined ? "" : describeSetting(globalLessons, dryRun);
  return {
    json: {
      host,
      dry_run: dryRun,
      mcp,
      global_lessons: globalLessons,
      changes: summarizeChanges(plan.changes),
      diagnostics,
    },
    text: wrap([...(dryRun ? [formatChanges(plan.changes)] : done), setting].filter(Boolean).join("\n"), columns()),
    diagnostics,
  };
}

/** In the home folder, the same paths hold the user's settings for every project. */
function assertProject({ project, env }: Context): void {
  if (project.root !== (env.HOME || env.USERPROFILE)) return;
  throw new MemError("invalid_path", "This is your home folder. Run `mem install` inside a project.");
}

function sharingAdvice(host: Host): string {
  const way = LAYOUTS[host].localHooksFile
    ? "Use --local to keep them out of git."
    : "Each teammate runs `mem install` too.";
  return `They name this machine's Node and mem by their full paths. ${way}`;
}

function describeSetting(isOn: boolean, dryRun: boolean): string {
  if (dryRun) return `Would turn the lessons of other projects ${isOn ? "on" : "off"}.`;
  return isOn
    ? "Lessons of other projects are on. `mem global sync` gathers them."
    : "Lessons of other projects are off.";
}
