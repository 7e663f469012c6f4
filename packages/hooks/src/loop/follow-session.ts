import { SKILL_FOLDERS } from "@mem/core/internal";
import type { HookDecision, HookEvent } from "../hook-event.js";
import { textOf } from "../json-values.js";
import { pruneSessions } from "../state/activity.js";
import { readUserSettings } from "../state/user-settings.js";
import { noteWatching } from "../state/watched.js";
import { type EventContext, mayHoldFiles, openHome } from "./event-context.js";
import type { UseHandler } from "./handlers.js";
import type { OpenProject } from "./open-project.js";
import { actionOf, addStep, maskedStart } from "./steps.js";
import type { CitedMemory } from "./told.js";

export type HandlerDecisions = ((HookDecision & { cited?: CitedMemory[] }) | undefined)[];

/** Everything but triggers. Each step first asks a cheap question, so that most events load no handler. */
export function followSession(
  context: EventContext,
  facts: OpenProject,
  event: HookEvent,
  use: UseHandler,
): Promise<HandlerDecisions> {
  switch (event.hook_event_name) {
    case "SessionStart":
      return onStart(context, facts, event, use);
    case "UserPromptSubmit":
      return onPrompt(context, facts, event, use);
    case "UserPromptExpansion":
      return onSkillCalled(context, event, use);
    case "PreToolUse":
      return beforeTool(context, event, use);
    case "PostToolUse":
      return afterTool(context, event, use);
    case "Stop":
    case "SubagentStop":
    case "SessionEnd":
      return onEnd(context, facts, event, use);
    default:
      return Promise.resolve([]);
  }
}

function followsSkills({ config: { hooks } }: EventContext): boolean {
  return hooks.skillRuns || hooks.guards || hooks.skillDrafts;
}

async function onStart(
  context: EventContext,
  { matcher }: OpenProject,
  { source }: HookEvent,
  use: UseHandler,
): Promise<HandlerDecisions> {
  if (source === "compact" || source === "clear") {
    await context.updateSession((session) =>
      Object.assign(session, { ledger: undefined, reminded: undefined, toldToCite: undefined, offered: undefined }),
    );
    return [];
  }
  await pruneSessions(context.state, context.project.mainRoot, context.now());
  if (matcher.count > 0 && !context.keepsNothing) await noteWatching(context);
  const hasDrafts = context.config.hooks.skillDrafts && (await mayHoldFiles(context.storage, SKILL_FOLDERS.draft));
  if (hasDrafts) await use((handlers) => handlers.tendDrafts(context));
  return [];
}

async function onPrompt(
  context: EventContext,
  facts: OpenProject,
  event: HookEvent,
  use: UseHandler,
): Promise<HandlerDecisions> {
  await startTurn(context);
  // In a subagent, the prompt is another agent's order and says nothing about what the user thinks.
  if (event.agent_id) return [];
  const { prompt = "" } = event;
  const { runs, awaiting, prompted } = await context.session();
  const texts: (string | undefined)[] = [];
  // Finish the runs of an interrupted turn, which had no Stop, but not a skill that this very prompt started.
  const except = ({ task, toolCalls }: { task: string; toolCalls: number }): boolean =>
    toolCalls === 0 && task === maskedStart(prompt);
  if (runs?.length) await use((handlers) => handlers.finishRuns(context, [], { verify: false, except }));
  if (runs?.length || awaiting?.length) await use((handlers) => handlers.judgeRuns(context, prompt));
  if (context.config.hooks.skillDrafts && /#skill:/i.test(prompt)) {
    texts.push(await use((handlers) => handlers.followDirective(context, prompt)));
  } else if ((followsSkills(context) || context.config.hooks.suggestions) && (await hasSkills(context, facts))) {
    // Imported here, so that tool events never load the router.
    const { skillsForPrompt } = await import("../offers/skill-prompt.js");
    texts.push(...((await context.attempt(() => skillsForPrompt(context, prompt, facts.revision, use))) ?? []));
  }
  if (!prompted && (await readUserSettings(context.state)).globalLessons) {
    await context.updateSession((session) => Object.assign(session, { prompted: true }));
    texts.push(await use((handlers) => handlers.globalLessons(context, prompt)));
  }
  texts.push(await askAboutDraft(context, use));
  return texts.map((text) => ({ text }));
}

/** Each turn may remind the model of a memory once. */
async function startTurn(context: EventContext): Promise<void> {
  if ((await context.session()).reminded)
    await context.updateSession((session) => Object.assign(session, { reminded: undefined }));
}

async function hasSkills(context: EventContext, { skillFolders }: OpenProject): Promise<boolean> {
  for (const folder of skillFolders.project) if (await mayHoldFiles(context.storage, folder)) return true;
  const home = openHome(context);
  if (home)
    for (const folder of skillFolders.home)
      if (await mayHoldFiles(home, context.locate?.(folder) ?? folder)) return true;
  return false;
}

async function onSkillCalled(
  context: EventContext,
  { command_name: skill, prompt }: HookEvent,
  use: UseHandler,
): Promise<HandlerDecisions> {
  if (!skill || !followsSkills(context)) return [];
  const check = await use((handlers) => handlers.checkStart(context, skill), context.attemptBlock);
  if (!check?.block) await use((handlers) => handlers.startRun(context, skill, { task: prompt, byUser: true }));
  return [check];
}

async function beforeTool(context: EventContext, event: HookEvent, use: UseHandler): Promise<HandlerDecisions> {
  if (!context.config.hooks.guards || !context.run) return [];
  const skill = skillLoadedBy(event);
  if (skill) return [await use((handlers) => handlers.checkStart(context, skill), context.attemptBlock)];
  const { command, file } = actionOf(event, "");
  const said: HandlerDecisions = [];
  for (const run of command || file ? ((await context.session()).runs ?? []) : []) {
    if (run.verifiesActions)
      said.push(await use((handlers) => handlers.checkAction(context, run.skill, event), context.attemptBlock));
  }
  return said;
}

async function afterTool(context: EventContext, event: HookEvent, use: UseHandler): Promise<HandlerDecisions> {
  if (!followsSkills(context)) return [];
  const { runs, offered } = await context.session();
  // No host can load a draft, and Codex has no skill tool. There, using a skill is reading its file.
  const { file_path, command, args } = event.tool_input ?? {};
  const subject = textOf(event.tool_name === "Read" ? file_path : command)?.replaceAll("\\", "/");
  const skill = skillLoadedBy(event) ?? offered?.find(({ path }) => subject?.includes(path))?.name;
  if (skill && !event.exit_code) await use((handlers) => handlers.startRun(context, skill, { task: textOf(args) }));
  else if (runs?.length) {
    await context.updateSession((session) => {
      for (const run of session.runs ?? []) addStep(run, event, context.project.root);
    });
  }
  return [{ text: await askAboutDraft(context, use) }];
}

async function askAboutDraft(context: EventContext, use: UseHandler): Promise<string | undefined> {
  const isWaiting =
    context.speaks && context.config.hooks.skillDrafts && (await context.session()).skillRequests?.length;
  return isWaiting ? use((handlers) => handlers.takeSkillRequest(context)) : undefined;
}

async function onEnd(
  context: EventContext,
  { matcher, stores }: OpenProject,
  event: HookEvent,
  use: UseHandler,
): Promise<HandlerDecisions> {
  const { hooks, flags, cruxMemories } = context.config;
  const isSubagent = event.hook_event_name === "SubagentStop";
  // Cursor reports each reply before the turn's real end. Gemini's subagents share their parent's state.
  const endsTurn = event.hook_event_name !== "Stop" || context.speaks;
  const finishes = endsTurn && (!isSubagent || !event.status) && Boolean((await context.session()).runs?.length);
  const drafts = isSubagent && hooks.skillDrafts;
  const tracks = hooks.citations && flags.enableMemories && cruxMemories.referenceTracking.enabled;
  // With `hooks.triggers` off nothing is compiled, and the agent may still cite what it recalled.
  const cites = tracks && event.hook_event_name !== "SessionEnd" && (matcher.count > 0 || !hooks.triggers);
  if (endsTurn && !isSubagent) await startTurn(context);
  if (!finishes && !drafts && !cites) return [];

  const transcript = isSubagent ? event.agent_transcript_path : event.transcript_path;
  const turn = (await use((handlers) => handlers.readLastTurn(context, transcript))) ?? [];
  const citations = cites ? await use((handlers) => handlers.recordCitations(context, stores, event, turn)) : undefined;
  if (drafts) await use((handlers) => handlers.reportSubagent(context, event, turn));
  const verify = event.hook_event_name === "Stop" && !event.stop_hook_active;
  const warnings = finishes ? await use((handlers) => handlers.finishRuns(context, turn, { verify })) : [];
  return [citations, ...(warnings ?? []).map((text) => ({ text }))];
}

function skillLoadedBy({ tool_name, tool_input }: HookEvent): string | undefined {
  return tool_name === "Skill" ? textOf(tool_input?.skill)?.replace(/^\//, "") : undefined;
}
