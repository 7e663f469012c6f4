import { createMem } from "@mem/sdk";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, MEM_BIN, scratchProject } from "../../../scripts/test-support/scratch.js";
import { FINISHED, ITEM } from "../../extract/test/work-items.js";
import { triggerFile } from "../../sdk/test/support.js";
import { connect } from "./mcp-support.js";
import { lastingTexts, readTree } from "./reliability/crashes/trees.js";

const CLEAN = "Never run `make clean` in the release folder";
const FAX = triggerFile("no-fax", "Never fax", "events: PreToolUse\ntrigger_pretool: Bash:^fax\nenforce: block");

function hook({ node, root }, payload) {
  const input = JSON.stringify({ session_id: "one", cwd: root, ...payload });
  const { stdout } = node([MEM_BIN.replace("mem.js", "mem-hook.cjs"), "--host", "claude"], { input });
  return JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
}
const run = (project, command, more = {}) =>
  hook(project, { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command }, ...more });

test("the library, the command and the MCP server leave the same files", async () => {
  const files = { ...ENABLED_CONFIG, ...FINISHED, ...FAX };
  const [library, command, server] = [scratchProject(files), scratchProject(files), await connect(files)];
  const when = { edits: ["*.lock"], unless: ["version"] };

  const mem = createMem({ dir: library.root, env: library.env });
  await mem.remember({ type: "redflag", title: CLEAN });
  await mem.remember(
    { type: "core", title: "Leave lockfiles alone", description: "Tools write them.", tags: ["deps"] },
    { when },
  );
  await mem.update("leave-lockfiles-alone", { block: true });
  await mem.remember({ type: "core", title: "Indent with tabs" }, { triggers: false });
  await mem.remember({ type: "core", title: "Never indent with tabs" }, { resolve: "replace" });
  const extraction = await mem.extract(ITEM);
  const decisions = [{ candidate: extraction.candidates[0].id, action: "accept", when: { asks: ["tax rate"] } }];
  await mem.review(extraction, { decisions });
  await mem.refs.record("leave-lockfiles-alone", { conversation: "c" });
  await mem.forget("no-fax");

  for (const args of [
    ["remember", "--type", "redflag", "--title", CLEAN],
    [
      "remember",
      "--type",
      "core",
      "--title",
      "Leave lockfiles alone",
      "--description",
      "Tools write them.",
      "--tags",
      "deps",
      "--when",
      JSON.stringify(when),
    ],
    ["update", "leave-lockfiles-alone", "--block"],
    ["remember", "--type", "core", "--title", "Indent with tabs", "--no-triggers"],
    ["remember", "--type", "core", "--title", "Never indent with tabs", "--resolve", "replace"],
    ["extract", ITEM, "--decisions", "-"],
    ["refs", "record", "leave-lockfiles-alone", "--conversation", "c"],
    ["forget", "no-fax"],
  ]) {
    expect(command.mem(args, { input: JSON.stringify(decisions) })).toMatchObject({ status: 0, stderr: "" });
  }

  await server.call("remember", { type: "redflag", title: CLEAN });
  await server.call("remember", {
    type: "core",
    title: "Leave lockfiles alone",
    description: "Tools write them.",
    tags: ["deps"],
    when,
  });
  await server.call("remember", { slug: "leave-lockfiles-alone", block: true });
  await server.call("remember", { type: "core", title: "Indent with tabs", triggers: false });
  await server.call("remember", { type: "core", title: "Never indent with tabs", resolve: "replace" });
  await server.call("extract", { paths: [ITEM], decisions });
  await server.call("record", { slug: "leave-lockfiles-alone", conversation: "c" });
  await server.call("forget", { slug: "no-fax" });

  const [expected, ...others] = [library, command, server].map(({ root }) => lastingTexts(readTree(root)));
  expect(Object.keys(expected).filter((path) => path.startsWith("memories/"))).toHaveLength(4);
  expect(others).toEqual([expected, expected]);
  expect(run(server, "make clean").additionalContext).toContain(CLEAN);
});

test("an agent manages the memory with one call for each thing that the user says", async () => {
  const project = await connect(ENABLED_CONFIG);
  const { call } = project;
  const decision = (command) => run(project, command).permissionDecision;

  expect(await call("remember", { title: "We use pnpm" })).toMatchObject({
    status: "created",
    arrives: expect.stringContaining("`npm`"),
  });
  expect(await call("remember", { slug: "We use pnpm", block: true })).toEqual({
    status: "updated",
    slug: "we-use-pnpm",
    arrives: expect.stringContaining("blocks"),
  });
  expect([decision("pnpm install"), decision("bun install")]).toEqual([undefined, "deny"]);
  expect(await call("explain", {})).toMatchObject({
    memories: [{ title: "We use pnpm", effect: "blocks", why: expect.stringContaining("runs bun") }],
  });
  expect(await call("list", {})).toEqual({ memories: [{ slug: "we-use-pnpm", title: "We use pnpm", blocks: true }] });
  expect(await call("remember", { title: "We moved to bun", resolve: "replace" })).toMatchObject({
    status: "replaced",
    dropped_blocks: [{ title: "We use pnpm" }],
  });
  expect(decision("bun install")).toBeUndefined();
  expect(await call("explain", { command: "pnpm install" })).toMatchObject({
    memories: [{ title: "We moved to bun", effect: "fires" }],
  });
  expect(await call("forget", { slug: "We moved to bun" })).toEqual({
    status: "forgotten",
    slug: "we-use-pnpm",
    title: "We moved to bun",
  });
  expect(await call("list", {})).toEqual({ memories: [] });
  expect(await call("remember", { title: "A", when: { runs: ["npm.*"] } })).toMatchObject({
    code: "invalid_memory",
    error: expect.stringContaining("regex"),
  });
});

test("a citation by slug in the hook and a call of record are one reference", async () => {
  const project = await connect(ENABLED_CONFIG);
  const { slug } = await project.call("remember", { title: CLEAN });
  await project.call("record", { slug });
  hook(project, { hook_event_name: "Stop", last_assistant_message: `Done. [memory:${slug}]` });
  expect(project.memJson(["refs", "list"]).json.trackers).toMatchObject([{ slug, references: 1 }]);
});

test("the hook briefs, searches, and keeps an agent's memory to that agent", () => {
  const project = scratchProject(ENABLED_CONFIG);
  const remember = (title, ...flags) => project.mem(["remember", "--type", "core", "--title", title, ...flags]).stdout;
  expect(remember("Answer in British English", "--when", "always")).toContain("in the briefing");
  expect(remember("Stripe webhook handlers must be idempotent")).toContain("only search will find it");
  expect(
    remember("Only read", "--agent", "reviewer", "--when", "runs: git push", "--when", "edits: *.ts", "--block"),
  ).toMatch(/calls of `git push`; edits of `\*\.ts`.*reviewer only/);

  expect(hook(project, { hook_event_name: "SessionStart" }).additionalContext).toContain("- Answer in British English");
  for (const session_id of ["cold", "warm", "indexed"]) {
    expect(
      hook(project, { hook_event_name: "UserPromptSubmit", prompt: "add a Stripe webhook handler", session_id })
        .additionalContext,
    ).toContain("idempotent");
  }
  const agents = [{}, { agent_id: "a", agent_type: "coder" }, { agent_id: "b", agent_type: "reviewer" }];
  expect(agents.map((agent) => run(project, "git push", agent).permissionDecision)).toEqual([
    undefined,
    undefined,
    "deny",
  ]);
});

test("the commands list a trigger file, and say when forgetting it drops a block", () => {
  const project = scratchProject({ ...ENABLED_CONFIG, ...FAX });
  expect(project.mem(["list"]).stdout).toContain("no-fax (blocks)");
  expect(project.mem(["forget", "Never fax"]).stdout).toContain('Dropped a block: "Never fax"');
  expect(run(project, "fax a")).toEqual({});
});

test.each([
  [["--when", "npm install"], /Write it as 'runs: npm install'/],
  [["--when", "{runs: [a], nope: [b]}"], /no key "nope"/],
  [["--when", "runs: a", "--no-triggers"], /either when or triggers/],
  [["--block"], /needs the command or path/],
])("remember %j is wrong usage", (flags, message) => {
  const result = scratchProject(ENABLED_CONFIG).mem(["remember", "--type", "core", "--title", "Be careful", ...flags]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
