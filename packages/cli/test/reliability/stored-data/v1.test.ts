// The fixture holds every format as the first release wrote it. If this fails, mend the product, never the fixture.
import { expect, test } from "vitest";
import { scratchProject } from "../../../../../scripts/test-support/scratch.js";
import { HOOK, open } from "./open.js";

test("memories, trackers and the index", () => {
  const { project, json } = open("v1");
  const { memories, diagnostics } = json("list");
  expect([memories.length, diagnostics]).toEqual([8, []]);
  expect(memories).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ slug: "use-pnpm-here", id: "0d23e41", strength: 2, tags: ["tools", "node"] }),
      expect.objectContaining({ slug: "cache-the-exchange-rates", scope: "agents/reviewer", type: "idea" }),
      expect.objectContaining({ slug: "force", blocks: true }),
      expect.objectContaining({ slug: "always-ship-on-fridays", title: "Never ship on Fridays" }),
    ]),
  );
  expect(json("refs list").trackers[0]).toMatchObject({
    slug: "use-pnpm-here",
    references: 4,
    recent_references: [{ spec: "a", count: 2 }, { spec: "b" }, { conversation_id: "c", context: "Chose a tool" }],
  });
  // The sources that were counted raise no strength again, and the pair that was kept is no conflict.
  const sleep = json("sleep --dry-run");
  expect([sleep.actions.filter(({ action }) => action === "strengthen"), sleep.conflicts]).toEqual([[], []]);
  const { duplicates } = json("extract specs/20260312-discount-codes --proceed");
  expect(duplicates.map(({ title }) => title).join()).toMatch(/prisma migrate reset.*Stripe webhook/);
  expect(json("restore fax").type).toBe("redflag");
  expect(project.read(".crux/memory-index.yml")).toContain("memories/redflag/fax.memory.md");
});

test("trigger memories and their sources", () => {
  const { json, hook } = open("v1");
  expect(json("triggers test")).toMatchObject({ passed: 8, failed: 0 });
  expect(json("crystallize staleness").results).toMatchObject([{ status: "fresh", memories: ["force"] }]);
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git push --force" } };
  expect(JSON.parse(hook(call)).hookSpecificOutput.permissionDecision).toBe("deny");
});

test("the experience log, its correction, and the approved guard", () => {
  const { project, json } = open("v1");
  expect(json("profile deploy").stats).toMatchObject({ total_uses: 4, success: 1, failure: 3 });
  expect(json("harness deploy --show").scripts).toMatchObject([{ stage: "pre_check", approved: true }]);
  json("log --correct exp_20261225_070001905544325 --outcome success");
  expect(json("profile deploy").diagnostics).toEqual([]);
  expect(JSON.parse(project.read(".claude/memento/profiles/deploy.json")).stats).toMatchObject({ success: 2 });
});

test("skills in each stage, their published copies, and the last run", () => {
  const { project, json } = open("v1");
  expect(json("skills list --all")).toMatchObject({
    skills: [
      { name: "draft-release-notes-6158fb", stage: "promoted", invocation_count: 1, description: "Release notes." },
      { name: "export-sales-32a5ae", stage: "draft", pinned: true, needs_procedure: true },
      { name: "rotate-tls-certificates-4344dd", stage: "archived", complexity: 4 },
    ],
    diagnostics: [],
  });
  expect(json("skills invoke draft-release-notes --run-id one").invocation_count).toBe(1);
  const run = { completion_status: "success", tool_calls: 6, transcript_summary: "Drafted the release notes" };
  expect(json("skills extract again")).toMatchObject({ action: "manual_extract", session_id: "043a718774c572bd" });
  expect(project.memJson(["skills", "trigger"], { input: JSON.stringify(run) }).json.action).toBe("reinvoke");
  json("skills demote draft-release-notes");
  expect(project.exists(".claude/skills/draft-release-notes-6158fb")).toBe(false);
});

test("what the hooks remember", () => {
  const { json, hook } = open("v1");
  expect(json("report").triggers.busiest.items).toMatchObject([{ name: "force", fired: 1, blocked: 1 }]);
  expect(hook({ hook_event_name: "UserPromptSubmit", prompt: "please force-push this" })).toContain("Still applies");
  hook({ hook_event_name: "Stop", last_assistant_message: "[memory:Never ship on Fridays]" });
  expect(json("refs list").trackers[1]).toMatchObject({ slug: "always-ship-on-fridays", references: 1 });
  const { findings } = json("doctor");
  expect(findings.filter(({ check }) => check === "faults")).toMatchObject([{ code: "unknown_event" }]);
});

test("another project learns from the global digest and the list of projects", () => {
  const { project } = open("v1");
  const other = scratchProject({}, "other");
  const env = { HOME: project.home };
  const payload = { hook_event_name: "UserPromptSubmit", prompt: "make the Stripe webhook handlers idempotent" };
  const input = JSON.stringify({ session_id: "s", cwd: other.root, ...payload });
  expect(other.node(HOOK, { input, env }).stdout).toContain("delivered twice");
  expect(other.mem(["global", "sync"], { env }).status).toBe(0);
  expect(other.mem(["global", "search", "exchange", "rates"], { env }).stdout).toContain("Cache the exchange rates");
});

test("each host's settings are known for ours, and can be removed", () => {
  const { project, json } = open("v1");
  for (const host of ["claude", "codex", "gemini", "cursor"]) json(`uninstall --host ${host}`);
  const settings = [
    ".claude/settings.json",
    ".mcp.json",
    ".codex",
    ".gemini",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
  ];
  expect([...settings, ".claude/skills/mem-extract", ".agents/skills/mem-extract"].filter(project.exists)).toEqual([]);
});
