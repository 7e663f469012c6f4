import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { createInMemoryStorage } from "@mem/core";
import { createInstaller, type Host, type InstallRequest } from "@mem/hooks";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../scripts/test-support/scratch.js";

const COMMAND = ["/usr/bin/node", "/opt/mem/bin/mem-hook.cjs"];
const MCP = ["/usr/bin/node", "/opt/mem/bin/mem.js", "mcp"];
const SKILLS = [{ name: "mem-extract", text: "---\nname: mem-extract\ndescription: Extract.\n---\nSteps.\n" }];
const FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
};
const HOSTS = Object.keys(FILES) as Host[];

async function project(files: Record<string, string> = {}) {
  const storage = createInMemoryStorage();
  const write = (path: string, text: string) => storage.update(path, () => Buffer.from(text));
  for (const [path, text] of Object.entries(files)) await write(path, text);
  const read = async (path: string) => Buffer.from((await storage.read(path)) ?? []).toString();
  const installer = createInstaller({ storage, command: COMMAND });
  return {
    installer,
    read,
    write,
    async install(request: InstallRequest, command = COMMAND) {
      const plan = await createInstaller({ storage, command }).planInstall(request);
      await installer.apply(plan);
      return plan;
    },
    async uninstall(host: Host) {
      const plan = await installer.planUninstall({ host });
      await installer.apply(plan);
      return plan;
    },
    async all() {
      const entries = await storage.list("", { recursive: true });
      return Object.fromEntries(await Promise.all(entries.map(async ({ path }) => [path, await read(path)])));
    },
  };
}

function foreignSettings(host: Host) {
  const entry = (command: string) =>
    host === "cursor" ? { command } : { matcher: "Bash", hooks: [{ type: "command", command }] };
  const before = { claude: "PreToolUse", codex: "PreToolUse", gemini: "BeforeTool", cursor: "preToolUse" }[host];
  return { version: 1, hooks: { [before]: [entry("./lint.sh")], Other: [entry("say done")] }, model: "x" };
}

describe.each(HOSTS)("%s", (host) => {
  test.each([
    ["two spaces", (value: unknown) => `${JSON.stringify(value, null, 2)}\n`],
    ["tabs, CRLF and a BOM", (value: unknown) => `\uFEFF${JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n")}`],
    ["one line", (value: unknown) => JSON.stringify(value)],
  ])("installs once beside foreign hooks, and restores a file saved with %s", async (_, save) => {
    const original = { [FILES[host]]: save(foreignSettings(host)) };
    const { install, uninstall, installer, read, all } = await project(original);
    await install({ host, mcpCommand: MCP, skills: SKILLS });
    expect((await install({ host, mcpCommand: MCP, skills: SKILLS })).changes).toEqual([]);

    const { hooks, missingEvents, mcp } = await installer.inspect({ host });
    expect({ missingEvents, mcp }).toEqual({ missingEvents: [], mcp: true });
    expect(new Set(hooks.map(({ event }) => event)).size).toBe(hooks.length);
    const installed = JSON.stringify(JSON.parse((await read(FILES[host])).trim()));
    expect(installed).toMatch(/lint\.sh.*mem-hook.*say done/);

    await uninstall(host);
    expect(await all()).toEqual(original);
  });

  test("leaves nothing behind in a project that had no settings", async () => {
    const { install, uninstall, all } = await project();
    await install({ host, mcpCommand: MCP, skills: SKILLS });
    expect(Object.keys(await all())).toContain(FILES[host]);
    await uninstall(host);
    expect(await all()).toEqual({});
  });

  test.each(['{ "hooks": ', "[]", '{ "hooks": [] }', '{ "model": "x", }'])("refuses the settings %s", async (text) => {
    const { installer } = await project({ [FILES[host]]: text });
    const refusal = { code: "invalid_settings", file: FILES[host] };
    await expect(installer.planInstall({ host })).rejects.toMatchObject(refusal);
    await expect(installer.planUninstall({ host })).rejects.toMatchObject(refusal);
  });
});

test("keeps the comments in Gemini's settings, and refuses them in Claude Code's", async () => {
  const text = '{\n  // mine, all mine\n  "theme": "dark" // at night\n}\n';
  const { install, uninstall, read } = await project({ [FILES.gemini]: text, [FILES.claude]: text });
  await install({ host: "gemini" });
  await uninstall("gemini");
  expect(await read(FILES.gemini)).toBe(text);
  await expect(install({ host: "claude" })).rejects.toMatchObject({ code: "invalid_settings", line: 2 });
});

test("a new location replaces the command, and keeps the user's timeout and neighbours", async () => {
  const mine = { type: "command", command: "node /old/mem-hook.cjs --host claude", timeout: 7 };
  const theirs = { type: "command", command: "./my-mem-hook --host claude" };
  const settings = { hooks: { Stop: [{ hooks: [mine, theirs] }, { hooks: [mine] }] } };
  const { install, uninstall, read } = await project({ [FILES.claude]: JSON.stringify(settings, null, 2) });
  await install({ host: "claude" });
  expect(JSON.parse(await read(FILES.claude)).hooks.Stop).toEqual([
    { hooks: [{ ...mine, command: `${COMMAND.join(" ")} --host claude` }, theirs] },
  ]);
  await uninstall("claude");
  expect(JSON.parse(await read(FILES.claude))).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } });
});

test("local settings take the hooks over, and keep them", async () => {
  const { install, all } = await project();
  await install({ host: "claude" });
  await install({ host: "claude", local: true });
  await install({ host: "claude" });
  expect(Object.keys(await all())).toEqual([".claude/settings.local.json"]);
  await expect(install({ host: "codex", local: true })).rejects.toMatchObject({ code: "invalid_argument" });
});

test.skipIf(process.platform === "win32")("the command survives spaces, quotes and dollars in its path", async () => {
  const folder = join(scratchFolder(), `it's "my" $HOME é`);
  writeFiles(folder, { "mem-hook.cjs": "console.log(process.argv.slice(2).join())" });
  const { install, installer } = await project();
  await install({ host: "claude" }, [process.execPath, join(folder, "mem-hook.cjs")]);
  const [hook] = (await installer.inspect({ host: "claude" })).hooks;
  expect(spawnSync(hook.command, { shell: true, env: {}, encoding: "utf8" }).stdout).toBe("--host,claude\n");
});

test.skipIf(process.platform === "win32")("a program that is gone does not make Gemini refuse tools", async () => {
  const { install, installer } = await project();
  await install({ host: "gemini" }, [join(scratchFolder(), "node"), "mem-hook.cjs"]);
  const [hook] = (await installer.inspect({ host: "gemini" })).hooks;
  expect(spawnSync(hook.command, { shell: true, env: {} }).status).toBe(0);
});

test("an edited skill is neither replaced nor removed, and a shared folder waits for its last host", async () => {
  const { install, uninstall, read, write } = await project();
  const path = ".agents/skills/mem-extract/SKILL.md";
  for (const host of ["codex", "gemini"] as const) await install({ host, mcpCommand: MCP, skills: SKILLS });
  await uninstall("codex");
  expect(await read(path)).toContain("Steps.");

  const edited = (await read(path)).replace("Steps.", "My steps.");
  await write(path, edited);
  expect((await install({ host: "gemini", skills: SKILLS })).diagnostics).toMatchObject([{ code: "skill_edited" }]);
  expect((await uninstall("gemini")).diagnostics).toMatchObject([{ file: path }]);
  expect(await read(path)).toBe(edited);
});

test("Codex's TOML keeps its other tables, and someone else's server called mem is refused", async () => {
  const toml = 'model = "x"\n\n[mcp_servers.docs]\ncommand = "docs"\n';
  const { install, uninstall, read, write } = await project({ ".codex/config.toml": toml });
  await install({ host: "codex", mcpCommand: MCP });
  await write(".codex/config.toml", `${await read(".codex/config.toml")}enabled = true\n\n# Mine\n[tui]\nx = 1\n`);
  await install({ host: "codex", mcpCommand: ["node", "/new/mem.js", "mcp"] });
  expect(await read(".codex/config.toml")).toContain('args = ["/new/mem.js","mcp"]\nenabled = true\n');
  await uninstall("codex");
  expect(await read(".codex/config.toml")).toBe(`${toml}\n# Mine\n[tui]\nx = 1\n`);

  await write(".mcp.json", '{ "mcpServers": { "mem": { "command": "other" } } }');
  await expect(install({ host: "claude", mcpCommand: MCP })).rejects.toMatchObject({ code: "invalid_settings" });
  expect((await uninstall("claude")).changes).toEqual([]);
});

test("settings edited after the plan are a conflict", async () => {
  const { installer, write } = await project();
  const plan = await installer.planInstall({ host: "claude" });
  await write(FILES.claude, '{ "model": "x" }');
  await expect(installer.apply(plan)).rejects.toMatchObject({ code: "stale_plan" });
});

test("any settings come back byte for byte", async () => {
  const settings = fc.dictionary(fc.string({ maxLength: 4 }), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const property = fc.asyncProperty(settings, fc.constantFrom(0, 2, 4, "\t"), async (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const { install, uninstall, read } = await project({ [FILES.gemini]: text });
    await install({ host: "gemini", mcpCommand: MCP });
    expect(JSON.parse(await read(FILES.gemini)).mcpServers.mem.command).toBe(MCP[0]);
    await uninstall("gemini");
    expect(await read(FILES.gemini)).toBe(text);
  });
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

test.each([
  'mcp_servers = { docs = { command = "x" } }\n',
  'mcp_servers = { mem = { command = "x" } }\n',
  '[mcp_servers]\nmem = { command = "x" }\n',
  'model = "x\n',
])("Codex's TOML is refused untouched where it holds %j", async (toml) => {
  const { install, all } = await project({ ".codex/config.toml": toml });
  await expect(install({ host: "codex", mcpCommand: MCP })).rejects.toMatchObject({
    code: "invalid_settings",
    file: ".codex/config.toml",
  });
  expect(await all()).toEqual({ ".codex/config.toml": toml });
});

test.each([
  'mcp_servers.docs.command = "x"',
  '\uFEFF[mcp_servers]\r\ndocs = { command = "x" }\r\n',
  'note = """\n[mcp_servers.mem]\n"""\nbig = 9223372036854775807\n',
])("Codex's TOML stays valid, and comes back, where it holds %j", async (toml) => {
  const { install, uninstall, read } = await project({ ".codex/config.toml": toml });
  await install({ host: "codex", mcpCommand: MCP });
  const installed = parseToml((await read(".codex/config.toml")).trim(), { integersAsBigInt: true });
  expect(installed.mcp_servers.mem.command).toBe(MCP[0]);
  await uninstall("codex");
  expect(await read(".codex/config.toml")).toBe(toml);
});

test("a TOML table that a formatter has spread out is still replaced", async () => {
  const { install, read, write } = await project();
  await install({ host: "codex", mcpCommand: MCP });
  await write(".codex/config.toml", (await read(".codex/config.toml")).replace('["', '[\n  "').replace('"]', '",\n]'));
  await install({ host: "codex", mcpCommand: ["mem", "mcp"] });
  expect(parseToml(await read(".codex/config.toml"))).toEqual({
    mcp_servers: { mem: { command: "mem", args: ["mcp"] } },
  });
});

test.each(["{}", "{\n}\n", '{ "hooks": {} }', '{\n  "hooks": {\n    "AfterTool": []\n  },\n  "mcpServers": { }\n}\n'])(
  "what was empty before mem came is left, as in %j",
  async (text) => {
    const { install, uninstall, all } = await project({ [FILES.gemini]: text });
    await install({ host: "gemini", mcpCommand: MCP });
    await uninstall("gemini");
    expect(await all()).toEqual({ [FILES.gemini]: text });
  },
);

test("an OpenCode plugin that someone edited is neither replaced nor removed", async () => {
  const file = ".opencode/plugins/mem.js";
  const { install, uninstall, read, write } = await project();
  await install({ host: "opencode" });
  await write(file, `// Mine\n${await read(file)}`);
  await expect(install({ host: "opencode" })).rejects.toMatchObject({ code: "invalid_settings", file });
  expect(await uninstall("opencode")).toMatchObject({ changes: [], diagnostics: [{ file }] });
});
