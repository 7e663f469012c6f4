import { createInMemoryStorage } from "@mem/core";
import { createSkillLifecycle } from "@mem/skill-lifecycle";
import { expect, test } from "vitest";

function open(options = {}) {
  const skills = createSkillLifecycle({ storage: createInMemoryStorage(), ...options });
  const report = (summary: string, more = {}) => skills.report({ status: "success", toolCalls: 8, summary, ...more });
  const merge = async (name: string, into: string) => skills.apply(await skills.plan({ action: "merge", name, into }));
  return { skills, report, merge };
}
const procedure = { description: "Do it.", steps: ["One."] };

test.each([
  "Delete the Helm chart",
  "Delete the Helm chart for billing and add a note",
  "Uninstall the billing Helm chart",
])("%s does not count for creating one, and cannot be merged into it", async (summary) => {
  const { skills, report, merge } = open();
  for (const service of ["billing", "orders", "search"]) await report(`Create a Helm chart for ${service}`);
  const [created] = await skills.candidates();
  const { action, skill, lookAlikes } = await report(summary);
  expect([action, lookAlikes]).toEqual(["extract", undefined]);
  await expect(merge(skill.name, created.name)).rejects.toThrow("undoes");
  expect(await skills.candidates({ task: summary })).toMatchObject([{ name: skill.name }]);
  expect((await skills.candidates()).map(({ invocationCount }) => invocationCount).sort()).toEqual([0, 2]);
});

test("deleting is not counted for a skill whose description names no action", async () => {
  const { report } = open();
  const described = { procedure: { description: "Helm chart", steps: ["One."] } };
  for (let i = 0; i < 3; i++) await report("Create a Helm chart", described);
  expect((await report("Delete the Helm chart", described)).action).toBe("extract");
});

test("a task that an installed skill covers gets no twin, unless one is asked for", async () => {
  const { skills, report } = open({ coveredBy: async (task) => (task.includes("Helm") ? "helm" : undefined) });
  expect(await report("Create a Helm chart")).toMatchObject({ action: "skip", code: "covered" });
  expect(await skills.candidates()).toEqual([]);
  expect((await skills.extractLast()).action).toBe("manual_extract");
});

test.each([
  ["릴리스 노트 작성", "릴리스-노트-작성"],
  ["请生成发布说明", "生成-发布-说明"],
  ["リリースノートを作成する", "リリース-ノート-作成"],
  ["Обновить зависимости проекта", "обновить-зависимости-проекта"],
  ["रिलीज़ नोट्स लिखें", "रिलीज़-नोट्स-लिखें".normalize()],
  ["Update k8s", "update"],
])("%s has a readable name, under which it is published", async (summary, words) => {
  const { skills, report } = open();
  const { name } = (await report(summary, { procedure })).skill;
  expect(name).toMatch(new RegExp(`^${words}-[0-9a-f]{6}$`));
  const { done } = await skills.apply(await skills.plan({ action: "promote", name: words }));
  expect(done[0].publications[0]).toEqual({ path: `.claude/skills/${name}`, status: "published" });
});

test("a confirmed rewording counts for the first skill, then and from then on", async () => {
  const { skills, report, merge } = open();
  const first = (await report("Draft the release notes for 2.1")).skill;
  const reworded = "Write a changelog entry covering this release";
  const { skill, lookAlikes } = await report(reworded);
  expect(lookAlikes).toMatchObject([{ name: first.name }]);
  await expect(merge(skill.name, skill.name)).rejects.toThrow("one skill");
  expect((await merge(skill.name, first.name)).diagnostics).toEqual([]);
  expect((await skills.list()).skills).toMatchObject([{ name: first.name, invocationCount: 1 }]);
  await report("Write the release notes for 2.2");
  expect(await report(reworded)).toMatchObject({ action: "promote", skill: { name: first.name } });
});

test("a merge loses no steps", async () => {
  const { skills, report, merge } = open();
  await report("Rotate the keys", { name: "bare" });
  await report("Renew the secrets", { name: "one", procedure });
  await report("Replace the tokens", { name: "two", procedure });
  await expect(merge("one", "bare")).rejects.toThrow("other way round");
  await merge("one", "two");
  expect((await skills.list()).skills.at(-1)).toMatchObject({ name: "one", stage: "archived", needsProcedure: false });
});

test("a field that is not YAML stops neither describing nor publishing", async () => {
  const storage = createInMemoryStorage();
  const skills = createSkillLifecycle({ storage });
  const { skill } = await skills.report({ status: "success", toolCalls: 8, summary: "Export the sales report" });
  const byHand = () =>
    new TextEncoder().encode("---\ndescription: Export.\nargument-hint: [month] [--csv]\n---\nGo.\n");
  await storage.update(skill.path, byHand);
  await skills.apply(await skills.plan({ action: "describe", name: skill.name, procedure: { steps: ["Run it."] } }));
  expect(new TextDecoder().decode(await storage.read(skill.path))).toMatch(/\[month\] \[--csv\].*Run it\./s);

  await storage.update(skill.path, byHand);
  await skills.apply(await skills.plan({ action: "promote", name: skill.name }));
  const published = await storage.read(`.claude/skills/${skill.name}/SKILL.md`);
  expect(new TextDecoder().decode(published)).toContain("[month] [--csv]");
});
