import { MemError, maskSecrets } from "@mem/core";
import { messageOf } from "@mem/core/internal";
import type * as z from "zod/mini";
import { validate } from "../candidates/schemas.js";
import type { Model, ModelLimits, ModelRequest } from "./model.js";

const MAX_OUTPUT_TOKENS = 4000;
const LONGEST_REPLY = 200_000;
const ADVICE = "Try again, choose another model, or run without one.";

export interface ModelSession extends Required<Omit<ModelLimits, "timeoutMs">> {
  /** Sends one masked prompt and returns the reply's checked JSON. Any failure is an error. */
  ask<T>(system: string, prompt: string, reply: z.ZodMiniType<T>): Promise<T>;
}

export function openModelSession(model: Model, limits: ModelLimits = {}): ModelSession {
  const { maxCalls = 8, maxPromptCharacters = 32_000, timeoutMs = 120_000 } = limits;
  if (!(maxCalls >= 1 && maxPromptCharacters >= 2000 && timeoutMs > 0)) {
    throw new MemError(
      "invalid_argument",
      "modelLimits needs maxCalls from 1, maxPromptCharacters from 2,000 and a positive timeoutMs.",
    );
  }
  return {
    maxCalls,
    maxPromptCharacters,
    async ask(system, prompt, reply) {
      const masked = maskSecrets(prompt).slice(0, maxPromptCharacters);
      const text = await callModel(model, { system, prompt: masked, maxOutputTokens: MAX_OUTPUT_TOKENS, timeoutMs });
      return validate(reply, jsonIn(text), { code: "model_invalid_reply", name: "The model's reply", advice: ADVICE });
    },
  };
}

/** One call within a time limit. Rejects with `model_timeout` or `model_failed`. */
export async function callModel(
  model: Model,
  { timeoutMs, ...request }: Omit<ModelRequest, "signal"> & { timeoutMs: number },
): Promise<unknown> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), timeoutMs);
  // A model function that ignores the signal must not hold the caller either.
  const timeout = new Promise<never>((_, reject) => controller.signal.addEventListener("abort", reject));
  try {
    return await Promise.race([timeout, model({ ...request, signal: controller.signal })]);
  } catch (cause) {
    if (controller.signal.aborted)
      throw new MemError("model_timeout", `The model did not answer within ${timeoutMs / 1000} s. ${ADVICE}`);
    throw new MemError(
      "model_failed",
      `The model call failed: ${maskSecrets(messageOf(cause)).replace(/\.$/, "")}. ${ADVICE}`,
      { cause },
    );
  } finally {
    clearTimeout(timer);
  }
}

/** Models wrap their JSON in code fences, remarks or reasoning. */
export function jsonIn(reply: unknown, cut: (text: string) => string = outerObject): unknown {
  const text = typeof reply === "string" && reply.length <= LONGEST_REPLY ? (reply.split("</think>").at(-1) ?? "") : "";
  try {
    return JSON.parse(cut(text));
  } catch (cause) {
    const start = JSON.stringify(maskSecrets(String(reply).slice(0, 1000)).slice(0, 120));
    throw new MemError(
      "model_invalid_reply",
      `The model did not answer with the JSON asked for, but with ${start}. ${ADVICE}`,
      { cause },
    );
  }
}

function outerObject(text: string): string {
  return text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
}
