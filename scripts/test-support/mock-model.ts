import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface ChatRequest {
  url: string | undefined;
  headers: IncomingHttpHeaders;
  system: string;
  prompt: string;
}

/** An OpenAI-compatible endpoint on loopback. `reply` gives the answer's text, or an HTTP status to fail with. */
export async function startMockModel(
  reply: (request: ChatRequest) => string | number,
): Promise<{ url: string; requests: ChatRequest[] }> {
  const requests: ChatRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const [system, prompt] = JSON.parse(await text(incoming)).messages.map(
      ({ content }: { content: string }) => content,
    );
    const request = { url: incoming.url, headers: incoming.headers, system, prompt };
    requests.push(request);
    const content = reply(request);
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    response.writeHead(typeof content === "number" ? content : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(typeof content === "number" ? { error: { message: "mock failure" } } : { choices }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}
