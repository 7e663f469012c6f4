import { describe, expect, test } from "vitest";
import { COUNTED_SINCE_2001, ENABLED_CONFIG, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { endedWith, inTerminal, KEY } from "./terminal.js";

describe("mem review", () => {
  function start(...corrections) {
    const chats = corrections.map((text, i) => [`chats/${i}.jsonl`, `${JSON.stringify({ role: "user", text })}\n`]);
    const project = scratchProject({ ...ENABLED_CONFIG, ...Object.fromEntries(chats) });
    project.mem(["learn", "chats"]);
    const titles = () => {
      const { inbox, lessons } = project.memJson(["review"]).json;
      return { inbox: inbox.map(({ title }) => title), lessons: lessons.map(({ title }) => title) };
    };
    return { project, titles, proposed: titles().inbox, terminal: inTerminal(project, ["review"]) };
  }
  const CORRECTIONS = [
    "Always sign your commits",
    "Never edit the client",
    "Never log card numbers",
    "Always use tabs",
  ];

  test("keeps an edited lesson, shares one, drops one and leaves one", async () => {
    const { project, titles, proposed, terminal } = start(...CORRECTIONS);
    expect(await terminal.asks("Proposal 1 of 4")).toContain(proposed[0]);
    await terminal.choose("Proposal 1 of 4", "Edit");
    await terminal.type("The lesson, in one line", "");
    await terminal.type("Write the lesson.", "Ask before a release");
    await terminal.choose("Proposal 1 of 4", "Keep it for me");
    await terminal.choose("Proposal 2 of 4", "Share it with the team");
    await terminal.choose("Proposal 3 of 4", "Drop it for good");
    await terminal.choose("Proposal 4 of 4", "Decide later");
    const { status, screen } = await terminal.ends();
    expect({ status, screen }).toEqual(endedWith(0, "Reviewed 3 of 4."));
    expect(titles()).toEqual({ inbox: [proposed[3]], lessons: ["Ask before a release"] });
    expect(project.memJson(["review"]).json.lessons[0].description).not.toContain(proposed[0]);
    expect(project.read(/as (memories\/\S+\.md)/.exec(screen)[1])).toContain(proposed[1]);
  });

  test("Ctrl+C half-way keeps the answers so far", async () => {
    const { titles, proposed, terminal } = start(...CORRECTIONS.slice(0, 2));
    await terminal.choose("Proposal 1 of 2", "Keep it for me");
    await terminal.press("Proposal 2 of 2", KEY.ctrlC);
    expect(await terminal.ends()).toEqual(endedWith(0, "Reviewed 1 of 2."));
    expect(titles()).toEqual({ inbox: [proposed[1]], lessons: [proposed[0]] });
  });
});

describe("mem sleep", () => {
  const idle = (title) => `---\ntitle: ${title}\ncreated: 2001-01-01\n---\n`;
  function start() {
    const project = scratchProject({
      ...ENABLED_CONFIG,
      ...COUNTED_SINCE_2001,
      "memories/redflag/fax.memory.md": idle("Fax the report"),
      "memories/redflag/pager.memory.md": idle("Charge the pager"),
    });
    project.commit();
    const archived = () => ["fax", "pager"].filter((slug) => project.exists(`memories/archived/${slug}.memory.md`));
    return { project, archived, terminal: inTerminal(project, ["sleep"]) };
  }
  const OFFER = "Apply them all";

  test("shows the plan, and applies it", async () => {
    const { archived, terminal } = start();
    expect(await terminal.asks(OFFER)).toMatch(/fax\s+redflag → archived/);
    expect(archived()).toEqual([]);
    await terminal.choose(OFFER, "Apply them all");
    expect(await terminal.ends()).toEqual(endedWith(0, "Applied 2 changes."));
    expect(archived()).toEqual(["fax", "pager"]);
  });

  test("leaves an unticked memory where it is", async () => {
    const { project, archived, terminal } = start();
    await terminal.choose(OFFER, "Choose which");
    await terminal.press("◼ fax", KEY.space);
    await terminal.press("◻ fax", KEY.enter);
    expect(await terminal.ends()).toEqual(endedWith(0, "Applied 1 change."));
    expect(archived()).toEqual(["pager"]);
    expect(project.read("memories/redflag/fax.memory.md")).toBe(idle("Fax the report"));
  });

  test.each([
    ["Change nothing", (terminal) => terminal.choose(OFFER, "Change nothing")],
    ["Ctrl+C", (terminal) => terminal.press(OFFER, KEY.ctrlC)],
    ["Ctrl+C in the list", (terminal) => terminal.choose(OFFER, "Choose").then(() => terminal.press("◼", KEY.ctrlC))],
  ])("%s writes nothing", async (_, answer) => {
    const { project, terminal } = start();
    await answer(terminal);
    expect(await terminal.ends()).toEqual(endedWith(0, "Nothing was changed."));
    expect(project.git("status", "--porcelain")).toBe("");
  });
});
