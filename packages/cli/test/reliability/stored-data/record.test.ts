// RECORD_FIXTURE=v3 npx vitest run stored-data/record adds a fixture for a new format. An old one is never recorded again.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILT_IN_HOSTS } from "@mem/hooks";
import { expect, test } from "vitest";
import { MEM_BIN, REPOSITORY, scratchProject, writeFiles } from "../../../../../scripts/test-support/scratch.js";
import { putMemOnPath } from "../../setup-support.js";
import { readTree } from "../crashes/trees.js";
import { FIXTURES, saveFixture, withTenant } from "./portable.js";

const NAME = process.env.RECORD_FIXTURE ?? "";

test.runIf(NAME)("records a project that has used every writing command", { timeout: 900_000 }, () => {
  expect(existsSync(join(FIXTURES, NAME))).toBe(false);
  const project = scratchProject({
    ...readTree(join(REPOSITORY, "examples/shop")),
    "memories/redflag/fax.memory.md": "---\ntitle: Fax the report\ntype: redflag\ncreated: 2001-01-01\n---\nBy noon.\n",
    ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploy the shop\n---\nRun it.\n",
  });
  const mem = (line: string, input?: object) => {
    const args = line.split(" ").map((word) => word.replaceAll("~", " "));
    const { status, json } = project.memJson(args, { input: JSON.stringify(input) });
    expect(status, `${line}: ${JSON.stringify(json)}`).toBe(0);
    return json;
  };
  const hook = (payload: object) =>
    project.node([join(dirname(MEM_BIN), "mem-hook.cjs"), "--host", "claude"], {
      input: JSON.stringify({ session_id: "first", cwd: project.root, ...payload }),
    });
  const complete = (summary: string) =>
    mem("skills trigger", {
      completion_status: "success",
      tool_calls: 6,
      session_id: "s",
      transcript_summary: summary,
    });

  project.commit();
  mem("init");
  mem("extract specs/20260312-discount-codes --proceed --yolo --limit 2");
  mem("remember --type core --title Use~pnpm~here --tags tools,node --body It~is~faster.");
  mem("remember --type learning --title Never~use~pnpm~here --resolve keep-both --note Offline --existing-note Online");
  mem("remember --type idea --title Cache~the~exchange~rates --agent reviewer");
  mem("remember --type goal --title Always~ship~on~Fridays");
  mem("remember --type goal --title Never~ship~on~Fridays --resolve replace");
  for (const source of ["--work a", "--work a", "--work b", "--conversation c --context Chose~a~tool"]) {
    mem(`refs record use-pnpm-here ${source}`);
  }
  mem("sleep --yolo");
  for (const host of ["claude", "cursor"]) mem(`refs rule use-pnpm-here --host ${host} --force --path src/**`);
  mem("refs setup-merge");

  const rule = "Never force-push to shared branches";
  writeFiles(join(project.home, ".claude/projects", project.root.replace(/[^a-zA-Z0-9]/g, "-"), "memory"), {
    "force.md": `---\nname: force\ndescription: ${rule}\ntype: feedback\n---\n${rule}\n`,
  });
  mem("triggers init");
  mem("crystallize --yolo --block force");

  for (let i = 0; i < 3; i++) mem("log deploy ship the shop --outcome failure --cause missing_file=deploy.yml");
  mem(`log --correct ${mem("log deploy ship the shop --outcome failure").id} --outcome success`);
  for (const line of ["harness deploy", "harness deploy --approve", "reflect deploy --apply"]) mem(line);

  for (const summary of ["Draft the release notes", "Rotate the TLS certificates", "Export sales"]) complete(summary);
  mem("skills describe draft-release-notes --description Release~notes. --step Read~the~log.");
  mem("skills invoke draft-release-notes --run-id one");
  mem("skills promote draft-release-notes");
  mem("skills archive rotate-tls-certificates");
  mem("skills pin export-sales");

  const ownRule = { file: "AGENTS.md", from: 5, to: 5, when: { edits: ["src/**"], containing: ["parseFloat"] } };
  writeFiles(project.home, { "rules.json": JSON.stringify([ownRule]) });
  mem(`import --yolo --rules ${join(project.home, "rules.json")}`);
  mem("forget never-run-git-push-force");
  mem("remember --type redflag --title Releases~come~from~CI --when runs:~npm~publish --block");
  mem("remember --type core --title Tasks~are~listed~in~`package.json` --when always");

  const said = (text: string) => ({ role: "user", text });
  const ran = (command: string, output: string, error = false) => ({
    role: "tool",
    name: "Bash",
    input: { command },
    output,
    error,
  });
  const steps = [
    said("Run the tests"),
    ran("pytest tests", "bash: pytest: command not found", true),
    ran("uv run pytest tests", "12 passed"),
    said("Never edit the changelog by hand."),
    said("Never use tabs in the templates."),
  ];
  writeFiles(project.home, { "chats/one.jsonl": steps.map((step) => `${JSON.stringify(step)}\n`).join("") });
  const { lessons } = mem(`learn ${join(project.home, "chats")}`);
  mem(`review --drop ${lessons.find(({ title }) => title.includes("tabs")).slug}`);

  putMemOnPath(project);
  for (const host of Object.keys(BUILT_IN_HOSTS)) mem(`install --host ${host} --mcp`);
  mem("install --host claude --mcp --global-lessons");
  hook({ hook_event_name: "UserPromptSubmit", prompt: "please force-push this" });
  hook({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git push --force" } });
  hook({ hook_event_name: "Stop", last_assistant_message: "[memory:Never ship on Fridays]" });
  hook({ hook_event_name: "NoSuchEvent" });
  const useSkill = { tool_name: "Skill", tool_input: { skill: "debug" }, tool_use_id: "1" };
  for (const event of [
    { hook_event_name: "UserPromptSubmit", prompt: "find out why the basket total is wrong" },
    { hook_event_name: "PreToolUse", ...useSkill },
    { hook_event_name: "PostToolUse", ...useSkill, tool_response: {} },
    { hook_event_name: "Stop", last_assistant_message: "Found it." },
    { hook_event_name: "UserPromptSubmit", prompt: "No, that is wrong. It still rounds up." },
  ]) {
    hook({ ...event, session_id: "skill" });
  }
  // This conversation is left between a failure and its fix.
  const failed = { tool_name: "Bash", tool_input: { command: "rspec" }, error: "bash: rspec: command not found" };
  hook({ hook_event_name: "PostToolUseFailure", session_id: "open", ...failed });
  withTenant(project, `await tenant.remember("Deploy to staging first")`);
  mem("global sync");
  saveFixture(project, NAME);
});
