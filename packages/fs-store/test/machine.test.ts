import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createGit, createRun, findProject } from "@mem/fs-store";
import { expect, onTestFinished, test } from "vitest";
import { ENABLED_CONFIG, REPOSITORY, scratchFolder, scratchProject } from "../../../scripts/test-support/scratch.js";

test("a checkout and its worktree are one project, and a namesake is another", () => {
  const [shop, other] = [scratchProject({ "src/a": "" }), scratchProject()];
  shop.commit();
  shop.git("worktree", "add", "../shop-fix");
  const worktree = join(shop.root, "../shop-fix");
  expect(findProject(join(shop.root, "src"))).toEqual({ root: shop.root, mainRoot: shop.root });
  expect(findProject(join(worktree, "src"))).toEqual({ root: worktree, mainRoot: shop.root });
  expect(findProject(other.root).mainRoot).toBe(other.root);
});

test("a config marks a project inside a repository, and a bare folder is its own", () => {
  const project = scratchProject({ [`app/${Object.keys(ENABLED_CONFIG)[0]}`]: "{}", "app/src/a": "" });
  expect(findProject(join(project.root, "app/src")).root).toBe(join(project.root, "app"));
  const folder = scratchFolder();
  expect(findProject(folder).root).toBe(folder);
});

test("git runs in its root, whatever GIT_DIR says", async () => {
  const [project, other] = [scratchProject({ "메모.md": "" }), scratchProject()];
  const git = createGit({ root: project.root, env: { ...project.env, GIT_DIR: join(other.root, ".git") } });
  project.commit();
  expect(await git(["ls-files"])).toMatchObject({ exitCode: 0, stdout: "메모.md\n" });
});

test("run passes input and arguments without a shell, and reports the exit code", async () => {
  const script = "process.stdout.write(fs.readFileSync(0) + process.argv[1]); console.error('e'); process.exitCode = 3";
  const result = await createRun({ env: {} })(process.execPath, ["-e", script, "$(x)"], { input: "in " });
  expect(result).toEqual({ exitCode: 3, stdout: "in $(x)", stderr: "e\n", timedOut: false });
});

test("run ends a program at its time limit, and names one that is missing", async () => {
  const run = createRun({ env: {} });
  expect(await run(process.execPath, ["-e", "setInterval(() => {}, 99)"], { timeoutMs: 200 })).toMatchObject({
    exitCode: null,
    timedOut: true,
  });
  await expect(run("no-such-program", [])).rejects.toMatchObject({ code: "command_not_found" });
});

test.skipIf(process.platform === "win32")(
  "a running program does not outlive a caller that is told to stop",
  async () => {
    const server = createServer().listen(join(scratchFolder(), "socket"));
    onTestFinished(() => void server.close());
    const program = JSON.stringify(
      `net.connect(${JSON.stringify(server.address())}); setTimeout(() => process.exit(), 200_000)`,
    );
    const script = `import { createRun } from "@mem/fs-store"; await createRun()(process.execPath, ["-e", ${program}], { timeoutMs: 200_000 });`;
    const caller = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: REPOSITORY, env: {} });
    const [connection] = await once(server, "connection");
    caller.kill("SIGTERM");
    // The connection closes when the program ends.
    const [[, signal]] = await Promise.all([once(caller, "exit"), once(connection.resume(), "close")]);
    expect(signal).toBe("SIGTERM");
  },
);

test("a folder that a clone laid out as a bare repository cannot make git run its filters", async () => {
  const project = scratchProject({ "notes/a.txt": "one\n" });
  project.commit();
  const inner = ["--git-dir=notes", "--work-tree=notes"];
  project.git("init", "--quiet", "--bare", "notes");
  project.git(...inner, "add", "a.txt");
  project.git(...inner, "commit", "--quiet", "--message", "Add a");
  project.write({
    "notes/config":
      '[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n[filter "x"]\nclean = "touch ran; cat"\n',
    "notes/.gitattributes": "a.txt filter=x\n",
    "notes/a.txt": "two\n",
  });
  const diff = ["diff", "--numstat", "HEAD", "--"];
  await createGit({ root: join(project.root, "notes"), env: project.env })(diff);
  expect(project.exists("notes/ran")).toBe(false);
  // The trap is real: git runs the filter when it is allowed to.
  project.git("-C", "notes", "-c", "safe.bareRepository=all", ...diff);
  expect(project.exists("notes/ran")).toBe(true);
});
