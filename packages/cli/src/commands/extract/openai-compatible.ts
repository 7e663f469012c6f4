import { MemError } from "@mem/core";
import { messageOf } from "@mem/core/internal";
import type { Model } from "@mem/extract";

const LARGEST_RESPONSE = 2 * 1024 * 1024;

/** The model that the flags name, if any. A project's files have no say in this, so a clone cannot redirect text or keys. */
export function modelFromFlags(
  { model, modelUrl }: { model?: string; modelUrl?: string },
  env: Readonly<NodeJS.ProcessEnv>,
): Model | undefined {
  if (model === undefined && modelUrl === undefined) return undefined;
  if (!model || !modelUrl || !/^https?:\/\//i.test(modelUrl) || !URL.canParse(modelUrl)) {
    throw new MemError(
      "invalid_argument",
      "Give both --model NAME and --model-url URL, such as http://localhost:11434/v1.",
    );
  }
  const url = new URL(modelUrl);
  url.pathname = `${url.pathname.replace(/(?:\/chat\/completions)?\/?$/, "")}/chat/completions`;
  const key = env.MEM_MODEL_API_KEY;
  // OpenAI's newer models refuse the old name, and many compatible servers know only that one.
  const limitField = url.hostname === "api.openai.com" ? "max_completion_tokens" : "max_tokens";

  return async ({ system, prompt, maxOutputTokens, signal }) => {
    const messages = [
      { role: "system", content: system },
      { role: "user", content: prompt },
    ];
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, messages, [limitField]: maxOutputTokens }),
      redirect: "error",
      signal,
    }).catch((error: Error) => {
      throw new Error(`cannot reach ${url.origin} (${messageOf(error.cause ?? error)})`);
    });
    const body = await readBounded(response);
    const excerpt = (key ? body.replaceAll(key, "[REDACTED]") : body).slice(0, 300);
    if (!response.ok) {
      const hint = response.status === 401 || response.status === 403 ? " Put the key in MEM_MODEL_API_KEY" : "";
      throw new Error(`${url.origin} answered ${response.status}: ${excerpt}${hint}`);
    }
    const content = contentOf(body);
    if (typeof content !== "string") throw new Error(`${url.origin} did not answer with a chat completion: ${excerpt}`);
    return content;
  };
}

function contentOf(body: string): unknown {
  try {
    return JSON.parse(body).choices[0].message.content;
  } catch {
    return undefined;
  }
}

async function readBounded(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > LARGEST_RESPONSE) throw new Error("its response is larger than 2 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}
