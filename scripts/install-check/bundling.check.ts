// Bundles the installed tarballs with esbuild, and runs each bundle away from node_modules: in Node, and in real workerd.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { scratchFolder, scratchProject, writeFiles } from "../test-support/scratch.js";
import { REPOSITORY } from "../workspace.js";
import { publicEntries, useTarballs } from "./tarballs.js";

const TOOLS = ["esbuild@0.27.7", "workerd@1.20261211.1", "ai@6.0.347", "@openai/agents@0.20.0"];
const FOR_WORKERS = { platform: "browser", format: "esm", external: ["node:*"], conditions: ["workerd", "worker"] };
const MATCHER = `import { createMatcher, parseTriggerMemory } from "@mem/triggers";
  const { memory } = parseTriggerMemory('---\\nname: a\\nevents: PreToolUse\\ntrigger_pretool: ["Bash:git push.*--force"]\\n---\\nNo.', { path: "a.md" });
  const command = "echo " + "x".repeat(5000) + " && git push origin --force";
  report(createMatcher([memory]).match({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } }).length);`;

const { tarballs, install } = useTarballs();
let folder = "";
beforeAll(() => {
  folder = install("bundling", [...tarballs, ...TOOLS]);
  cpSync(join(import.meta.dirname, "loop.mjs"), join(folder, "loop.mjs"));
  cpSync(join(REPOSITORY, "examples/support"), join(folder, "support"), { recursive: true });
});

async function bundle(contents, options) {
  const { build } = createRequire(join(folder, "package.json"))("esbuild");
  const stdin = { contents, resolveDir: folder };
  const { outputFiles, warnings } = await build({ stdin, bundle: true, write: false, logLevel: "silent", ...options });
  expect(warnings.map(({ text }) => text)).toEqual([]);
  return outputFiles[0].text;
}

function runInNode(code, format) {
  const name = format === "esm" ? "bundle.mjs" : "bundle.cjs";
  const { status, stdout, stderr } = scratchProject({ [name]: code }).node([name]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

function reportSize(name, code) {
  const kB = (bytes) => `${Math.round(bytes.length / 1000)} kB`;
  console.log(`${name}: ${kB(Buffer.from(code))} minified, ${kB(gzipSync(code))} gzipped`);
}

describe.each(["esm", "cjs"])("for Node, as %s", (format) => {
  const options = { platform: "node", format };

  test.each(publicEntries())("%s bundles, and has its exports", async (entry) => {
    const code = `import * as all from "${entry}"; console.log(Object.keys(all).sort().join());`;
    const unbundled = execFileSync(process.execPath, ["--input-type=module", "-e", code], {
      cwd: folder,
      env: {},
      encoding: "utf8",
    });
    // The AI SDK has a CommonJS part, which in an ES module needs `require`.
    const needsRequire = format === "esm" && entry.endsWith("/ai-sdk");
    const js = needsRequire ? 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' : "";
    expect(runInNode(await bundle(code, { ...options, banner: { js } }), format)).toBe(unbundled);
    if (format === "esm") reportSize(entry, await bundle(code, { ...options, minify: true, external: ["ai"] }));
  });

  test("the loop runs", async () => {
    const code = await bundle('import loop from "./loop.mjs"; loop.test();', options);
    expect(runInNode(code, format)).toBe("The loop works.\n");
  });

  test("a glob is looked for on disk", async () => {
    const code = `import { createMem } from "@mem/sdk";
      createMem({ dir: "." }).extract("specs/*").catch((error) => console.log(error.code));`;
    expect(runInNode(await bundle(code, options), format)).toMatch(/^work_item_/);
  });
});

test("the matcher bundles for a browser, and runs where there is nothing of Node", async () => {
  const code = await bundle(MATCHER, { platform: "browser", minify: true });
  const found = [];
  runInNewContext(code, { TextEncoder, TextDecoder, performance, report: (count) => found.push(count) });
  expect(found).toEqual([1]);
  reportSize("The matcher, for a browser", code);
});

describe.each(["2025-09-15", "2026-12-01"])("in workerd, with nodejs_compat as of %s", (date) => {
  function runInWorkerd(code) {
    const cwd = scratchFolder();
    // It has no socket, and no network to reach.
    const config = `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [
        (name = "internet", network = (allow = [])),
        (name = "main", worker = (
          modules = [(name = "worker.mjs", esModule = embed "worker.mjs")],
          compatibilityDate = "${date}",
          compatibilityFlags = ["nodejs_compat"],
        )),
      ]);`;
    writeFiles(cwd, { "worker.mjs": code, "config.capnp": config });
    const workerd = createRequire(join(folder, "package.json"))("workerd").default;
    const { status, stdout, stderr } = spawnSync(workerd, ["test", "config.capnp"], { cwd, env: {}, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
    return stdout + stderr;
  }

  test("the loop runs, and blocks hold on long commands", async () => {
    const code = await bundle('export { default } from "./loop.mjs";', { ...FOR_WORKERS, minify: true });
    expect(runInWorkerd(code)).toContain("The loop works.");
    reportSize("The whole SDK, for a Worker", code);
  });

  test("the AI SDK example runs", async () => {
    const example = readFileSync(join(REPOSITORY, "examples/ai-sdk-agent.mjs"), "utf8");
    const [imports] = /(?:^import .*\n)+/m.exec(example);
    const code = `${imports} export default { async test() { ${example.replace(imports, "")} } };`;
    expect(runInWorkerd(await bundle(code, FOR_WORKERS))).toMatch(/^(?!.*make clean).*Run 2\s+ran python3 seed.py/s);
  });
});
