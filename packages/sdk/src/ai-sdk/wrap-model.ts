import { gateway, type LanguageModel } from "ai";
import type { Conversation } from "../frameworks/conversation.js";
import { type Conversations, marksOf } from "../frameworks/conversations.js";
import { type Entry, entriesOf } from "../frameworks/entries.js";

// What the provider specifications 2 to 4 have in common. `wrapLanguageModel` would tie the model to one of them.
type Part = { type: string; [field: string]: unknown };
type Message = { role: string; content: string | Part[] };
type Call = { prompt: Message[] };
interface Model {
  doGenerate(call: Call): PromiseLike<{ content: Part[] }>;
  doStream(call: Call): PromiseLike<{ stream: ReadableStream<Part> }>;
}

interface Request {
  conversation: Conversation;
  entries: Entry[];
  prompt: Message[];
}

const originals = new WeakMap<object, LanguageModel>();

export function wrapModel(given: LanguageModel, conversations: Conversations): LanguageModel {
  const original =
    typeof given === "string"
      ? (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(given)
      : (originals.get(given) ?? given);
  const model = original as unknown as Model;
  // A call that failed is tried again with the same prompt, and must stay in its conversation.
  const failed = new WeakMap<Message[], Request>();

  async function send<Result>(call: Call, to: (call: Call) => PromiseLike<Result>): Promise<[Request, Result]> {
    const request = failed.get(call.prompt) ?? (await prepare(call.prompt, conversations));
    failed.set(call.prompt, request);
    const result = await to({ ...call, prompt: request.prompt });
    failed.delete(call.prompt);
    return [request, result];
  }

  /** The marks let the tools, and the next request, find this conversation. */
  function mark({ conversation, entries }: Request, content: Part[]): void {
    const said = entriesOf([{ role: "assistant", content }]);
    const asked = entries.filter(({ kind }) => kind === "user").slice(-1);
    const ids = said.flatMap((entry) => (entry.kind === "call" ? [entry.id] : []));
    conversations.mark(conversation, [...marksOf([...asked, ...said]), ...ids]);
  }

  async function finish(request: Request, content: Part[]): Promise<void> {
    mark(request, content);
    for (const { type, text } of content) if (type === "text") request.conversation.heard(String(text));
    if (!content.some(({ type, providerExecuted }) => type === "tool-call" && !providerExecuted))
      await request.conversation.endTurn();
  }

  const overrides: Model = {
    async doGenerate(call) {
      const [request, result] = await send(call, (prepared) => model.doGenerate(prepared));
      await finish(request, result.content);
      return result;
    },

    async doStream(call) {
      const [request, result] = await send(call, (prepared) => model.doStream(prepared));
      const texts = new Map<unknown, string>();
      const calls: Part[] = [];
      const watcher = new TransformStream<Part, Part>({
        async transform(part, controller) {
          if (part.type === "text-delta") texts.set(part.id, (texts.get(part.id) ?? "") + part.delta);
          // A tool may start before the stream has ended.
          if (part.type === "tool-call" && calls.push(part)) mark(request, [part]);
          if (part.type === "finish")
            await finish(request, [...[...texts.values()].map((text) => ({ type: "text", text })), ...calls]);
          controller.enqueue(part);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(watcher) };
    },
  };

  const wrapped = new Proxy(original as object, {
    get: (target, name) =>
      Object.hasOwn(overrides, name) ? overrides[name as keyof Model] : Reflect.get(target, name),
  });
  originals.set(wrapped, original);
  return wrapped as LanguageModel;
}

async function prepare(prompt: Message[], conversations: Conversations): Promise<Request> {
  const entries = entriesOf(prompt);
  const conversation = conversations.find(marksOf(entries));
  const notes = await conversation.notesFor(prompt, entries);
  return { conversation, entries, prompt: prompt.map((message, place) => withNote(message, notes.get(place))) };
}

function withNote(message: Message, text: string | undefined): Message {
  const { content } = message;
  if (text === undefined || typeof content === "string") return message;
  // A provider's own result must go back to it as it came.
  if (message.role !== "tool") return { ...message, content: [...content, { type: "text", text }] };
  // Some providers refuse a user's message straight after a result, so the note joins the result.
  const last = content.findLastIndex(({ type }) => type === "tool-result");
  return {
    ...message,
    content: content.map((part, i) => (i === last ? { ...part, output: outputWith(part.output as Part, text) } : part)),
  };
}

function outputWith(output: Part, text: string): Part {
  const { type, value } = output;
  if (type === "content") return { ...output, value: [...(value as Part[]), { type: "text", text }] };
  if (type === "execution-denied")
    return { ...output, reason: `${output.reason ?? "The call was denied."}\n\n${text}` };
  const shown = type.endsWith("json") ? JSON.stringify(value) : value;
  return { ...output, type: type.replace("json", "text"), value: `${shown}\n\n${text}` };
}
