import type { HookDecision, HookEvent } from "../hook-event.js";
import { textOf } from "../json-values.js";
import { pruneSessions } from "../state/activity.js";
import { readUserSettings } from "../state/user-settings.js";
import { noteWatching } from "../state/watched.js";
import { type Moment, mayHoldFiles, openHome } from "./moment.js";
import type { OpenProject } from "./open-project.js";
import type { Parts } from "./parts.js";
import { actionOf, addStep, maskedStart } from "./steps.js";
import type { CitedMemory } from "./told.js";

/** Runs one of the heavy parts, loading them first. A fault gives `undefined`. */
export type UsePart = <Result>(
  part: (parts: Parts) => Promise<Result>,
  attempt?: Moment["attempt"],
) => Promise<Result | undefined>;

export type Said = ((HookDecision & { cited?: CitedMemory[] }) | undefined)[];

/** Everything but triggers. Each step first asks a cheap question, so that most events load no heavy part. */
export function followSession(moment: Moment, facts: OpenProject, event: HookEvent, use: UsePart): Promise<Said> {
  switch (event.hook_event_name) {
    case "SessionStart":
      return onStart(moment, facts, event, use);
    case "UserPromptSubmit":
      return onPrompt(moment, facts, event, use);
    case "UserPromptExpansion":
      return onSkillCalled(moment, event, use);
    case "PreToolUse":
      return beforeTool(moment, event, use);
    case "PostToolUse":
      return afterTool(moment, event, use);
    case "Stop":
    case "SubagentStop":
    case "SessionEnd":
      return onEnd(moment, facts, event, use);
    default:
      return Promise.resolve([]);
  }
}

function followsSkills({ config: { hooks } }: Moment): boolean {
  return hooks.skillRuns || hooks.guards || hooks.skillDrafts;
}

async function onStart(moment: Moment, { matcher }: OpenProject, { source }: HookEvent, use: UsePart): Promise<Said> {
  if (source === "compact" || source === "clear") {
    await moment.updateSession((session) =>
      Object.assign(session, { ledger: undefined, reminded: undefined, toldToCite: undefined, offered: undefined }),
    );
    return [];
  }
  await pruneSessions(moment.state, moment.project.mainRoot, moment.now());
  if (matcher.count > 0 && !moment.keepsNothing) await noteWatching(moment);
  const hasDrafts = moment.config.hooks.skillDrafts && (await mayHoldFiles(moment.storage, "skills/auto-draft"));
  if (hasDrafts) await use((parts) => parts.tendDrafts(moment));
  return [];
}

async function onPrompt(moment: Moment, facts: OpenProject, event: HookEvent, use: UsePart): Promise<Said> {
  await startTurn(moment);
  // In a subagent, the prompt is another agent's order and says nothing about what the user thinks.
  if (event.agent_id) return [];
  const { prompt = "" } = event;
  const { runs, awaiting, prompted } = await moment.session();
  const texts: (string | undefined)[] = [];
  // An interrupted turn had no Stop. A skill that this very prompt called has only just started.
  const except = ({ task, toolCalls }: { task: string; toolCalls: number }): boolean =>
    toolCalls === 0 && task === maskedStart(prompt);
  if (runs?.length) await use((parts) => parts.finishRuns(moment, [], { verify: false, except }));
  if (runs?.length || awaiting?.length) await use((parts) => parts.judgeRuns(moment, prompt));
  if (moment.config.hooks.skillDrafts && /#skill:/i.test(prompt)) {
    texts.push(await use((parts) => parts.followDirective(moment, prompt)));
  } else if ((followsSkills(moment) || moment.config.hooks.suggestions) && (await hasSkills(moment, facts))) {
    texts.push(...((await use((parts) => parts.skillsForPrompt(moment, prompt))) ?? []));
  }
  if (!prompted && (await readUserSettings(moment.state)).globalLessons) {
    await moment.updateSession((session) => Object.assign(session, { prompted: true }));
    texts.push(await use((parts) => parts.globalLessons(moment, prompt)));
  }
  texts.push(await askAboutDraft(moment, use));
  return texts.map((text) => ({ text }));
}

/** Each turn may remind the model of a memory once. */
async function startTurn(moment: Moment): Promise<void> {
  if ((await moment.session()).reminded)
    await moment.updateSession((session) => Object.assign(session, { reminded: undefined }));
}

async function hasSkills(moment: Moment, { skillFolders }: OpenProject): Promise<boolean> {
  for (const folder of skillFolders.project) if (await mayHoldFiles(moment.storage, folder)) return true;
  const home = openHome(moment);
  if (home) for (const folder of skillFolders.home) if (await mayHoldFiles(home, folder)) return true;
  return false;
}

async function onSkillCalled(moment: Moment, { command_name: skill, prompt }: HookEvent, use: UsePart): Promise<Said> {
  if (!skill || !followsSkills(moment)) return [];
  const check = await use((parts) => parts.checkStart(moment, skill), moment.attemptBlock);
  if (!check?.block) await use((parts) => parts.startRun(moment, skill, { task: prompt, byUser: true }));
  return [check];
}

async function beforeTool(moment: Moment, event: HookEvent, use: UsePart): Promise<Said> {
  if (!moment.config.hooks.guards || !moment.run) return [];
  const skill = skillLoadedBy(event);
  if (skill) return [await use((parts) => parts.checkStart(moment, skill), moment.attemptBlock)];
  const { command, file } = actionOf(event, "");
  const said: Said = [];
  for (const run of command || file ? ((await moment.session()).runs ?? []) : []) {
    if (run.verifiesActions)
      said.push(await use((parts) => parts.checkAction(moment, run.skill, event), moment.attemptBlock));
  }
  return said;
}

async function afterTool(moment: Moment, event: HookEvent, use: UsePart): Promise<Said> {
  if (!followsSkills(moment)) return [];
  const { runs, offered } = await moment.session();
  // No host can load a draft, and Codex has no skill tool. There, using a skill is reading its file.
  const { file_path, command, args } = event.tool_input ?? {};
  const subject = textOf(event.tool_name === "Read" ? file_path : command)?.replaceAll("\\", "/");
  const skill = skillLoadedBy(event) ?? offered?.find(({ path }) => subject?.includes(path))?.name;
  if (skill && !event.exit_code) await use((parts) => parts.startRun(moment, skill, { task: textOf(args) }));
  else if (runs?.length) {
    await moment.updateSession((session) => {
      for (const run of session.runs ?? []) addStep(run, event, moment.project.root);
    });
  }
  return [{ text: await askAboutDraft(moment, use) }];
}

async function askAboutDraft(moment: Moment, use: UsePart): Promise<string | undefined> {
  const isWaiting = moment.speaks && moment.config.hooks.skillDrafts && (await moment.session()).skillRequests?.length;
  return isWaiting ? use((parts) => parts.takeSkillRequest(moment)) : undefined;
}

async function onEnd(moment: Moment, { matcher, stores }: OpenProject, event: HookEvent, use: UsePart): Promise<Said> {
  const { hooks, flags, cruxMemories } = moment.config;
  const isSubagent = event.hook_event_name === "SubagentStop";
  // Cursor reports each reply before the turn's real end. Gemini's subagents share their parent's state.
  const endsTurn = event.hook_event_name !== "Stop" || moment.speaks;
  const finishes = endsTurn && (!isSubagent || !event.status) && Boolean((await moment.session()).runs?.length);
  const drafts = isSubagent && hooks.skillDrafts;
  const tracks = hooks.citations && flags.enableMemories && cruxMemories.referenceTracking.enabled;
  // With `hooks.triggers` off nothing is compiled, and the agent may still cite what it recalled.
  const cites = tracks && event.hook_event_name !== "SessionEnd" && (matcher.count > 0 || !hooks.triggers);
  if (endsTurn && !isSubagent) await startTurn(moment);
  if (!finishes && !drafts && !cites) return [];

  const transcript = isSubagent ? event.agent_transcript_path : event.transcript_path;
  const turn = (await use((parts) => parts.readLastTurn(moment, transcript))) ?? [];
  const citations = cites ? await use((parts) => parts.recordCitations(moment, stores, event, turn)) : undefined;
  if (drafts) await use((parts) => parts.reportSubagent(moment, event, turn));
  const verify = event.hook_event_name === "Stop" && !event.stop_hook_active;
  const warnings = finishes ? await use((parts) => parts.finishRuns(moment, turn, { verify })) : [];
  return [citations, ...(warnings ?? []).map((text) => ({ text }))];
}

function skillLoadedBy({ tool_name, tool_input }: HookEvent): string | undefined {
  return tool_name === "Skill" ? textOf(tool_input?.skill)?.replace(/^\//, "") : undefined;
}
