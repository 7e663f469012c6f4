import { expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject } from "../../../scripts/test-support/scratch.js";

const CONFIG = ".crux/crux-memories.json";

test("init, remember, list, show and forget work from any folder of the project", () => {
  const { mem, memJson, read, git, commit } = scratchProject(
    { "src/a": "", "openspec/changes/a/proposal.md": "", "codev/plans/1-a.md": "" },
    "my shöp",
  );
  const inside = { cwd: "src" };
  expect(mem(["list"], inside)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/crux-memories\.json.*mem init/),
  });
  expect(mem(["init"], inside).status).toBe(0);
  expect(JSON.parse(read(CONFIG))).toMatchObject({
    flags: { 0: { enableMemories: "true" } },
    extract: { workDirs: ["codev/plans", "openspec/changes"] },
  });

  const { slug } = memJson(
    ["remember", "--type", "Core", "--title", "Fix: retry on 429", "--tags", "http, api", "--agent", "reviewer"],
    inside,
  ).json;
  commit();
  expect(memJson(["list"], inside).json).toMatchObject({
    memories: [{ slug, type: "core", title: "Fix: retry on 429", scope: "agents/reviewer" }],
    diagnostics: [],
  });
  expect(memJson(["list", "--tag", "other"]).json.memories).toEqual([]);
  expect(mem(["show", slug]).stdout).toMatch(/^Fix: retry on 429\n.*tags +http, api/s);
  expect(mem(["forget", slug, "--dry-run"]).stdout).toContain("Would delete memories/agents/reviewer/core/");
  expect(git("status", "--porcelain")).toBe("");
  expect(mem(["forget", slug]).status).toBe(0);
  expect(memJson(["show", slug])).toMatchObject({ status: 1, json: { code: "memory_not_found" } });
});

test("init enables an existing config in place, and leaves a broken one alone", () => {
  const original = '{\r\n\t// ours\r\n\t"flags": [{ "enableMemories": "false" }],\r\n\t"mine": 1\r\n}\r\n';
  const { mem, memJson, read, write } = scratchProject({ [CONFIG]: original });
  expect(memJson(["list"])).toMatchObject({ status: 2, json: { code: "memories_disabled" } });
  mem(["init"]);
  expect(read(CONFIG)).toBe(original.replace("false", "true"));
  write({ ".kiro/specs/a/design.md": "" });
  expect([memJson(["init"]).json.status, memJson(["init"]).json]).toMatchObject([
    "updated",
    { status: "unchanged", work_dirs: ["specs", ".kiro/specs"] },
  ]);
  write({ [CONFIG]: "{ broken" });
  expect([mem(["init"]).status, read(CONFIG)]).toEqual([2, "{ broken"]);
});

test("remember holds a conflict until it is settled", () => {
  const { mem, memJson } = scratchProject(ENABLED_CONFIG);
  mem(["remember", "--type", "core", "--title", "use pnpm here"]);
  const opposite = ["remember", "--type", "core", "--title", "never use pnpm here"];
  expect(mem(opposite)).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/Candidate: never use pnpm here.*Title: use pnpm here.*--resolve/s),
  });
  const keepBoth = [...opposite, "--resolve", "keep-both", "--note", "In CI"];
  expect([memJson(keepBoth).json.status, memJson(keepBoth).json.status]).toEqual(["created", "already_stored"]);
  expect(memJson(["list"]).json.memories).toHaveLength(2);
});

test("remember --triggers saves a lesson that fires, or says why it cannot", () => {
  const { mem, memJson } = scratchProject(ENABLED_CONFIG);
  expect(mem(["remember", "--type", "core", "--title", "Do it", "--triggers"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("No trigger"),
  });
  expect(
    mem(["remember", "--type", "redflag", "--title", "Never run `terraform destroy`", "--triggers"]).stdout,
  ).toContain("Fires on calls");
  expect([
    mem(["triggers", "test", "Bash: terraform destroy"]).status,
    mem(["triggers", "test", "Bash: ls"]).status,
  ]).toEqual([0, 1]);
  expect(memJson(["list"]).json.memories).toHaveLength(1);
});

test("colour follows NO_COLOR, and a file's escape codes never reach the terminal", () => {
  const { mem } = scratchProject({
    ...ENABLED_CONFIG,
    "memories/idea/a.memory.md": '---\ntitle: "A\\e]0;owned\\a\\x9b"\n---\n',
  });
  expect(mem(["list"], { env: { FORCE_COLOR: "1" } }).stdout).toContain("\u001B[1midea");
  for (const args of [["list"], ["show", "a"], ["list", "--json"]]) {
    const { stdout } = mem(args, { env: { FORCE_COLOR: "1", NO_COLOR: "1" } });
    expect(stdout).toContain("owned");
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  }
});

test.each([
  [["lst"], /Did you mean list/],
  [["remember", "--title", "x"], /--type/],
  [["list", "--type", "bug"], /one of core/],
  [[], /Usage/],
])("mem %j is wrong usage", (args, message) => {
  expect(scratchProject(ENABLED_CONFIG).mem(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("update --when says which trigger it replaces, and nothing when it only adds one", () => {
  const { mem } = scratchProject(ENABLED_CONFIG);
  mem(["remember", "--type", "core", "--title", "Keep history", "--when", "runs: git push -f", "--block"]);
  const update = (...runs) => mem(["update", "keep-history", ...runs.flatMap((run) => ["--when", `runs: ${run}`])]);
  expect(update("git push -f", "git rebase").stdout).not.toContain("replaces");
  expect(update("git rebase").stdout).toContain("That replaces its earlier trigger: calls of `git push -f`");
});
