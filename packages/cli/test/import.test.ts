import { spawn, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ENABLED_CONFIG, MEM_BIN, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";
import { FINISHED } from "../../extract/test/work-items.js";
import { connect } from "./mcp-support.js";

const RULES = {
  "CLAUDE.md": "# Rules\n\n- Never run `git push --force`.\n- Always round tax amounts on the server.\n",
};
const TAX = { file: "CLAUDE.md", from: 4, to: 4, when: { edits: ["web/**"], containing: ["Math.round("] } };

test("import asks first, says what is left for the agent, and takes its answer", () => {
  const { mem, memJson, exists, write, read } = scratchProject({ ...ENABLED_CONFIG, ...RULES });
  expect([mem(["import"]).status, mem(["import", "--dry-run"]).status, exists("memories")]).toEqual([3, 0, false]);
  expect(mem(["import", "--yolo"]).stdout).toMatch(
    /CLAUDE.md:3 .*could block.*2 new.*Left for your agent: 1.*--block/s,
  );
  expect(mem(["triggers", "test", "Bash: git push --force"]).stdout).not.toContain("blocked");

  write({ "web/when.json": JSON.stringify([TAX, { ...TAX, to: 9 }]) });
  expect(memJson(["import", "--rules", "when.json", "--yolo"], { cwd: "web" })).toMatchObject({
    status: 0,
    json: {
      memories: [
        { source: { from: 3 } },
        {
          title: "Always round tax amounts on the server.",
          source: { file: "CLAUDE.md", from: 4, to: 4 },
          by_agent: true,
        },
      ],
      rejected: [{ entry: 2 }],
    },
  });
  expect(mem(["triggers", "test", "Edit: web/cart.ts <<< Math.round(tax)"]).stdout).toContain("round tax");
  expect([mem(["import"]).status, read("CLAUDE.md")]).toEqual([0, RULES["CLAUDE.md"]]);
});

test("bad input names its cause", () => {
  const { mem } = scratchProject({ ...ENABLED_CONFIG, "a.json": "{}" });
  expect(mem(["import"])).toMatchObject({ status: 0, stdout: expect.stringContaining("No rule file was found") });
  expect(mem(["import", "LOST.md"])).toMatchObject({ status: 2, stderr: expect.stringContaining("LOST.md") });
  expect(mem(["import", "--rules", "a.json"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("must be a list"),
  });
});

test("an agent imports in two calls", async () => {
  const { call } = await connect({ ...ENABLED_CONFIG, ...RULES });
  expect(await call("import", { dry_run: true })).toMatchObject({ files: [{ path: "CLAUDE.md" }], left_for_agent: 1 });
  expect(await call("import", { rules: [TAX, {}] })).toMatchObject({
    with_triggers: 2,
    rejected: [{ entry: 2 }],
    suggested_blocks: [{ title: "Never run `git push --force`." }],
  });
});

function livedIn() {
  const project = scratchProject({ ...RULES, ...FINISHED, ".gemini/settings.json": "{}" });
  const folder = `.claude/projects/${project.root.replace(/[^a-z0-9]/gi, "-")}`;
  writeFiles(project.home, {
    [`${folder}/memory/seed.md`]:
      "---\nname: seed\ndescription: Never run `make seed` twice\ntype: feedback\n---\nNever run `make seed` twice.\n",
    [`${folder}/s.jsonl`]: `${JSON.stringify({ type: "user", sessionId: "s", cwd: project.root, message: { content: "Build" } })}\n`,
  });
  return project;
}

test("without a terminal, init prints the commands that apply, and runs none", () => {
  const { memJson, mem, exists } = livedIn();
  expect(memJson(["init"]).json.next).toEqual([
    ...["mem import", "mem crystallize", "mem learn", expect.stringMatching(/^mem extract \S+$/)],
    ...["mem install --host claude", "mem install --host gemini"],
  ]);
  expect([mem(["init"]).stdout.includes("mem import"), exists("memories")]).toEqual([true, false]);
  expect(scratchProject().mem(["init"]).stdout).toMatch(/^(?!.*(?:specs|mem import)).*mem remember.*mem install/s);
});

// util-linux's script gives the command a terminal.
const hasScript = spawnSync("script", ["--version"]).status === 0;

test.runIf(hasScript)("in a terminal, one answer takes it all in and installs the hooks", async () => {
  const { root, env, memJson, exists } = livedIn();
  const child = spawn(
    "script",
    ["-qec", `stty cols 100 rows 30; "${process.execPath}" "${MEM_BIN}" init`, "/dev/null"],
    { cwd: root, env, timeout: 40_000 },
  );
  let output = "";
  child.stdout.on("data", (chunk) => {
    if (!output.includes("Not now") && (output + chunk).includes("Not now")) child.stdin.write("\r");
    output += chunk;
  });
  expect(await new Promise((resolve) => child.on("close", resolve)), output).toBe(0);
  const sources = memJson(["list"]).json.memories.map(({ path }) => path.split("/")[0]);
  expect([sources.length > 3, sources.includes(".workflow"), exists(".claude/settings.local.json")]).toEqual([
    true,
    true,
    true,
  ]);
  expect(memJson(["init"]).json.next.filter((command) => /install|extract/.test(command))).toEqual([]);
});
