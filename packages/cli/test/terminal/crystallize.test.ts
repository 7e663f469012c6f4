import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchProject, writeFiles } from "../../../../scripts/test-support/scratch.js";
import { endedWith, inTerminal, KEY } from "./terminal.js";

const STORE = ".workflow/synapsys";
const ACCEPT = "Crystallize these memories?";
const BLOCK = "Block these commands instead?";
const OKTA = { okta: "Logins move to Okta" };

function start(notes) {
  const project = scratchProject({ [`${STORE}/.synapsys.json`]: "{}" });
  project.commit();
  const files = Object.entries(notes).map(([name, text]) => [
    `${name}.md`,
    `---\nname: ${name}\ndescription: ${text}\ntype: feedback\n---\n${text}\n`,
  ]);
  const folder = join(project.home, ".claude/projects", project.root.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
  writeFiles(folder, Object.fromEntries(files));
  const written = () => readdirSync(join(project.root, STORE)).filter((name) => name.endsWith(".md"));
  return { project, written, terminal: inTerminal(project, ["crystallize"]) };
}

test.each([
  ["y", true],
  [KEY.enter, false],
])("shows what a block would deny, and sets it only on a yes: %j", async (key, blocks) => {
  const { project, written, terminal } = start({ force: "Never force-push to shared branches" });
  expect(await terminal.asks(BLOCK)).toMatch(/denies +Bash: git push/);
  await terminal.press(BLOCK, key);
  expect(await terminal.asks(ACCEPT)).toMatch(/1 +force +PreToolUse/);
  expect(written()).toEqual([]);
  await terminal.choose(ACCEPT, "Proceed");
  expect(await terminal.ends()).toEqual(endedWith(0, "Crystallized 1 memor"));
  expect(project.read(`${STORE}/force.md`).includes("enforce: block")).toBe(blocks);
});

test("asks for example phrases where a note names no moment", async () => {
  const { project, terminal } = start({ careful: "Be careful" });
  await terminal.press("careful", KEY.enter);
  await terminal.type("Example phrase 1", "rotate the kafka keys");
  await terminal.type("Example phrase 2", "");
  await terminal.choose(ACCEPT, "Proceed");
  expect((await terminal.ends()).status).toBe(0);
  expect(project.read(`${STORE}/careful.md`)).toMatch(/^trigger_prompt: .*kafka/m);
});

test("an edit that breaks a pattern cannot be written until it is mended", async () => {
  const { project, terminal } = start(OKTA);
  const edit = async (pattern) => {
    await terminal.choose("Which memory?", "okta");
    await terminal.choose("Which field?", "trigger_prompt");
    await terminal.type("trigger_prompt\n", pattern);
    await terminal.choose(ACCEPT, "Proceed");
  };
  await terminal.choose(ACCEPT, "Edit one");
  await edit("(okta");
  expect(await terminal.asks("The lint has findings.")).not.toContain("Proceed despite");
  await terminal.choose("The lint has findings.", "Fix and retry");
  await edit(String.raw`\b(okta|saml|logins)\b`);
  expect((await terminal.ends()).status).toBe(0);
  expect(project.read(`${STORE}/okta.md`)).toContain("okta|saml|logins");
});

test("leaves a memory out", async () => {
  const { written, terminal } = start({ ...OKTA, kafka: "Orders go through Kafka" });
  await terminal.choose(ACCEPT, "Edit one");
  await terminal.choose("Which memory?", "okta");
  await terminal.choose("Which field?", "Leave this memory out");
  await terminal.choose(ACCEPT, "Proceed");
  expect((await terminal.ends()).status).toBe(0);
  expect(written()).toEqual(["kafka.md"]);
});

test.each([
  ["Cancel", (terminal) => terminal.choose(ACCEPT, "Cancel")],
  ["Ctrl+C", (terminal) => terminal.press(ACCEPT, KEY.ctrlC)],
])("%s writes nothing", async (_, answer) => {
  const { project, terminal } = start(OKTA);
  await answer(terminal);
  expect(await terminal.ends()).toEqual(endedWith(1, "Nothing was changed."));
  expect(project.git("status", "--porcelain")).toBe("");
});
