import type { Agent, AgentInputItem, CallModelInputFilter, Session, Tool } from "@openai/agents";
import type { Conversation } from "../frameworks/conversation.js";
import { type Conversations, marksOf } from "../frameworks/conversations.js";
import { type Entry, entriesOf } from "../frameworks/entries.js";
import { watchAgents, watchTool, whileFollowing } from "./watch-tools.js";

interface Settings {
  stream?: boolean;
  session?: Session;
  conversationId?: string;
  previousResponseId?: string;
  callModelInputFilter?: CallModelInputFilter;
}

interface Result {
  output: unknown[];
  lastResponseId?: string;
  interruptions?: unknown[];
  completed?: Promise<void>;
}

/** A run that waited for a person's approval. */
interface RunState {
  history?: unknown[];
  _currentAgent?: Agent;
  _lastProcessedResponse?: { functions: { tool: Tool }[] };
}

export type Run = (agent: Agent, input: string | unknown[] | RunState, settings?: Settings) => Promise<Result>;

export async function followRun(
  run: Run,
  conversations: Conversations,
  ...[agent, input, settings = {}]: Parameters<Run>
): Promise<Result> {
  const state = typeof input === "object" && !Array.isArray(input) ? input : undefined;
  const given = entriesOf(
    typeof input === "string" ? [{ role: "user", content: input }] : (state?.history ?? [input].flat()),
  );
  const { session, conversationId, previousResponseId, callModelInputFilter: ownFilter } = settings;
  const ids = [await session?.getSessionId(), conversationId].filter((id) => id !== undefined);
  const conversation = conversations.find([
    ...ids,
    ...(previousResponseId ? [previousResponseId] : []),
    ...marksOf(given),
  ]);
  conversations.mark(conversation, ids);

  const callModelInputFilter: CallModelInputFilter = async (request) => {
    const data = (await ownFilter?.(request)) ?? request.modelData;
    const isDelta = Boolean(conversationId ?? previousResponseId);
    const notes = await conversation.notesFor(data.input, entriesOf(data.input), isDelta);
    // The items are copies, which the SDK tells apart by their identity.
    for (const [place, note] of notes) addNote(data.input[place] as AgentInputItem, note);
    return data;
  };

  async function finish({ output, lastResponseId, interruptions = [] }: Result): Promise<void> {
    const said = entriesOf(output);
    const asked = given.filter(({ kind }) => kind === "user").slice(-1);
    conversations.mark(conversation, [...marksOf([...asked, ...said]), ...(lastResponseId ? [lastResponseId] : [])]);
    if (interruptions.length === 0) await endTurn(conversation, said);
  }

  watchAgents(agent);
  // The calls that were approved are run before any agent is asked for its tools.
  const pending = state?._lastProcessedResponse?.functions.map(({ tool }) => tool) ?? [];
  [...(state?._currentAgent?.tools ?? []), ...pending].forEach(watchTool);
  const result = await whileFollowing(conversation, () => run(agent, input, { ...settings, callModelInputFilter }));
  if (!result.completed) return finish(result).then(() => result);
  const completed = result.completed.then(() => finish(result));
  // A caller who only reads the stream gets the error there.
  completed.catch(() => {});
  return Object.defineProperty(result, "completed", { value: completed });
}

function endTurn(conversation: Conversation, said: readonly Entry[]): Promise<void> {
  for (const entry of said) if (entry.kind === "reply") conversation.heard(entry.text);
  return conversation.endTurn();
}

function addNote(item: AgentInputItem, text: string): void {
  const joined = (before: string | undefined): string => (before ? `${before}\n\n${text}` : text);
  const part = { type: "input_text", text } as const;
  if (item.type === "function_call_result") {
    const { output } = item;
    if (typeof output === "string") item.output = joined(output);
    else if (Array.isArray(output)) item.output = [...output, part];
    else if (output.type === "text") item.output = { ...output, text: joined(output.text) };
  } else if (item.type === "shell_call_output") {
    const last = item.output.at(-1) ?? { stdout: "", stderr: "", outcome: { type: "exit", exitCode: 0 } };
    item.output = [...item.output.slice(0, -1), { ...last, stdout: joined(last.stdout) }];
  } else if (item.type === "apply_patch_call_output") item.output = joined(item.output);
  else if ("role" in item && item.role === "user")
    item.content = typeof item.content === "string" ? joined(item.content) : [...item.content, part];
}
