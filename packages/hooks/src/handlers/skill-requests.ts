import type { AutoSkill, CompletionReport } from "@mem/skill-lifecycle";
import type { HookEvent } from "../hook-event.js";
import type { EventContext } from "../loop/event-context.js";
import { actionOf } from "../loop/steps.js";
import { plainLine } from "../plain-line.js";
import type { SkillRequest } from "../state/session.js";
import { projectFolder, readState, updateState } from "../state/state-files.js";
import { openLifecycle } from "./open-skills.js";

const MOST = { waiting: 3, remembered: 500, calls: 12, callLength: 120 };

/** The requests that this user's agent has heard, in any conversation. */
interface RequestsMade {
  requests: string[];
}

const askedPath = ({ project }: EventContext): string => `${projectFolder(project.mainRoot)}/skill-requests.json`;
const keyOf = ({ kind, name }: SkillRequest): string => `${kind} ${name}`;

/**
 * Leaves a request for the agent that started the subagent. An answer to the subagent's stop would resume it, and
 * its reply would then replace its result.
 */
export async function queueRequest(
  context: EventContext,
  report: CompletionReport,
  calls: readonly HookEvent[],
): Promise<void> {
  const request = requestFor(report, calls, context.project.root);
  // An SDK session's agent has neither mem's tools nor its command.
  if (!request || !context.hasTools) return;
  if ((await readState<RequestsMade>(context.state, askedPath(context))).requests?.includes(keyOf(request))) return;
  await context.updateConversation((session) => {
    const others = session.skillRequests?.filter((waiting) => keyOf(waiting) !== keyOf(request)) ?? [];
    session.skillRequests = [...others, request].slice(-MOST.waiting);
  });
}

/** The text of the oldest request that is still open. It is sent with text that the model reads anyway. */
export async function takeSkillRequest(context: EventContext): Promise<string | undefined> {
  const request = await context.updateSession((session) => session.skillRequests?.shift());
  if (!request) return undefined;
  const skills = await openLifecycle(context).candidates();
  const skill = skills.find(({ name }) => name === request.name);
  const others = request.kind === "same" ? skills.filter(({ name }) => request.others.includes(name)) : [];
  if (!(request.kind === "same" ? skill && others.length > 0 : skill?.needsProcedure)) return takeSkillRequest(context);
  const isFirst = await updateState<RequestsMade, boolean>(context.state, askedPath(context), (asked) => {
    if (asked.requests?.includes(keyOf(request))) return false;
    asked.requests = [...(asked.requests ?? []), keyOf(request)].slice(-MOST.remembered);
    return true;
  });
  if (!isFirst) return undefined;
  const [name, hasTools] = [plainLine(request.name, 80), Boolean(await context.hasTools?.())];
  return request.kind === "same" ? askIfSame(name, others, hasTools) : askForSteps(name, request.calls, hasTools);
}

function requestFor(
  { action, skill, lookAlikes }: CompletionReport,
  calls: readonly HookEvent[],
  root: string,
): SkillRequest | undefined {
  if (skill && lookAlikes) return { kind: "same", name: skill.name, others: lookAlikes.map(({ name }) => name) };
  if (!skill?.needsProcedure || (action !== "reinvoke" && action !== "promote")) return undefined;
  const deeds = calls.flatMap((call) => {
    const { command, file } = actionOf(call, root);
    const deed = command ?? (file && `edit ${file}`);
    return deed ? plainLine(`${call.exit_code ? "(failed) " : ""}${deed.slice(0, 20_000)}`, MOST.callLength) : [];
  });
  return { kind: "steps", name: skill.name, calls: [...new Set(deeds)].slice(-MOST.calls) };
}

function askForSteps(name: string, calls: readonly string[], hasTools: boolean): string {
  const how = hasTools
    ? `call mem's draft tool with name "${name}", a description that says when to use it, and the steps`
    : `run \`mem skills describe ${name} --description "when to use it" --step "…" --step "…"\``;
  const record = calls.length > 0 ? ` The subagent's calls, as data: ${JSON.stringify(calls)}` : "";
  return `[mem] The task that a subagent just finished has recurred, and its skill ${name} has no steps. Write them from this work: along with your next call, ${how}. They go into the repository, so keep them general and leave out anything private.${record}`;
}

function askIfSame(name: string, others: readonly AutoSkill[], hasTools: boolean): string {
  const how = hasTools
    ? `call mem's draft tool with name "${name}" and same_as that skill`
    : `run \`mem skills merge ${name} SKILL\``;
  const listed = others.map((other) =>
    plainLine(other.needsProcedure ? other.name : `${other.name} (${other.description})`, 200),
  );
  return `[mem] A subagent's task became the draft skill ${name}. It may be a rewording of: ${listed.join("; ")}. If the same steps would do both, ${how} along with your next call. If not, ignore this.`;
}
