// npm run test:install: installs mem into empty folders outside the checkout, as users do. It needs the npm registry,
// and micromamba for the newer Node versions. The install from git takes the last commit, not the working tree.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { scratchProject, writeFiles } from "../test-support/scratch.js";
import { REPOSITORY, readManifest } from "../workspace.js";
import { publicEntries, useTarballs } from "./tarballs.js";

const { top, tarball, tarballs, install } = useTarballs();
// These need a framework, and so does the check of their types. The bundling check installs one.
const entryPoints = publicEntries().filter((name) => !/\/(?:ai-sdk|openai-agents)$/.test(name));

function shop() {
  const project = scratchProject({}, "my shop");
  cpSync(join(REPOSITORY, "examples/shop"), project.root, { recursive: true });
  project.commit();
  const env = {
    ...project.env,
    DENO_NO_UPDATE_CHECK: "1",
    DO_NOT_TRACK: "1",
  };
  const run = ([command, ...args], input = "") =>
    execFileSync(command, args, { cwd: project.root, env, input, encoding: "utf8" });
  return { ...project, run };
}

function checkLibraries(folder, runtime) {
  expect(shop().run([...runtime, join(folder, "use-libraries.mjs"), ...entryPoints])).toBe("The libraries work.\n");
}

/** Runs the main job, installs the hook, and fires it: by its registered line, or else by `hook`. */
function checkCommands(mem, hook = undefined) {
  const { run, read, root } = shop();
  expect(run([...mem, "extract", "specs/20260312-discount-codes", "--yolo"])).toContain("Top 5 candidate facts");
  const { hosts } = JSON.parse(run([...mem, "install", "--host", "claude", "--json"]));
  const { command } = JSON.parse(read(hosts[0].hooks_file)).hooks.PreToolUse[0].hooks[0];
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd: root,
    tool_name: "Bash",
    tool_input: { command: "npx prisma migrate reset" },
  };
  expect(run(hook ?? ["sh", "-c", command], JSON.stringify(event))).toContain("staging database");
}

const types = `@types/node@${readManifest(REPOSITORY).devDependencies["@types/node"]}`;

describe.each([
  ["tarballs", tarballs],
  ["git", [`git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, "")}`]],
])("installed from %s", (source, specs) => {
  let folder = "";
  beforeAll(() => {
    folder = install(`from ${source}`, [...specs, types]);
  });

  test("the main job runs, and an installed hook fires", () => checkCommands([join(folder, "node_modules/.bin/mem")]));
  test("the libraries work by import and by require", () => checkLibraries(folder, [process.execPath]));

  test("the README's quick start saves a rule and blocks a call", () => {
    const [, code] = /^```ts\n(.*?)^```/ms.exec(readFileSync(join(REPOSITORY, "README.md"), "utf8"));
    writeFiles(folder, { "quick-start.mjs": code });
    const { env } = scratchProject();
    const output = execFileSync(process.execPath, ["quick-start.mjs"], { cwd: folder, env, encoding: "utf8" });
    expect(output).toMatch(/Never run `git push --force`.*was blocked/s);
    expect(readdirSync(join(folder, "memories/learning"))).toEqual(["never-run-git-push-force.memory.md"]);
  });

  test("the libraries have types, in ES modules and in CommonJS", () => {
    const imports = entryPoints.map((name, i) => `export * as library${i} from "${name}";`).join("\n");
    const code = `${imports}\nimport { extract } from "@mem/extract";\n// @ts-expect-error\nextract({ files: "wrong" });\n`;
    writeFiles(folder, { "user.mts": code, "user.cts": code });
    const tsc = [
      join(REPOSITORY, "node_modules/typescript/bin/tsc"),
      "--strict",
      "--noEmit",
      "--module",
      "nodenext",
      "user.mts",
      "user.cts",
    ];
    expect(spawnSync(process.execPath, tsc, { cwd: folder, env: {}, encoding: "utf8" })).toMatchObject({
      stdout: "",
      status: 0,
    });
  });

  test("without DuckDB, mem global says what to install", () => {
    expect(() => shop().run([join(folder, "node_modules/.bin/mem"), "global", "sync"])).toThrow(/@duckdb\/node-api/);
  });
});

describe("the tarballs", () => {
  function nodeFromConda(version) {
    const prefix = join(top, `node-${version}`);
    execFileSync("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--channel",
      "conda-forge",
      `nodejs=${version}`,
    ]);
    return [join(prefix, "bin/node")];
  }
  const fromNpm = (name, version, ...args) => [
    join(install(name, [`${name}@${version}`]), "node_modules/.bin", name),
    ...args,
  ];

  let folder = "";
  beforeAll(() => {
    folder = install("runtimes", tarballs);
  });

  test.each([
    ["Node 22", () => nodeFromConda(22)],
    ["Node 24", () => nodeFromConda(24)],
    ["Bun", () => fromNpm("bun", "1.5.0")],
    ["Deno", () => fromNpm("deno", "2.9.6", "run", "--allow-all", "--node-modules-dir=manual")],
  ])("run on %s", (_, getRuntime) => {
    const runtime = getRuntime();
    const bin = (name) => [...runtime, join(folder, "node_modules/@mem/cli/bin", name)];
    checkLibraries(folder, runtime);
    checkCommands(bin("mem.js"), [...bin("mem-hook.cjs"), "--host", "claude"]);
  });

  test("give a user of @mem/triggers no CLI, database or model library", () => {
    const modules = join(install("triggers only", ["core", "triggers"].map(tarball)), "node_modules");
    expect(readdirSync(modules).filter((name) => !name.startsWith("."))).toEqual(["@mem", "stemmer"]);
  });
});
