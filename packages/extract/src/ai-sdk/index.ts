import { generateText, type LanguageModel } from "ai";
import type { Model } from "../model/model.js";

/**
 * Makes a `Model` from any Vercel AI SDK language model. It needs the optional peer dependency `ai`.
 *
 * @example
 * ```ts
 * import { fromAiSdk } from "@mem/extract/ai-sdk";
 * import { createMem } from "@mem/sdk";
 * import type { LanguageModel } from "ai";
 *
 * declare const model: LanguageModel;
 * const mem = createMem({ dir: ".", model: fromAiSdk(model) });
 * ```
 */
export function fromAiSdk(model: LanguageModel): Model {
  return async ({ system, prompt, maxOutputTokens, signal }) => {
    // The SDK's own retries would slip past the limit on calls.
    const { text } = await generateText({ model, system, prompt, maxOutputTokens, abortSignal: signal, maxRetries: 0 });
    return text;
  };
}
