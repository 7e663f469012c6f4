import { createInMemoryStorage } from "@mem/core";
import { createRouter, inferOutcome, signalsFromPrompt } from "@mem/router";
import { expect, test } from "vitest";

const open = () => createRouter({ storage: createInMemoryStorage(), skills: [{ name: "a", description: "Add" }] });

test.each([
  "You didn't update the changelog",
  "that broke the build",
  "the build is broken now",
  "now the tests fail",
  "It crashes on start",
  "doesn't compile",
  "wrong file",
  "Actually I meant the other one",
  "안 되는데?",
  "에러 나는데",
])("%s is a correction", (prompt) => expect(signalsFromPrompt(prompt)).toEqual({ userCorrected: true }));

test.each([
  "fix the bug where it doesn't work on Safari",
  "add a retry in case it fails",
  "wrong passwords should lock the account",
  "에러 메시지를 번역해줘",
])("%s is the next task", (prompt) => expect(signalsFromPrompt(prompt)).toEqual({ userProceeded: true }));

test.each(["No, thanks", "no thank you", "Nope, that's all", "아니요 괜찮아요"])("%s is not a failure", (prompt) =>
  expect(signalsFromPrompt(prompt, { skill: "helm-chart" })).toEqual({}),
);

test.each([
  ["helm install fails with a nil pointer", { skill: "helm-chart" }],
  ["helm install fails with a nil pointer", { commands: ["helm install shop ."] }],
  ["values.yaml is missing the port", { files: ["chart/values.yaml"] }],
  ["the search page is broken, look into it", { skill: "search" }],
])("%s is never a success, and fails a run that it names", (prompt, run) => {
  expect(inferOutcome(signalsFromPrompt(prompt)).status).toBe("unknown");
  expect(signalsFromPrompt(prompt, { skill: "release-notes" })).toEqual({ errorOccurred: true });
  expect(signalsFromPrompt(prompt, run)).toEqual({ userCorrected: true });
});

test("a reader that is handed in decides", () => {
  expect(signalsFromPrompt("parfait", { read: () => ({ kind: "praise" }) })).toEqual({ userPraised: true });
});

test("moving on weighs less than praise or a passing check", async () => {
  async function experience(signals) {
    const router = await open();
    await router.log({ skill: "a", task: "add a footer", signals });
    return (await router.route("add a footer")).ranking[0].experience;
  }
  const movedOn = await experience({ userProceeded: true });
  expect(movedOn).toBeGreaterThan(0.5);
  expect(movedOn).toBeLessThan(await experience({ userPraised: true }));
  expect(movedOn).toBeLessThan(await experience({ userProceeded: true, qualityGatePassed: true }));
});

test.each(["Don't touch db/migrations/", "never run `git push --force`", "db/migrations는 건드리지 마"])(
  "%s corrects only a run that did so",
  (prompt) => {
    const guilty = { files: ["db/migrations/1.sql"], commands: ["git push --force origin"] };
    expect(signalsFromPrompt(prompt, guilty)).toEqual({ userCorrected: true });
    expect(signalsFromPrompt(`Next add an index, but ${prompt}`, guilty)).toEqual({ userProceeded: true });
    const innocent = { files: ["db/migrations.md"], commands: ["git push"] };
    expect(signalsFromPrompt(prompt, innocent)).toEqual({ userProceeded: true });
  },
);

test.each([
  ["python3: can't open file 'bin/x.py': [Errno 2] No such file or directory", "missing_file", "bin/x.py"],
  ["make[1]: pandoc: No such file or directory", "missing_tool", "pandoc"],
  ["FAILED tests/test_a.py::test_x - assert 1 == 2", "check_failed", undefined],
  ["--- FAIL: TestX (0.00s)", "check_failed", undefined],
])("the cause of %s is recognised", async (error, kind, subject) => {
  expect((await (await open()).log({ skill: "a", task: "add", error })).cause).toEqual({ kind, subject });
});

test("failing tests are one pattern, whether or not a run names the command", async () => {
  const router = await open();
  for (const commands of [[], ["npm test"], [], [], []])
    await router.log({ skill: "a", task: "add", error: "2 failed", commands });
  expect(await router.reflect("a")).toMatchObject({ band: "high", patterns: [{ failures: 5 }] });
});

test("three failures in a row put a young skill on the risk watch", async () => {
  const router = await open();
  const log = (outcome) => router.log({ skill: "a", task: "add", outcome });
  for (const outcome of ["success", "success", "success", "success", "failure", "failure"]) await log(outcome);
  expect((await router.health()).risks).toEqual([]);
  await log("partial");
  expect((await router.health()).risks).toEqual([{ skill: "a", reason: "fell short in its last 3 runs" }]);
});
