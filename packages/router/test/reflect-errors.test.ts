import { createInMemoryStorage } from "@mem/core";
import { createRouter } from "@mem/router";
import { expect, test } from "vitest";
import { textOf } from "./support.js";

const PATH = ".claude/skills/helm/SKILL.md";
// Hosts accept this hint, although it is not YAML.
const HEAD = "---\ndescription: Install a chart.\nargument-hint: [chart] [--wait]\n---\n";

async function afterRuns(failure: (i: number) => object, ...successes: string[][]) {
  const storage = createInMemoryStorage({ files: { [PATH]: `${HEAD}## Steps\n` } });
  const router = await createRouter({ storage });
  const run = { skill: "helm", task: "install the chart" };
  for (let i = 0; i < 4; i++) await router.log({ ...run, outcome: "failure", ...failure(i) });
  for (const commands of successes) await router.log({ ...run, outcome: "success", commands });
  return { storage, router, reflection: await router.reflect("helm") };
}

const nilPointer = (i: number) => ({
  error: `Exit code 1\nError: template: app${i}/templates/svc.yaml:${i}:7: nil pointer evaluating interface {}.port`,
  commands: ["helm lint .", `helm install app${i} .`],
});

test("names the repeated error and the command that the success added, and proposes it", async () => {
  const success = ["ls", "helm lint .", "cd chart && helm dependency update", "helm install shop ."];
  const { storage, router, reflection } = await afterRuns(nilPointer, success);
  expect(reflection).toMatchObject({
    repeatedError: { text: expect.stringContaining("nil pointer"), runs: 4 },
    difference: { commands: ["helm dependency update"], files: [] },
  });
  await router.apply(reflection);
  expect(await textOf(storage, PATH)).toMatch(/1\. Run `helm dependency update`\.\n2\. .*nil pointer/);
  expect(await textOf(storage, PATH)).toContain(`${HEAD}\n## Run`);
  expect((await router.reflect("helm")).changes).toEqual([]);
});

test.each([
  ["a flag", [["helm install shop . --wait"]], ["helm install shop . --wait"]],
  ["nothing but the task's own argument", [["helm lint .", "helm install shop ."]], undefined],
  ["a command in only one of three", [["make gen"], ["helm lint ."], ["helm lint ."]], undefined],
])("successes that differ by %s", async (_, successes, commands) => {
  const { reflection } = await afterRuns(nilPointer, ...successes);
  expect(reflection.difference?.commands).toEqual(commands);
  expect(reflection.proposal?.section).toContain("nil pointer");
});

test("a recognised cause also gets the command that got round it", async () => {
  const failure = () => ({ error: "sh: 1: tsc: not found", commands: ["npm run build"] });
  const { reflection } = await afterRuns(failure, ["npm ci", "npm run build"]);
  expect(reflection.proposal?.section).toMatch(/`npm ci`[\s\S]*tsc: not found/);
});

test("different errors are not one pattern", async () => {
  const { reflection } = await afterRuns((i) => ({ error: `Error: ${["quota", "tls", "dns", "disk"][i]} trouble` }));
  expect(reflection.repeatedError).toBeUndefined();
});
