import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { startMockModel } from "../../../../scripts/test-support/mock-model.js";
import { MEM_BIN } from "../../../../scripts/test-support/scratch.js";
import { commandsWith, DONE_OR_ASKING, filesBelow, HOOK_BIN, ITEM, projectHolding, sessionWith } from "./tour.js";

// Made up, and joined at run time so that no scanner takes this file for a leak.
const SECRETS = `ghp_${"Zq7Lm2Xv9Kp4".repeat(3)} DEPLOY_TOKEN=${"Rt8Wn3Bc6Hd5"}`;
// A slug, a keyword or a cut text would hold a secret only in part, or in lower case.
const TRACE = /Zq7Lm2|Rt8Wn3/i;

function leaks(project, before) {
  return [...filesBelow(dirname(project.root))]
    .filter(([path, bytes]) => before.get(path) !== bytes && TRACE.test(path + bytes))
    .map(([path, bytes]) => `${path}: ${/.{0,60}(?:Zq7Lm2|Rt8Wn3)/is.exec(bytes)?.[0]}`);
}

test("no command copies a secret from its arguments or from the user's files into a file", () => {
  const project = projectHolding(SECRETS);
  const before = filesBelow(dirname(project.root));
  for (const { args, input } of commandsWith(SECRETS)) {
    const { status, stdout, stderr } = project.mem(args, { input });
    expect.soft(status, `${args.join(" ")}\n${stdout}${stderr}`).toBeOneOf(DONE_OR_ASKING);
  }
  expect(leaks(project, before)).toEqual([]);
  expect(project.read(".crux/memory-index.yml")).toContain("Sign builds with [REDACTED]");
});

test("no hook copies one into the log, the state, the cache or the model's context", () => {
  const project = projectHolding(SECRETS);
  const before = filesBelow(dirname(project.root));
  const push = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git push --force" } };
  let told = "";
  for (const input of [...sessionWith(SECRETS, project.root), JSON.stringify({ ...push, cwd: project.root })]) {
    told += project.node([HOOK_BIN, "--host", "claude"], { input }).stdout;
    expect(leaks(project, before), input).toEqual([]);
  }
  expect(told).toContain("Ask first.");
  expect(told).not.toMatch(TRACE);
  const [, ownLog] = [...filesBelow(project.home)].find(([path]) => path.endsWith(".v1.jsonl"));
  expect(ownLog).toContain("[REDACTED]");
});

test("extraction sends a model none, from the work item or from a stored memory", async () => {
  const { root, env } = projectHolding(SECRETS);
  const evidence = [{ quote: "the tax service allows only 100 requests a minute" }];
  const candidates = [{ type: "core", title: "Cache tax rates", description: "For one hour.", tags: [], evidence }];
  const { url, requests } = await startMockModel(() => JSON.stringify({ candidates, titles: [], judgements: [] }));
  const args = [MEM_BIN, "extract", ITEM, "--model", "mock", "--model-url", url];
  await promisify(execFile)(process.execPath, args, { cwd: root, env }).catch((error) => error);
  expect(JSON.stringify(requests)).toContain("[REDACTED]");
  expect(JSON.stringify(requests)).not.toMatch(TRACE);
});

test("no MCP tool hands one to the agent", async () => {
  const { root, env } = projectHolding(SECRETS);
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [MEM_BIN, "mcp"], cwd: root, env }));
  onTestFinished(() => client.close());
  const calls = { recall: { query: "tax rates" }, extract: { paths: [ITEM] }, crystallize_propose: {} };
  for (const [name, input] of Object.entries(calls)) {
    const result = JSON.stringify(await client.callTool({ name, arguments: input }));
    expect(result, name).toContain("[REDACTED]");
    expect(result, name).not.toMatch(TRACE);
  }
});
