import { describe, expect, test } from "vitest";
import { COUNTED_SINCE_2001, ENABLED_CONFIG, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { endedWith, inTerminal, KEY } from "./terminal.js";

const RULES = { "AGENTS.md": "- Never run `terraform destroy`.\n" };
const MEMORY = "memories/core/never-run-terraform-destroy.memory.md";
const HOOKS = ".claude/settings.local.json";

describe("mem init", () => {
  const OFFER = "Take this in now?";
  function start() {
    const project = scratchProject({ ...RULES, "CLAUDE.md": "@AGENTS.md\n", ".claude/commands/a.md": "Hello\n" });
    return { project, terminal: inTerminal(project, ["init"]) };
  }
  const left = (project) => [".crux/crux-memories.json", MEMORY, HOOKS].map((path) => project.exists(path));

  test("lists what it found, and does it all", async () => {
    const { project, terminal } = start();
    expect(await terminal.asks(OFFER)).toMatch(/mem import +the rules in .*AGENTS.md.*mem install --host claude/s);
    await terminal.choose(OFFER, "Do it all");
    expect(await terminal.ends()).toEqual(endedWith(0, "$ mem install --host claude"));
    expect(left(project)).toEqual([true, true, true]);
    expect(project.read(MEMORY)).not.toContain("enforce");
  });

  test("runs only the chosen steps", async () => {
    const { project, terminal } = start();
    await terminal.choose(OFFER, "Choose which");
    await terminal.press("mem import?", "n");
    await terminal.press("mem install --host claude?", "y");
    expect((await terminal.ends()).status).toBe(0);
    expect(left(project)).toEqual([true, false, true]);
  });

  test("Ctrl+C at the offer leaves only the config", async () => {
    const { project, terminal } = start();
    await terminal.press(OFFER, KEY.ctrlC);
    expect((await terminal.ends()).status).toBe(0);
    expect(left(project)).toEqual([true, false, false]);
  });

  test("Ctrl+C after a step keeps that step, and does not say that nothing changed", async () => {
    const { project, terminal } = start();
    await terminal.choose(OFFER, "Choose which");
    await terminal.press("mem import?", "y");
    await terminal.press("mem install --host claude?", KEY.ctrlC);
    expect(await terminal.ends()).toEqual({ status: 0, screen: expect.not.stringContaining("Nothing was changed") });
    expect(left(project)).toEqual([true, true, false]);
  });
});

describe("mem import", () => {
  function start(...flags) {
    const project = scratchProject({ ...ENABLED_CONFIG, ...RULES });
    project.commit();
    return { project, terminal: inTerminal(project, ["import", ...flags]) };
  }

  test("shows the plan before it saves, and asks nothing the second time", async () => {
    const { project, terminal } = start();
    expect(await terminal.asks("Save these?")).toContain("AGENTS.md:1 · fires on calls of `terraform destroy`");
    expect(project.exists(MEMORY)).toBe(false);
    await terminal.press("Save these?", KEY.enter);
    expect((await terminal.ends()).status).toBe(0);
    expect(project.read(MEMORY)).toContain("terraform destroy");
    expect(await inTerminal(project, ["import"]).ends()).toEqual(endedWith(0, "nothing has changed"));
  });

  test.each([
    ["No", "n", 0],
    ["Ctrl+C", KEY.ctrlC, 1],
    ["Escape", KEY.escape, 1],
  ])("%s changes nothing", async (_, key, status) => {
    const { project, terminal } = start();
    await terminal.press("Save these?", key);
    expect(await terminal.ends()).toEqual(endedWith(status, "Nothing was changed."));
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("--json never asks", async () => {
    const { status, screen } = await start("--json").terminal.ends();
    expect([status, JSON.parse(screen).status]).toEqual([3, "needs_user_input"]);
  });
});

describe("mem doctor", () => {
  const OFFER = "Run `mem doctor --fix` now?";
  function start() {
    const project = scratchProject({ ...ENABLED_CONFIG, ...COUNTED_SINCE_2001 });
    project.commit();
    return { project, terminal: inTerminal(project, ["doctor"]) };
  }

  test("mends what it offered to, and does not offer it again", async () => {
    const { project, terminal } = start();
    expect(await terminal.asks(OFFER)).toMatch(/^warning +merging/m);
    await terminal.press(OFFER, "y");
    expect((await terminal.ends()).status).toBe(0);
    expect(project.read(".gitattributes")).toContain("merge=");
    expect((await inTerminal(project, ["doctor"]).ends()).screen).not.toContain("--fix");
  });

  test.each([
    ["Enter", KEY.enter],
    ["Ctrl+C", KEY.ctrlC],
  ])("%s changes nothing", async (_, key) => {
    const { project, terminal } = start();
    await terminal.press(OFFER, key);
    expect((await terminal.ends()).status).toBe(0);
    expect(project.git("status", "--porcelain")).toBe("");
  });
});
