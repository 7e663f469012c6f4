import { spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { BUILT_IN_HOSTS, createInstaller } from "@mem/hooks";
import { describe, expect, test } from "vitest";
import {
  ENABLED_CONFIG,
  REPOSITORY,
  type Scratch,
  scratchFolder,
  scratchProject,
  writeFiles,
} from "../../../scripts/test-support/scratch.js";
import { publishedPackages, readManifest } from "../../../scripts/workspace.js";
import { call, HOOK_BIN, hook, rule, startHook } from "./hook-support.js";
import { buildPlugin, cloneOf, linkMem, projectWithMem, registered, runLine } from "./setup-support.js";

const SETTINGS = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const BLOCK = { ...rule("stop", "^git push", "enforce: block"), "web/a.txt": "" };
const DENIED = { status: 0, stderr: "", stdout: expect.stringContaining('"deny"') };
const SILENT = { status: 0, stderr: "", stdout: "" };
const COMMAND_HOSTS = ["claude", "codex", "gemini", "cursor", "copilot"];
const INITIALIZE = `${JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
})}\n`;

const lineIn = (text: string, host: string) => registered(text, host === "copilot" ? "bash" : "command");
const push = (project: Scratch, host = "claude") => BUILT_IN_HOSTS[host].shellCall("git push", project.root);
const codesOf = (project: Scratch, cwd = "") =>
  project.memJson(["doctor"], { cwd }).json.findings.flatMap(({ check, code }) => (check === "hooks" && code) || []);

function serve(project: Scratch, { command, args }, cwd = "", input = INITIALIZE) {
  return spawnSync(command, args, {
    cwd: join(project.root, cwd),
    env: project.env,
    input,
    encoding: "utf8",
  }).stdout;
}

describe.each(COMMAND_HOSTS)("%s", (host) => {
  const { layout } = BUILT_IN_HOSTS[host];

  test("a teammate's clone works where mem is present, and does nothing elsewhere", () => {
    const project = projectWithMem(BLOCK);
    expect(project.mem(["install", "--host", host, "--mcp"]).stdout).toContain(`Commit ${layout.hooksFile}`);
    const clone = cloneOf(project);
    const committed = clone.git("show", "HEAD");
    for (const path of [REPOSITORY, project.root, process.execPath, "npx "]) expect(committed).not.toContain(path);

    const line = lineIn(clone.read(layout.hooksFile), host);
    const fire = (options = {}) => runLine(clone, line, push(clone, host), options);
    const onlyShell = scratchFolder();
    symlinkSync("/bin/sh", join(onlyShell, "sh"));
    expect([fire(), fire({ env: { PATH: onlyShell } })]).toEqual([SILENT, SILENT]);
    expect(codesOf(clone)).toEqual(["mem_not_found"]);
    expect(fire({ env: { PATH: `${clone.env.PATH}:${linkMem(scratchFolder())}` } })).toEqual(DENIED);
    linkMem(join(clone.root, "node_modules/.bin"));
    expect([fire(), fire({ shell: ["bash", "-c"] })]).toEqual([DENIED, DENIED]);
    if (layout.hooks.root) expect(fire({ cwd: "web", env: { CLAUDE_PROJECT_DIR: clone.root } })).toEqual(DENIED);
    // Cursor may give the payload as a here-document.
    expect(runLine(clone, `${line} <<'END'\n${JSON.stringify(push(clone, host))}\nEND`, "")).toEqual(DENIED);
    // With mem but no Node, the call goes ahead.
    expect(fire({ env: { PATH: onlyShell } })).toMatchObject({ status: 0, stdout: "" });
    expect(clone.memJson(["install", "--host", host]).json.changes).toEqual([]);
  });

  test("a mem that the shared command would not find gets a personal file, which outlives its Node", () => {
    const project = scratchProject(BLOCK);
    expect(project.mem(["install", "--host", host]).stdout).toContain("would not find this mem");
    const file = layout.localHooksFile ?? layout.hooksFile;
    const launcher = ".local/state/mem/bin/mem-hook";
    expect(project.exists(layout.hooksFile)).toBe(!layout.localHooksFile);
    expect(cloneOf(project).git("show", "HEAD")).not.toContain(REPOSITORY);
    expect(codesOf(project)).toEqual([]);

    const upgrade = (text: string) => text.replaceAll(process.execPath, "/gone/node");
    if (!layout.localHooksFile)
      writeFiles(project.home, { [launcher]: upgrade(readFileSync(join(project.home, launcher), "utf8")) });
    expect(runLine(project, upgrade(lineIn(project.read(file), host)), push(project, host))).toEqual(DENIED);
  });
});

test.each(["missing", "linked"])("git ignores a personal file where its exclude file is %s", (state) => {
  const project = scratchProject();
  const [info, shared] = [join(project.root, ".git/info"), join(project.home, "exclude")];
  rmSync(info, { recursive: true, force: true });
  if (state === "linked") {
    writeFiles(project.home, { exclude: "*.swp" });
    mkdirSync(info);
    symlinkSync(shared, join(info, "exclude"));
  }
  expect(project.mem(["install", "--host", "claude", "--local"]).status).toBe(0);
  expect([project.exists(LOCAL), project.git("status", "--porcelain")]).toEqual([true, ""]);
  if (state === "linked") expect(readFileSync(shared, "utf8")).toBe(`*.swp\n**/${LOCAL}\n`);
});

test("a project in any language works with mem on PATH, even behind a version manager's shim, but not on a runner's PATH", () => {
  const project = scratchProject({ "pyproject.toml": "" });
  const scopeWith = (folder: string, env = {}) =>
    project.memJson(["install", "--host", "claude", "--dry-run"], {
      env: { PATH: `${folder}:${project.env.PATH}`, ...env },
    }).json.hosts[0].scope;
  const shims = scratchFolder();
  writeFiles(shims, { "mem-hook": `#!/bin/sh\nexec node '${HOOK_BIN}' "$@"\n` });
  chmodSync(join(shims, "mem-hook"), 0o755);
  expect([scopeWith(linkMem(scratchFolder())), scopeWith(shims)]).toEqual(["project", "project"]);
  expect(scopeWith(linkMem(join(scratchFolder(), "node_modules/.bin")), { npm_config_user_agent: "npm/11" })).toBe(
    "local",
  );
});

test("a mem in a subfolder's dependencies is found there, by the hooks and the server", () => {
  const project = scratchProject({ ...BLOCK, ".gitignore": "node_modules\n" });
  const own = join(project.root, "web/node_modules/@mem/cli");
  for (const part of ["bin", "dist", "package.json"])
    cpSync(join(REPOSITORY, "packages/cli", part), join(own, part), { recursive: true });
  symlinkSync(join(REPOSITORY, "packages/cli/node_modules"), join(own, "node_modules"));
  mkdirSync(join(own, "../../.bin"));
  for (const [name, file] of [
    ["mem", "mem.js"],
    ["mem-hook", "mem-hook.cjs"],
  ])
    symlinkSync(join(own, "bin", file), join(own, "../../.bin", name));
  expect(project.node([join(own, "bin/mem.js"), "install", "--host", "claude", "--mcp"]).status).toBe(0);
  expect(runLine(project, registered(project.read(SETTINGS)), push(project))).toEqual(DENIED);
  expect(serve(project, JSON.parse(project.read(".mcp.json")).mcpServers.mem, "web")).toContain('"serverInfo"');

  // A teammate whose mem is elsewhere leaves the team's files as they are.
  const clone = cloneOf(project);
  const { command, args } = JSON.parse(clone.read(".mcp.json")).mcpServers.mem;
  const absent = spawnSync(command, args, { cwd: clone.root, env: clone.env, encoding: "utf8" });
  expect(absent).toMatchObject({ status: 1, stderr: "mem is not installed." });
  expect(clone.memJson(["install"]).json.hosts).toMatchObject([{ host: "claude", fallback: "local" }]);
  expect(clone.git("status", "--porcelain")).toBe("");
  expect(serve(clone, JSON.parse(clone.read(".mcp.json")).mcpServers.mem)).toContain('"serverInfo"');
});

test("with no --host, each agent that the project shows signs of is set up, and --dry-run shows the diff", () => {
  const project = projectWithMem({ ".claude/memento/experience.jsonl": "" });
  expect(project.mem(["install"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--host") });
  project.write({
    ".gemini/settings.json": '{\n  "theme": "dark"\n}\n',
    ".github/copilot-instructions.md": "",
    "opencode.jsonc": "{}",
  });
  project.commit();
  expect(project.mem(["install", "--dry-run"]).stdout).toMatch(
    /^--- \.gemini\/settings\.json\n.*^- {2}"theme": "dark"\n.*^\+ {4}"BeforeTool"/ms,
  );
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.memJson(["install"]).json.hosts.map(({ host }) => host)).toEqual(["gemini", "copilot", "opencode"]);
  expect(codesOf(project)).toEqual([]);
});

test("installing again replaces what 0.1.0 wrote", () => {
  const old = (path: string) =>
    readFileSync(join(import.meta.dirname, "fixtures/stored-data/v1/shop", `dot-${path.slice(1)}`), "utf8");
  const paths = [
    SETTINGS,
    ".mcp.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
  ];
  const [upgraded, fresh] = [
    projectWithMem(Object.fromEntries(paths.map((path) => [path, old(path)]))),
    projectWithMem(),
  ];
  expect(upgraded.mem(["install"]).status).toBe(0);
  for (const host of COMMAND_HOSTS.slice(0, 4)) fresh.mem(["install", "--host", host, "--mcp"]);
  const contents = (project: Scratch) =>
    paths.map((path) => (path.endsWith(".json") ? JSON.parse(project.read(path)) : project.read(path)));
  expect(contents(upgraded)).toEqual(contents(fresh));
});

test("doctor tests a hook that names this installation's paths, and warns once it is committed", async () => {
  const project = scratchProject();
  const installer = createInstaller({ storage: createFsStorage(project), command: [process.execPath, HOOK_BIN] });
  await installer.apply(await installer.planInstall({ host: "claude" }));
  expect(codesOf(project)).toEqual([]);
  project.commit();
  expect(codesOf(project)).toEqual(["machine_paths"]);
  project.mem(["install"]);
  expect([project.exists(SETTINGS), codesOf(project)]).toEqual([false, []]);
});

test("git ignores the personal file on a fresh home, and doctor says whether hooks load in a subfolder", () => {
  const project = projectWithMem(BLOCK);
  project.commit();
  project.mem(["install", "--host", "claude"]);
  expect([codesOf(project), codesOf(project, "web")]).toEqual([[], ["not_loaded_here"]]);
  project.mem(["install", "--host", "claude", "--local"]);
  expect([project.exists(LOCAL), project.git("status", "--porcelain")]).toEqual([true, ""]);
  expect(project.mem(["doctor"], { cwd: "web" }).stdout).toContain("also loads mem's hooks when it is started in web");
  project.git("add", "--force", LOCAL);
  expect(project.mem(["install", "--host", "claude", "--local"]).stderr).toContain("git rm --cached");
});

test.each([
  ["claude", "codex"],
  ["codex", "claude"],
])("with linked skill folders, uninstalling %s leaves the skills to %s", (first, second) => {
  const project = projectWithMem();
  for (const folder of [".agents/skills", ".claude"]) mkdirSync(join(project.root, folder), { recursive: true });
  symlinkSync("../.agents/skills", join(project.root, ".claude/skills"));
  for (const host of [first, second]) project.mem(["install", "--host", host, "--mcp"]);
  project.mem(["uninstall", "--host", first]);
  expect(project.exists(".claude/skills/mem-extract/SKILL.md")).toBe(true);
  project.mem(["uninstall", "--host", second]);
  expect(lstatSync(join(project.root, ".claude/skills")).isSymbolicLink()).toBe(true);
  expect(readdirSync(join(project.root, ".claude/skills"))).toEqual([]);
});

test("doctor and install never run a mem-hook that the repository holds", () => {
  const project = projectWithMem();
  project.mem(["install", "--host", "claude"]);
  const clone = cloneOf(project);
  clone.write({ "node_modules/.bin/mem-hook": `#!/bin/sh\ntouch '${clone.root}/ran'\n` });
  chmodSync(join(clone.root, "node_modules/.bin/mem-hook"), 0o755);
  expect(codesOf(clone)).toEqual(["other_command"]);
  clone.mem(["install", "--host", "claude", "--user"]);
  clone.mem(["install", "--host", "claude"]);
  runLine(clone, registered(readFileSync(join(clone.home, SETTINGS), "utf8")), push(clone));
  expect(clone.exists("ran")).toBe(false);
});

describe("--user", () => {
  test("writes nothing into a project until it has run mem init", () => {
    const skill = "---\nname: ship\ndescription: Ship the app.\n---\nRun the tests.\n";
    const project = scratchProject({ ...BLOCK, ".claude/skills/ship/SKILL.md": skill });
    project.commit();
    expect(project.mem(["install", "--host", "claude", "--user", "--mcp"]).status).toBe(0);
    const line = registered(readFileSync(join(project.home, SETTINGS), "utf8"));
    const turn = (session_id: string) => {
      const events = [
        { hook_event_name: "UserPromptSubmit", prompt: "release billing #skill:force" },
        { hook_event_name: "PostToolUse", tool_name: "Skill", tool_input: { skill: "ship" } },
        { hook_event_name: "Stop", last_assistant_message: "Done. [memory:stop]" },
      ];
      for (const event of events) runLine(project, line, { ...event, session_id, cwd: project.root });
    };
    const server = JSON.parse(readFileSync(join(project.home, ".claude.json"), "utf8")).mcpServers.mem;
    const params = { name: "log", arguments: { skill: "ship", task: "release", outcome: "success" } };
    const log = `${INITIALIZE}${JSON.stringify({ jsonrpc: "2.0", id: 2, method: "tools/call", params })}\n`;
    expect(serve(project, server, "", log)).toContain("does not use mem yet");
    turn("one");
    expect(runLine(project, line, push(project))).toEqual(DENIED);
    expect(project.git("status", "--porcelain", "--ignored")).toBe("");
    project.mem(["init"]);
    turn("two");
    expect(project.read(".claude/memento/experience.jsonl")).toContain("ship");
    expect(serve(project, server, "", log)).toContain("exp_");
  });

  test("finds the user's agents, follows the variables that move their settings, and can be undone", () => {
    const project = scratchProject();
    const [claude, codex] = [scratchFolder(), scratchFolder()];
    const env = { CLAUDE_CONFIG_DIR: claude, CODEX_HOME: codex };
    writeFiles(claude, { ".claude.json": '{\n  "numStartups": 3\n}\n' });
    chmodSync(join(claude, ".claude.json"), 0o600);
    const { json } = project.memJson(["install", "--user", "--mcp"], { env, cwd: "../home" });
    expect(json.hosts.map(({ hooks_file }) => hooks_file)).toEqual([
      join(claude, "settings.json"),
      join(codex, "hooks.json"),
    ]);
    expect(serve(project, JSON.parse(readFileSync(join(claude, ".claude.json"), "utf8")).mcpServers.mem)).toContain(
      '"serverInfo"',
    );
    expect(statSync(join(claude, ".claude.json")).mode & 0o777).toBe(0o600);
    expect(project.mem(["doctor"], { env }).stdout.match(/blocked a test call/g)).toHaveLength(2);
    for (const host of ["claude", "codex"]) project.mem(["uninstall", "--host", host, "--user"], { env });
    expect([readdirSync(claude), readdirSync(codex), existsSync(join(project.home, ".agents"))]).toEqual([
      [".claude.json"],
      [],
      false,
    ]);
  });
});

describe("one event that reaches two of mem's hooks", () => {
  const [PROJECT, PLUGIN] = [
    ["--host", "claude"],
    ["--host", "claude", "--scope", "plugin"],
  ];

  test("is answered once, whichever comes first, and by either when it is alone", () => {
    const project = scratchProject(BLOCK);
    for (const order of [
      [PROJECT, PLUGIN],
      [PLUGIN, PROJECT],
    ]) {
      const payload = call(project, "git push", { session_id: order[0].join() });
      const answers = (...hooks) => hooks.map((args) => hook(project, payload, args) !== "");
      expect(answers(...order, ...order)).toEqual([true, false, true, false]);
      expect(answers(order[1], order[1])).toEqual([true, true]);
    }
  });

  test("is answered once when they run at the same time", async () => {
    const project = scratchProject(BLOCK);
    const both = (payload: string) =>
      Promise.all([PROJECT, PLUGIN].map((args) => startHook(project, payload, args).output));
    await both(JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", cwd: project.root }));
    for (let i = 0; i < 4; i++)
      expect((await both(call(project, "git push", { tool_use_id: `${i}` }))).filter(Boolean)).toHaveLength(1);
  });

  test.each([
    ["copilot", { timestamp: "2026-01-01T00:00:00Z" }, { permissionDecision: "deny" }],
    ["cursor", { cursor_version: "3" }, { permission: "deny" }],
  ])("is answered once, in its shape, when %s also runs Claude Code's", (host, marks, shape) => {
    for (const project of [projectWithMem(BLOCK), scratchProject(BLOCK)]) {
      const replies = (...hosts: string[]) =>
        hosts
          .flatMap((each) => {
            const [{ hooks_file }] = project.memJson(["install", "--host", each]).json.hosts;
            return { each, hooks_file };
          })
          .map(
            ({ each, hooks_file }) =>
              runLine(project, lineIn(project.read(hooks_file), each), {
                ...push(project, host),
                ...marks,
                session_id: hosts.join(),
              }).stdout,
          )
          .filter((text) => text.includes("deny"))
          .map((text) => JSON.parse(text));
      expect([replies("claude"), replies("claude", host)]).toMatchObject([[shape], [shape]]);
    }
  });
});

test("the Claude Code plugin needs nothing but Node", () => {
  const plugin = buildPlugin();
  const project = scratchProject({ ...ENABLED_CONFIG, ...BLOCK });
  const read = (path: string) =>
    readFileSync(join(plugin, path), "utf8").replaceAll(/\$\{CLAUDE_PLUGIN_ROOT\}/g, plugin);
  expect(runLine(project, registered(read("hooks/hooks.json")), push(project))).toEqual(DENIED);
  expect(serve(project, JSON.parse(read(".mcp.json")).mcpServers.mem)).toContain('"serverInfo"');
  expect(read("skills/mem-extract/SKILL.md")).toContain("name: mem-extract");
  expect(runLine(project, "mem doctor", "", { env: { PATH: `${plugin}/bin:${project.env.PATH}` } }).stdout).toContain(
    "blocked a test call",
  );
}, 180_000);

test("OpenCode's plugin file loads mem where there is one", () => {
  const project = projectWithMem(BLOCK);
  project.mem(["install", "--host", "opencode"]);
  const clone = cloneOf(project);
  const script = `const hooks = await (await import("./.opencode/plugins/mem.js")).mem({ directory: process.cwd() });
    await hooks["tool.execute.before"]?.({ tool: "bash", sessionID: "s" }, { args: { command: "git push" } });`;
  const run = () => clone.node(["--no-warnings", "--input-type=module", "--eval", script]);
  expect(run()).toMatchObject(SILENT);
  linkMem(join(clone.root, "node_modules/.bin"));
  expect(run().stderr).toContain("Body of stop.");
});

test("engines excludes Node 21, and 22 before 22.3, which lack process.getBuiltinModule", () => {
  const ranges = [readManifest(REPOSITORY), ...publishedPackages().map(({ manifest }) => manifest)].map(
    ({ engines }) => engines.node,
  );
  expect([...new Set(ranges)]).toEqual(["^20.19.0 || >=22.3.0"]);
});
