// The lines that hosts give to PowerShell on Windows. MEM_POWERSHELL names the program.
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { BUILT_IN_HOSTS, createInstaller } from "@mem/hooks";
import { describe, expect, test } from "vitest";
import { REPOSITORY, scratchFolder, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { rule } from "../../test/hook-support.js";
import { cloneOf, linkMem, projectWithMem, registered, runLine } from "../../test/setup-support.js";

const shell = [process.env.MEM_POWERSHELL ?? "pwsh", "-NoProfile", "-NonInteractive", "-Command"];
const { SystemRoot, PATHEXT, ComSpec } = process.env;
const env = {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  SystemRoot,
  PATHEXT,
  ComSpec,
};
const BLOCK = { ...rule("stop", "^rm café", "enforce: block"), "web/a.txt": "" };
const FIELDS = {
  claude: "command",
  codex: "commandWindows",
  gemini: "command",
  cursor: "command",
  copilot: "powershell",
};
const DENIED = { status: 0, stderr: "", stdout: expect.stringContaining('"deny"') };
const SILENT = { status: 0, stderr: "", stdout: "" };

describe.each(Object.entries(FIELDS))("%s in PowerShell", (host, field) => {
  const { layout, shellCall } = BUILT_IN_HOSTS[host];
  const fire = (project, line, more = {}, cwd = "") =>
    runLine(project, line, shellCall("rm café", project.root), { shell, cwd, env: { ...env, ...more } });

  test("the shared line is silent without mem, and finds it on PATH or in the project", () => {
    const project = projectWithMem(BLOCK);
    project.mem(["install", "--host", host]);
    const clone = cloneOf(project);
    const line = registered(clone.read(layout.hooksFile), field);
    expect(fire(clone, line)).toEqual(SILENT);
    expect(fire(clone, line, { PATH: clone.env.PATH + delimiter + linkMem(scratchFolder()) })).toEqual(DENIED);
    linkMem(join(clone.root, "node_modules/.bin"));
    expect(fire(clone, line)).toEqual(DENIED);
    if (layout.hooks.root) expect(fire(clone, line, { CLAUDE_PROJECT_DIR: clone.root }, "web")).toEqual(DENIED);
  });

  test.each([false, true])(
    "a line with this machine's paths runs, whatever is in them (portable: %s)",
    async (portable) => {
      const project = scratchProject(BLOCK);
      const folder = join(scratchFolder(), "O'Neil’s $HOME `é` [1]");
      for (const part of ["bin", "dist"])
        cpSync(join(REPOSITORY, "packages/cli", part), join(folder, part), { recursive: true });
      // A personal line outlives its Node.
      const command = [portable ? join(folder, "gone") : process.execPath, join(folder, "bin/mem-hook.cjs")];
      const installer = createInstaller({
        storage: createFsStorage({ root: project.home }),
        command,
        portable,
        user: true,
        windows: true,
      });
      const [{ after }] = (await installer.planInstall({ host })).changes;
      expect(fire(project, registered(after, field))).toEqual(DENIED);
      // Claude Code prefers Git Bash on Windows.
      if (field === "command" && process.platform !== "win32")
        expect(runLine(project, registered(after), shellCall("rm café", project.root))).toEqual(DENIED);
    },
  );
});

test("a line works in PowerShell as Cursor wraps it, with the payload piped in", () => {
  const project = projectWithMem(BLOCK);
  project.mem(["install", "--host", "cursor"]);
  const line = registered(project.read(".cursor/hooks.json"));
  const payload = JSON.stringify(BUILT_IN_HOSTS.cursor.shellCall("rm café", project.root));
  const encoding = "$OutputEncoding = [System.Text.UTF8Encoding]::new($false)";
  for (const wrapped of [`'${payload}' | & ${line}`, `'${payload}' | & { $input | ${line} }`])
    expect(runLine(project, `${encoding}; ${wrapped}`, "", { shell, env })).toEqual(DENIED);
});
