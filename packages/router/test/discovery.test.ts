import { createConfig, createInMemoryStorage } from "@mem/core";
import { createExperienceLog, createRouter, discoverSkills } from "@mem/router";
import { expect, test } from "vitest";

const file = (fields: string, body = "Do it.") => `---\n${fields}\n---\n${body}\n`;
const stored = (files: Record<string, string>) => createInMemoryStorage({ files });
const CACHE = ".claude/plugins/cache/market";

function homeWithPlugins() {
  const install = (name: string, more = {}) => [{ installPath: `/home/user/${CACHE}/${name}/2.0.0`, ...more }];
  const plugins = {
    "ops@market": install("ops"),
    "off@market": install("off"),
    "theirs@market": install("theirs", { scope: "project", projectPath: "/elsewhere" }),
  };
  return stored({
    ".claude/plugins/installed_plugins.json": JSON.stringify({ version: 2, plugins }),
    ".claude/settings.json": JSON.stringify({ enabledPlugins: { "ops@market": true, "off@market": false } }),
    [`${CACHE}/ops/2.0.0/.claude-plugin/plugin.json`]: '{ "name": "ops", "skills": "./more/" }',
    [`${CACHE}/ops/2.0.0/skills/deploy/SKILL.md`]: file("description: Deploy the app."),
    [`${CACHE}/ops/2.0.0/more/page/SKILL.md`]: file("description: Page someone."),
    [`${CACHE}/ops/1.0.0/skills/old/SKILL.md`]: file("description: Old."),
    [`${CACHE}/off/2.0.0/skills/off/SKILL.md`]: file("description: Off."),
    [`${CACHE}/theirs/2.0.0/skills/theirs/SKILL.md`]: file("description: Theirs."),
    ".codex/config.toml": '[plugins."docs@m"]\nenabled = true\n[plugins."no@m"]\nenabled = false\n',
    ".codex/plugins/cache/m/docs/1.0/skills/write/SKILL.md": file("description: Write."),
    ".codex/plugins/cache/m/no/1.0/skills/no/SKILL.md": file("description: No."),
    ".gemini/extensions/db/skills/migrate/SKILL.md": file("description: Migrate."),
  });
}

test.each([
  "argument-hint: [page] [--strict]",
  "allowed-tools: Bash(git add: *), Read",
  "globs: *.ts\nmetadata:\n  note: a: b",
])("a skill with %s loads", async (field) => {
  const text = file(`description: Use when: a page is slow.\n${field}\ndisable-model-invocation: true`);
  const storage = stored({ ".claude/skills/audit/SKILL.md": text.replaceAll("\n", "\r\n") });
  expect(await discoverSkills({ storage })).toMatchObject({
    skills: [{ name: "audit", description: "Use when: a page is slow.", userOnly: true }],
    diagnostics: [],
  });
});

test("Codex's policy file also keeps a skill for people", async () => {
  const storage = stored({
    ".agents/skills/a/SKILL.md": file("description: A."),
    ".agents/skills/a/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  });
  expect((await discoverSkills({ storage })).skills).toMatchObject([{ userOnly: true }]);
});

test("the plugins that are turned on are found, under the host's names", async () => {
  const { skills, diagnostics } = await discoverSkills({ storage: stored({}), home: homeWithPlugins() });
  expect(skills.map(({ name }) => name)).toEqual(["ops:deploy", "ops:page", "docs:write", "migrate"]);
  expect(diagnostics).toEqual([]);
});

test("a skill has one name and one history, whatever its runs were logged as", async () => {
  const text = file("name: pdf-tools\ndescription: Fill in a PDF form.");
  const storage = stored({ ".claude/skills/pdf/SKILL.md": text, ".agents/skills/pdf/SKILL.md": text });
  const earlier = createExperienceLog({ storage });
  const runs = [];
  for (const skill of ["pdf-tools", "pdf", "local:pdf", "deploy", "ops:deploy", "ops:pdf"])
    runs.push(await earlier.log({ skill, task: "fill in the form", outcome: "success" }));
  const { skills } = await discoverSkills({ storage, home: homeWithPlugins() });
  const router = await createRouter({ storage, skills });
  await router.correct(runs[0].id, { outcome: "failure" });

  expect((await router.log({ skill: "deploy", task: "ship", outcome: "success" })).skill).toBe("ops:deploy");
  const { usage, dead } = await router.health();
  expect(usage.map(({ skill, totalUses }) => `${skill} ${totalUses}`)).toEqual(["ops:deploy 3", "pdf 3", "ops:pdf 1"]);
  expect(dead).toEqual(["ops:page", "docs:write", "migrate"]);
  expect(await router.profile("pdf-tools")).toMatchObject({ skill: "pdf", stats: { success: 2, failure: 1 } });
  expect(await router.route("fill in the PDF form")).toMatchObject({ evidence: { succeeded: 2, failed: 1 } });
  expect(router.diagnostics).toEqual([]);
});

test("a rule may name a skill by its front matter", async () => {
  const storage = stored({ ".claude/skills/pdf/SKILL.md": file("name: pdf-tools\ndescription: Forms.") });
  const config = createConfig({ router: { rules: [{ when: { intent: ["bugfix"] }, skills: { "pdf-tools": 0.9 } }] } });
  const { ranking } = await (await createRouter({ storage, config })).route("fix the bug");
  expect(ranking).toMatchObject([{ skill: "pdf", rule: 0.9 }]);
});
