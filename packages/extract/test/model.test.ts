import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { fromAiSdk } from "@mem/extract/ai-sdk";
import { expect, test } from "vitest";
import { startMockModel } from "../../../scripts/test-support/mock-model.js";
import { FINISHED, ITEM, NOTES, openProject, SEED, TAX } from "./work-items.js";

const INVENTED = {
  ...SEED,
  title: "Invented",
  evidence: [{ file: "notes.md", quote: "this sentence is nowhere in the item" }],
};

function answer({ system, prompt }, candidates = [TAX]) {
  if (system.includes('"titles"'))
    return JSON.stringify({ titles: JSON.parse(prompt).map(({ id }) => ({ id, title: `Polished ${id}` })) });
  if (!system.includes('"verdicts"')) return `Here you are:\n\`\`\`json\n${JSON.stringify({ candidates })}\n\`\`\``;
  const verdicts = JSON.parse(prompt).map(({ pair, candidate }) => ({
    pair,
    relation: candidate.includes("tax") ? "conflict" : "duplicate",
    reason: "So I say.",
  }));
  return JSON.stringify({ verdicts });
}

const sdkModel = (url) => fromAiSdk(createOpenAICompatible({ name: "mock", baseURL: url })("any"));

test("through the real SDK a model proposes, polishes and judges, and sees no secret", async () => {
  const { url, requests } = await startMockModel((request) => answer(request, [TAX, INVENTED]));
  const { extract, store } = openProject({ ...FINISHED, [`${ITEM}/log.md`]: "export DEPLOY_TOKEN=f3a9c1d2e4b5" });
  await store.create({ type: "core", title: "Tax rates and seed scripts come from the billing team" });
  const { candidates, rejected, duplicates } = await extract({ candidates: undefined, model: sdkModel(url) });

  const proposed = candidates.find(({ title }) => title === TAX.title);
  expect(proposed).toMatchObject({
    evidence: [{ file: `${ITEM}/notes.md`, from: 6, to: 6 }],
    conflicts: [{ reason: "The model says: So I say." }],
  });
  expect(
    candidates.filter((candidate) => candidate !== proposed).map(({ title, id }) => title === `Polished ${id}`),
  ).toEqual([true, true]);
  expect([rejected, duplicates]).toMatchObject([[{ title: "Invented" }], []]);
  expect(requests).toHaveLength(3);
  expect(requests[0].prompt).toContain("DEPLOY_TOKEN=[REDACTED]");
});

test.each([
  ["a refusal", "Sorry, no.", "model_invalid_reply"],
  ["the wrong shape", '{"candidates": [{"type": "bug"}]}', "model_invalid_reply"],
  ["a server error", 500, "model_failed"],
])("%s is a typed error after one call", async (_, reply, code) => {
  const { url, requests } = await startMockModel(() => reply);
  await expect(openProject().extract({ candidates: undefined, model: sdkModel(url) })).rejects.toMatchObject({ code });
  expect(requests).toHaveLength(1);
});

test("invented quotes alone are an error, while an honest empty answer is not", async () => {
  const { extract } = openProject({ ...FINISHED, [`${ITEM}/notes.md`]: "- [x] Done" });
  const replying = (candidates) =>
    extract({ candidates: undefined, model: async (request) => answer(request, candidates) });
  await expect(replying([INVENTED])).rejects.toMatchObject({ code: "model_invalid_reply" });
  expect((await replying([])).status).toBe("nothing_found");
});

test("a model that never answers is cut off", async () => {
  const options = { candidates: undefined, model: () => new Promise(() => {}), modelLimits: { timeoutMs: 20 } };
  await expect(openProject().extract(options)).rejects.toMatchObject({ code: "model_timeout" });
});

test("calls are bounded in size and count, and unseen text is reported", async () => {
  const sizes = [];
  const model = async (request) => {
    sizes.push(request.prompt.length);
    return answer(request, []);
  };
  const { extract } = openProject({ ...FINISHED, [`${ITEM}/notes.md`]: NOTES.repeat(100) });
  const { diagnostics } = await extract({
    candidates: undefined,
    model,
    modelLimits: { maxCalls: 4, maxPromptCharacters: 2000 },
  });
  expect(sizes.length).toBeLessThanOrEqual(4);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(2000);
  expect(diagnostics).toMatchObject([{ file: `${ITEM}/notes.md`, code: "model_limit" }]);
});

test("submitted candidates are validated, and their lines come from the source", async () => {
  const { extract } = openProject();
  const spanning = { ...TAX, evidence: [{ file: "wrong.md", from: 99, quote: "ships npm. - Cache   tax rates" }] };
  const { candidates, rejected } = await extract({ candidates: [spanning, INVENTED] });
  expect(candidates).toMatchObject([{ evidence: [{ file: `${ITEM}/notes.md`, from: 5, to: 6 }] }]);
  expect(rejected[0].reason).toContain("nowhere in the item");
  await expect(extract({ candidates: [{ ...TAX, title: "x".repeat(121) }] })).rejects.toThrow(
    "candidates.0.title must be text of 1 to 120 characters",
  );
});
