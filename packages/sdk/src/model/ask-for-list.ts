import { type Diagnostic, MemError } from "@mem/core";
import type { Model } from "@mem/extract";
import { callModel, jsonIn } from "@mem/extract/internal";

/** One call's worth of material, and the files that a failure is reported on. */
export interface Question {
  prompt: string;
  files: readonly string[];
}

export const LONGEST_PROMPT = 24_000;
const MOST_CALLS = 40;
const LIMITS = { timeoutMs: 300_000, maxOutputTokens: 16_000 };

/**
 * Asks each question in turn, and joins the JSON lists that come back. A bad call costs one diagnostic.
 * Rejects if the first call fails outright, since a model that is missing or logged out would fail them all.
 */
export async function askForList(
  model: Model,
  system: string,
  questions: readonly Question[],
): Promise<{ entries: unknown[]; diagnostics: Diagnostic[] }> {
  const entries: unknown[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const [index, { prompt, files }] of questions.slice(0, MOST_CALLS).entries()) {
    try {
      for (const entry of listIn(await callModel(model, { system, prompt, ...LIMITS }))) entries.push(entry);
    } catch (error) {
      if (!MemError.is(error)) throw error;
      if (index === 0 && error.code === "model_failed") throw MemError.is(error.cause) ? error.cause : error;
      const [file = "", ...others] = new Set(files);
      const also = others.length > 0 ? ` The same call held ${others.join(", ")}.` : "";
      diagnostics.push({ file, code: error.code, message: error.message + also });
    }
  }
  for (const file of new Set(questions.slice(MOST_CALLS).flatMap(({ files }) => files))) {
    const message = `the model did not see all of this file, because of the limit of ${MOST_CALLS} calls.`;
    diagnostics.push({ file, code: "model_limit", message });
  }
  return { entries, diagnostics };
}

/** Puts as many pieces in each question as fit. */
export function packQuestions(pieces: readonly { file: string; text: string }[]): Question[] {
  const questions: { prompt: string; files: string[] }[] = [];
  for (const { file, text } of pieces) {
    const last = questions.at(-1);
    if (last && last.prompt.length + text.length < LONGEST_PROMPT) {
      last.prompt += `\n${text}`;
      last.files.push(file);
    } else questions.push({ prompt: text, files: [file] });
  }
  return questions;
}

function listIn(reply: unknown): unknown[] {
  const list = jsonIn(reply, (text) => {
    // Remarks round the list may hold brackets of their own, so look for a list of objects.
    const start = text.search(/\[\s*\{\s*"/);
    if (start < 0) return !text.includes("}") && /\[\s*\]/.test(text) ? "[]" : "";
    const fence = text.slice(start).search(/\n\s*```/);
    const json = fence < 0 ? text.slice(start) : text.slice(start, start + fence);
    const end = [...json.matchAll(/\}\s*\]/g)].at(-1);
    return end ? json.slice(0, end.index + end[0].length) : "";
  });
  return list as unknown[];
}
