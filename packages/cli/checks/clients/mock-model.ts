import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** What the model does next. */
export type Move = { say: string } | { tool: string; input: Record<string, unknown> | string };

/** A move, or a way to choose one from the request. */
export type Step = Move | ((request: string) => Move);

export interface MockModel {
  url: string;
  /** The body of each request that offered tools. Clients also make side requests, such as for a title. */
  requests: string[];
}

type StreamEvent = Record<string, unknown>;

/**
 * Plays the steps in order over the Anthropic, OpenAI Responses, Chat Completions or Gemini API, then says "Done.".
 * With `everyRequest`, a request without tools takes a step too.
 */
export async function startMockModel(steps: readonly Step[], { everyRequest = false } = {}): Promise<MockModel> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const stream = streamFor(request.url ?? "");
    if (!stream) return void response.writeHead(404).end("{}");
    const step = everyRequest || JSON.parse(body).tools?.length > 0 ? steps[requests.push(body) - 1] : undefined;
    const move = typeof step === "function" ? step(body) : (step ?? { say: "Done." });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of stream(move, `${Date.now()}_${requests.length}`)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(stream === chatStream ? "data: [DONE]\n\n" : undefined);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function streamFor(url: string): ((move: Move, id: string) => StreamEvent[]) | undefined {
  const path = url.split("?")[0] ?? "";
  if (path === "/v1/messages") return anthropicStream;
  if (path === "/v1/responses") return openAiStream;
  if (path === "/v1/chat/completions") return chatStream;
  return path.endsWith(":streamGenerateContent") ? geminiStream : undefined;
}

function anthropicStream(move: Move, id: string): StreamEvent[] {
  const usage = { input_tokens: 100, output_tokens: 20 };
  const [block, delta] =
    "say" in move
      ? [
          { type: "text", text: "" },
          { type: "text_delta", text: move.say },
        ]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: move.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
        ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "say" in move ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ];
}

function openAiStream(move: Move, id: string): StreamEvent[] {
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item: openAiItem(move, id) },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

function openAiItem(move: Move, id: string): StreamEvent {
  if ("say" in move) {
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: move.say }] };
  }
  const call = { name: move.tool, call_id: `call_${id}` };
  return typeof move.input === "string"
    ? { type: "custom_tool_call", ...call, input: move.input }
    : { type: "function_call", ...call, arguments: JSON.stringify(move.input) };
}

function chatStream(move: Move, id: string): StreamEvent[] {
  const call = "tool" in move && { name: move.tool, arguments: JSON.stringify(move.input) };
  const said =
    "say" in move
      ? { content: move.say }
      : { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] };
  return [{ delta: { role: "assistant", ...said } }, { delta: {}, finish_reason: call ? "tool_calls" : "stop" }].map(
    (choice) => ({
      id: `chat_${id}`,
      object: "chat.completion.chunk",
      model: "mock",
      choices: [{ index: 0, ...choice }],
    }),
  );
}

function geminiStream(move: Move): StreamEvent[] {
  const part = "say" in move ? { text: move.say } : { functionCall: { name: move.tool, args: move.input } };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}
