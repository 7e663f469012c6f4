import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ConversationStep, readSteps, readTranscriptHeader } from "@mem/hooks/internal";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";

const DATA = join(REPOSITORY, "../shared/data");

async function read(path: string) {
  const file = join(DATA, path);
  const steps: ConversationStep[] = [];
  const onDiagnostic = ({ message }: { message: string }) => expect.fail(message);
  for await (const step of readSteps(createReadStream(file), { file, onDiagnostic })) steps.push(step);
  return {
    header: await readTranscriptHeader(createReadStream(file)),
    steps,
    prompts: steps.filter((step) => step.role === "user"),
    calls: steps.filter((step) => step.role === "tool"),
  };
}

test.each([
  ["claude-code-wrong-runner", "claude", 1, 1],
  ["claude-code-user-correction", "claude", 2, 0],
  ["claude-code-setup-order", "claude", 2, 1],
  ["codex-missing-program", "codex", 1, 3],
])("%s has only its typed prompts and real failures", async (name, host, typed, failed) => {
  const { header, steps, prompts, calls } = await read(`conversations/native/${name}.jsonl`);
  expect(header).toMatchObject({ host, cwd: "/repo", sessionId: expect.any(String) });
  expect(prompts).toHaveLength(typed);
  expect(calls.filter(({ error }) => error)).toHaveLength(failed);
  for (const { text } of prompts) expect(text).toMatch(/^[^<]{1,100}$/);
  for (const { output } of calls) expect(output).not.toMatch(/^(?:Exit code|Chunk ID|<tool_use_error)/);
  for (const { at } of steps) expect(at).toMatch(/^2026-/);
});

test.each([
  ["claude-code", "UserPromptSubmit", "prompt_id"],
  ["codex", "UserPromptSubmit", "turn_id"],
  ["gemini-cli", "BeforeAgent", undefined],
])("%s's transcript agrees with what its hooks saw", async (folder, event, idField) => {
  const { header, prompts, calls } = await read(`hook-payloads/${folder}/transcript.jsonl`);
  const payload = JSON.parse(readFileSync(join(DATA, "hook-payloads", folder, `${event}.json`), "utf8"));
  expect(header?.sessionId).toBe(payload.session_id);
  expect(prompts[0]).toMatchObject({ text: payload.prompt, ...(idField && { id: payload[idField] }) });
  expect(calls.slice(0, 3).map(({ name, error }) => `${name} ${error}`)).toEqual([
    "Bash false",
    "Bash true",
    "Write false",
  ]);
  expect(calls.slice(0, 2).map(({ output }) => output.trim())).toEqual(["hello", "oops"]);
});

test.each(["claude-code", "codex"])("%s's subagent has its parent's id, and no prompt", async (folder) => {
  const parent = await read(`hook-payloads/${folder}/transcript.jsonl`);
  expect(await read(`hook-payloads/${folder}/transcript.subagent.jsonl`)).toMatchObject({
    header: { sessionId: parent.header?.sessionId, isSubagent: true },
    prompts: [],
    calls: [{ name: "Bash", error: false }],
  });
});
