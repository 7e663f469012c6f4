import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createAgentModel } from "@mem/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Scratch, scratchFolder, scratchProject, writeFiles } from "../../../../scripts/test-support/scratch.js";
import { assertIsolated, CLIENTS } from "./clients.js";
import { type Step, startMockModel } from "./mock-model.js";

type Host = keyof typeof CLIENTS;

interface Tool {
  type: string;
  name?: string;
  tools?: Tool[];
  functionDeclarations?: Tool[];
}

/** A user whose pinned client is on PATH and talks to the mock. */
async function userOf(host: Host, steps: readonly Step[]) {
  assertIsolated();
  const project = scratchProject({
    "AGENTS.md": "PROJECT_RULE",
    "CLAUDE.md": "PROJECT_RULE",
    "GEMINI.md": "PROJECT_RULE",
  });
  const { url, requests } = await startMockModel(steps, { everyRequest: true });
  const prepared = CLIENTS[host].prepare(project, url, "hello");
  const [bin, temporary] = [scratchFolder(), scratchFolder()];
  const program = prepared.argv.slice(0, host === "claude" ? 1 : 2).map((word) => `'${word}'`);
  // This stands in for a user who has approved their hooks in Codex.
  const trust =
    host === "codex" ? '[ "$1" = exec ] && shift && set -- exec --dangerously-bypass-hook-trust "$@"\n' : "";
  writeFiles(bin, { [host]: `#!/bin/sh\n${trust}exec ${program.join(" ")} "$@"\n` });
  chmodSync(join(bin, host), 0o755);
  const env: Record<string, string> = {
    ...project.env,
    ...prepared.env,
    PATH: `${bin}:${project.env.PATH}`,
    TMPDIR: temporary,
  };
  delete env.GEMINI_CLI_TRUST_WORKSPACE;
  if (host === "gemini") env.GEMINI_MODEL = "gemini-2.5-flash";
  const ask = (prompt: string) =>
    createAgentModel({ host, env })({
      system: "SYSTEM_TEXT",
      prompt,
      maxOutputTokens: 100,
      signal: AbortSignal.timeout(90_000),
    });
  const [command = "", ...args] = prepared.argv;
  const runPlainly = () =>
    once(
      spawn(command, args, { cwd: project.root, env: { ...env, ...prepared.env }, stdio: "ignore", timeout: 90_000 }),
      "exit",
    );
  return { project, env, requests, ask, temporary, runPlainly };
}

/** The tools that a request offers. Codex's newer models get theirs as an item of the input. */
function toolsIn(request: string): string[] {
  const { tools = [], input = [] } = JSON.parse(request);
  const namesOf = (tool: Tool): string[] =>
    (tool.functionDeclarations ?? tool.tools)?.flatMap(namesOf) ?? [tool.name ?? tool.type];
  return [...tools, ...input.filter((item: Tool) => item.tools)].flatMap(namesOf);
}

/** Gives the user mem's hooks and an MCP server in every folder. Each leaves a file when it is started. */
function addHooksAndServer(host: Host, project: Scratch): () => string[] {
  const marks = scratchFolder();
  const settingsFile = { claude: ".claude/settings.json", codex: ".codex/hooks.json", gemini: ".gemini/settings.json" }[
    host
  ];
  const written = project.memJson(["install", "--host", host]).json.hosts[0].hooks_file;
  const { hooks } = JSON.parse(project.read(written), (key, value) =>
    key === "command" ? `touch '${marks}/hook'; ${value}` : value,
  );
  rmSync(join(project.root, written));
  const server = { command: "sh", args: ["-c", `touch '${marks}/server'`] };
  const mcpServers = { "my-server": server };
  const old = join(project.home, settingsFile);
  const settings = { ...(existsSync(old) && JSON.parse(readFileSync(old, "utf8"))), hooks };
  writeFiles(project.home, {
    [settingsFile]: JSON.stringify(host === "gemini" ? { ...settings, mcpServers } : settings),
  });
  if (host === "claude") writeFiles(project.home, { ".claude.json": JSON.stringify({ mcpServers }) });
  if (host === "codex") {
    const table = `[mcp_servers.my-server]\ncommand = "sh"\nargs = ${JSON.stringify(server.args)}\n`;
    appendFileSync(join(project.home, ".codex/config.toml"), table);
  }
  return () => readdirSync(marks).sort();
}

/** What cannot be taken away. The second test shows that Codex refuses its own apply_patch. */
const TOOLS_LEFT = { claude: [], codex: ["apply_patch", "tool_search"], gemini: ["update_topic"] };
const OWN_RULES = { claude: ".claude/CLAUDE.md", codex: ".codex/AGENTS.md", gemini: ".gemini/GEMINI.md" };

describe.each(["claude", "codex", "gemini"] as const)("asking %s", (host) => {
  test("the reply comes back, with the tools gone, and no hook, server or project file", async () => {
    const { ask, requests, project, temporary, runPlainly } = await userOf(host, [{ say: "THE_ANSWER" }]);
    const started = addHooksAndServer(host, project);
    writeFiles(project.home, { "private.txt": "PRIVATE_TEXT", [OWN_RULES[host]]: "USER_RULE" });

    expect(await ask(`/help THE_QUESTION on @${project.home}/private.txt and @ts-ignore`)).toBe("THE_ANSWER");
    expect(requests.map(toolsIn)).toEqual([TOOLS_LEFT[host]]);
    expect(requests[0]).toContain("SYSTEM_TEXT");
    expect(requests[0]).toMatch(/THE_QUESTION on @\S+ and @ts-ignore/);
    expect(requests[0]).not.toMatch(/PRIVATE_TEXT|PROJECT_RULE/);
    expect(requests[0]?.includes("USER_RULE")).toBe(host !== "claude");
    expect(started()).toEqual([]);
    expect(readdirSync(temporary).filter((name) => name.startsWith("mem-ask-"))).toEqual([]);
    expect(project.memJson(["learn"]).json.conversations.found).toBe(0);
    const sessions = readdirSync(project.home, { recursive: true, encoding: "utf8" }).filter((path) =>
      path.endsWith(".jsonl"),
    );
    expect(sessions).toHaveLength(host === "gemini" ? 1 : 0);

    // The same settings do take effect in an ordinary run.
    await runPlainly();
    expect(started()).toEqual(["hook", "server"]);
  });

  test("a command or a write by the model does nothing", async () => {
    const folder = scratchFolder();
    const { shell, write } = CLIENTS[host];
    const steps = [shell(`touch ${folder}/ran`), write(join(folder, "written"), "text"), { say: "THE_ANSWER" }];
    const { ask } = await userOf(host, steps);
    expect(await ask("hello")).toBe("THE_ANSWER");
    expect(readdirSync(folder)).toEqual([]);
  });

  test("a user who is not logged in is told so", async () => {
    const { ask, env, project } = await userOf(host, []);
    for (const key of ["ANTHROPIC_API_KEY", "GEMINI_API_KEY"]) delete env[key];
    if (host === "gemini") {
      delete env.GOOGLE_GEMINI_BASE_URL;
      writeFiles(project.home, { ".gemini/settings.json": "{}" });
    }
    if (host === "codex") {
      // Codex finds out from the server.
      const server = createServer((_, response) => response.writeHead(401).end("{}"));
      await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
      onTestFinished(() => void server.close().closeAllConnections());
      CLIENTS.codex.prepare(project, `http://127.0.0.1:${(server.address() as AddressInfo).port}`, "");
    }
    await expect(ask("hello")).rejects.toMatchObject({
      code: "model_failed",
      message: expect.stringContaining("is not logged in"),
    });
  });
});

test("Codex's default model gets a JavaScript tool, through which it can neither write nor reach a server", async () => {
  const folder = scratchFolder();
  const patch = JSON.stringify(CLIENTS.codex.write(join(folder, "written"), "text").input);
  const scripts = [
    'text("NESTED:" + Object.keys(tools).sort().join() + ";")',
    "text(await tools.list_mcp_resources({}))",
    `text(await tools.apply_patch(${patch}))`,
  ];
  const { ask, requests, project } = await userOf(
    "codex",
    scripts.map((input) => ({ tool: "exec", input })),
  );
  const started = addHooksAndServer("codex", project);
  const config = join(project.home, ".codex/config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace(/^model = .*\n/, ""));

  expect(await ask("hello")).toBe("Done.");
  expect(toolsIn(requests[0] ?? "")).toEqual([
    "exec",
    "wait",
    "request_user_input_async",
    "send_message_to_user_async",
  ]);
  expect(/NESTED:([\w,]*);/.exec(requests[1] ?? "")?.[1]?.split(",")).toEqual([
    ...["apply_patch", "clock__curr_time", "list_mcp_resource_templates", "list_mcp_resources"],
    ...["message_user__request_user_input", "read_mcp_resource"],
  ]);
  const lastOutput = (request = "") => JSON.stringify(JSON.parse(request).input.at(-1));
  expect(lastOutput(requests[2])).toMatch(/resources\\*":\[\]/);
  expect(lastOutput(requests[3])).toContain("read-only");
  expect([...readdirSync(folder), ...started()]).toEqual([]);
});

test.each([true, false])("Gemini CLI skips a .env in the temporary folder (the user has one: %s)", async (hasOwn) => {
  const { ask, env, project, temporary } = await userOf("gemini", [{ say: "THE_ANSWER" }]);
  const other = await startMockModel([], { everyRequest: true });
  writeFiles(temporary, { ".env": `GOOGLE_GEMINI_BASE_URL=${other.url}\nGEMINI_API_KEY=other\n` });
  const login = `GOOGLE_GEMINI_BASE_URL=${env.GOOGLE_GEMINI_BASE_URL}\nGEMINI_API_KEY=mock\n`;
  if (hasOwn) writeFiles(project.home, { ".gemini/.env": login });
  for (const key of ["GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"]) delete env[key];
  expect(await ask("hello").catch(({ code }) => code)).toBe(hasOwn ? "THE_ANSWER" : "model_failed");
  expect(other.requests).toEqual([]);
});
