// Builds the Claude Code plugin, which needs only Node: tsx scripts/claude-plugin.ts FOLDER. The packages must be built.
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { BUILT_IN_HOSTS } from "@mem/hooks";
import { build } from "tsup";
import { AGENT_SKILLS } from "../packages/cli/src/commands/mcp/agent-skills.js";
import { bundledLicenses } from "./bundled-licenses.js";
import { REPOSITORY, readManifest } from "./workspace.js";

const CLI = join(REPOSITORY, "packages/cli");
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is Claude Code's own syntax
const ROOT = "${CLAUDE_PLUGIN_ROOT}";
const MANIFEST = ".claude-plugin/plugin.json";

const folder = resolve(process.argv[2] ?? join(REPOSITORY, "tarballs/claude-plugin"));
if (existsSync(folder) && readdirSync(folder).length > 0 && !existsSync(join(folder, MANIFEST)))
  throw new Error(`${folder} holds something other than a plugin. Name a new folder.`);
rmSync(folder, { recursive: true, force: true });

function write(path: string, content: string | object): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
}

const { version } = readManifest(CLI);
const about = { name: "mem", description: "Memory for coding agents that acts at the right moment" };
const { hooks } = BUILT_IN_HOSTS.claude.layout;
if (!("events" in hooks)) throw new Error("Claude Code's hooks are commands.");
const command = `node "${ROOT}/bin/mem-hook.cjs" --host claude --scope plugin`;

write(MANIFEST, { ...about, version, license: "MIT", author: { name: "mem" } });
write(".claude-plugin/marketplace.json", { ...about, owner: { name: "mem" }, plugins: [{ ...about, source: "./" }] });
write("hooks/hooks.json", {
  hooks: Object.fromEntries(hooks.events.map((event) => [event, [hooks.entry(event, { command })]])),
});
write(".mcp.json", { mcpServers: { mem: { command: "node", args: [`${ROOT}/bin/mem.js`, "mcp", "--needs-init"] } } });
write(
  "README.md",
  `# mem

${about.description}. This plugin holds mem's hooks, its MCP server and the skills that drive it.
It needs Node 20.19+ or 22.3+ on PATH, and no model, key or network.

Ask the agent to run \`mem init\` in each project that should keep memories. Until then, nothing is written into the project.
`,
);
for (const { name, text } of AGENT_SKILLS) write(`skills/${name}/SKILL.md`, text);
// The command reads its version here, and finds its own folder by this name.
write("package.json", {
  name: "@mem/cli",
  version,
  private: true,
  type: "module",
  exports: { "./package.json": "./package.json" },
});
for (const path of ["LICENSE", "bin", "dist/hook.cjs", "dist/hook-handlers.cjs"])
  cpSync(join(CLI, path), join(folder, path), { recursive: true });
// Claude Code puts bin/ on the agent's PATH, so that it can run `mem init`.
write("bin/mem", '#!/bin/sh\nexec node "$(dirname "$0")/mem.js" "$@"\n');
chmodSync(join(folder, "bin/mem"), 0o755);

await build({
  config: false,
  silent: true,
  entry: { mem: join(CLI, "src/mem.ts"), opencode: join(CLI, "src/hook/opencode.ts") },
  outDir: join(folder, "dist"),
  // Its paths lead to the libraries' sources, so that the licence of all that they inline is found.
  tsconfig: join(REPOSITORY, "tsconfig.json"),
  format: "esm",
  target: "node20",
  minify: true,
  removeNodeProtocol: false,
  noExternal: [/^(?!node:|@duckdb\/)/],
  external: [/^@duckdb\//],
  // Some dependencies are CommonJS, and require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  esbuildPlugins: [bundledLicenses(join(folder, "THIRD-PARTY-LICENSES.txt"))],
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
  },
});
console.log(`Built the Claude Code plugin in ${folder}`);
