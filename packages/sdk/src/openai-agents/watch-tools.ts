// The SDK has no hook that can stop every tool, and a copy of an agent would lose its listeners and its saved runs.
// So tools get their checks in place. These do nothing in a run that mem does not follow.
import { AsyncLocalStorage } from "node:async_hooks";
import type {
  Agent,
  ApplyPatchOperation,
  ApplyPatchResult,
  ApplyPatchTool,
  FunctionTool,
  Shell,
  Tool,
} from "@openai/agents";
import type { Conversation } from "../frameworks/conversation.js";
import { shellOutcome, wasThrown } from "../frameworks/entries.js";
import type { ToolResult } from "../session/session.js";
import type { ToolCall } from "../session/tool-map.js";

const ALLOW = { behavior: { type: "allow" } } as const;

const current = new AsyncLocalStorage<Conversation>();
const watched = new WeakSet<object>();
const isNew = (subject: object): boolean => !watched.has(subject) && Boolean(watched.add(subject));

export function whileFollowing<Result>(conversation: Conversation, run: () => Result): Result {
  return current.run(conversation, run);
}

/**
 * Watches the method by which every agent hands its tools to a run. Nothing else reaches MCP tools, and the tools of an
 * agent that is handed off to or that is itself a tool.
 */
export function watchAgents(agent: Agent): void {
  for (let owner: Agent | null = agent; owner; owner = Object.getPrototypeOf(owner)) {
    if (!Object.hasOwn(owner, "getAllTools") || !isNew(owner)) continue;
    const { getAllTools } = owner;
    owner.getAllTools = async function (this: Agent, ...args) {
      const tools = await getAllTools.apply(this, args);
      if (current.getStore()) tools.forEach(watchTool);
      return tools;
    };
  }
}

export function watchTool(tool: Tool): void {
  if (!isNew(tool)) return;
  if (tool.type === "function") watchFunction(tool);
  else if (tool.type === "shell" && tool.shell) tool.shell = watchedShell(tool.shell);
  else if (tool.type === "apply_patch") tool.editor = watchedEditor(tool.editor);
}

function watchFunction(tool: FunctionTool): void {
  const callOf = (item: { callId: string; arguments: string }): ToolCall => ({
    id: item.callId,
    name: tool.name,
    input: item.arguments,
  });
  tool.inputGuardrails = [
    ...(tool.inputGuardrails ?? []),
    {
      type: "tool_input",
      name: "mem",
      async run({ toolCall }) {
        const message = await current.getStore()?.beforeTool(callOf(toolCall));
        return message ? { behavior: { type: "rejectContent", message } } : ALLOW;
      },
    },
  ];
  // Last, so that mem never sees a result which the user's own guardrail holds back.
  tool.outputGuardrails = [
    ...(tool.outputGuardrails ?? []),
    {
      type: "tool_output",
      name: "mem",
      async run({ toolCall, output }) {
        await current.getStore()?.afterTool({ ...callOf(toolCall), output, error: wasThrown(output) });
        return ALLOW;
      },
    },
  ];
}

function watchedShell(shell: Shell): Shell {
  return {
    run: (action) =>
      checked(
        { name: "shell", input: action },
        () => shell.run(action),
        (stderr) => ({ output: [{ stdout: "", stderr, outcome: { type: "exit", exitCode: 1 } }] }),
        (result) => shellOutcome(result.output),
      ),
  };
}

function watchedEditor(editor: ApplyPatchTool["editor"]): ApplyPatchTool["editor"] {
  const edit = (operation: ApplyPatchOperation, apply: () => Promise<unknown>) =>
    checked(
      { name: "apply_patch", input: { operation } },
      apply as () => Promise<ApplyPatchResult | undefined>,
      (output) => ({ status: "failed" as const, output }),
      (result) => ({ output: result?.output, error: result?.status === "failed" }),
    );
  return {
    createFile: (operation, context) => edit(operation, () => editor.createFile(operation, context)),
    updateFile: (operation, context) => edit(operation, () => editor.updateFile(operation, context)),
    deleteFile: (operation, context) => edit(operation, () => editor.deleteFile(operation, context)),
  };
}

async function checked<Result>(
  call: ToolCall,
  execute: () => Promise<Result>,
  refusal: (reason: string) => NoInfer<Result>,
  outcomeOf: (result: Result) => Pick<ToolResult, "output" | "error">,
): Promise<Result> {
  const conversation = current.getStore();
  const block = await conversation?.beforeTool(call);
  if (block) return refusal(block);
  let result: Result;
  try {
    result = await execute();
  } catch (error) {
    await conversation?.afterTool({ ...call, error: error || true });
    throw error;
  }
  await conversation?.afterTool({ ...call, ...outcomeOf(result) });
  return result;
}
