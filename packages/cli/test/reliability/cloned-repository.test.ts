import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, scratchProject, writeFiles } from "../../../../scripts/test-support/scratch.js";
import { commandsWith, filesBelow, HOOK_BIN, projectHolding, sessionWith } from "./tour.js";

test("no command or hook reads or writes through links that lead out of the project", () => {
  const project = projectHolding("plain words");
  const outside = scratchFolder();
  const privateNote =
    "---\ntitle: PRIVATE\ndescription: PRIVATE\nevents: SessionStart\ntrigger_session: true\n---\nPRIVATE\n";
  writeFiles(outside, { "core/private.memory.md": privateNote, "private.md": privateNote, ".synapsys.json": "{}" });
  const folders = ["memories", ".crux/reference-tracking", ".ai-ignored", ".claude/memento", "skills", "scripts"];
  const links = [...folders, ".workflow/synapsys", ".agents"].map((path) => [path, outside]);
  for (const path of [".crux/memory-index.yml", "specs/20260401-checkout/more.md", ".claude/settings.json"]) {
    links.push([path, join(outside, "private.md")]);
  }
  for (const [path, target] of links) {
    rmSync(join(project.root, path), { recursive: true, force: true });
    mkdirSync(dirname(join(project.root, path)), { recursive: true });
    symlinkSync(target, join(project.root, path));
  }
  const before = filesBelow(outside);

  const commands = [...commandsWith("plain words"), { args: ["install", "--host", "claude"] }];
  const results = [
    ...commands.map(({ args, input }) => project.mem([...args, "--json"], { input })),
    ...sessionWith("plain words", project.root).map((input) => project.node([HOOK_BIN, "--host", "claude"], { input })),
  ];
  expect(filesBelow(outside)).toEqual(before);
  const output = results.map(({ stdout, stderr }) => stdout + stderr).join("");
  expect(output).toContain("symbolic link");
  expect(output).not.toMatch(/PRIVATE|"code": "unexpected"/);
});

test.each(["../out", "/tmp/out", "~/out", String.raw`C:\out`, ".git/hooks", "a/../../out"])(
  "a config that keeps memories in %s is refused",
  (memoriesDir) => {
    const config = { flags: { enableMemories: true }, cruxMemories: { storage: { memoriesDir } } };
    const project = scratchProject({ ".crux/crux-memories.json": JSON.stringify(config) });
    expect(project.memJson(["list"])).toMatchObject({
      status: 2,
      json: { error: expect.stringContaining("memoriesDir must be a path inside the project") },
    });
  },
);
