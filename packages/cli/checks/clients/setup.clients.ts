import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, scratchFolder, scratchProject } from "../../../../scripts/test-support/scratch.js";
import { rule } from "../../test/hook-support.js";
import { buildPlugin, cloneOf, linkMem, projectWithMem } from "../../test/setup-support.js";
import { CLIENTS, runClient } from "./clients.js";

const RULES = {
  ...rule("stop", "^touch forbidden", "enforce: block"),
  ...rule("advice", "^touch allowed", "fire_mode: always"),
};

/** Runs one advised and one blocked command, and says what came of them. */
async function tryRules(
  host: keyof typeof CLIENTS,
  project: ReturnType<typeof scratchProject>,
  flags: string[] = [],
  cwd = "",
) {
  const { shell } = CLIENTS[host];
  const forbidden = join(cwd, "forbidden");
  rmSync(join(project.root, forbidden), { force: true });
  const steps = [shell("touch allowed"), shell("touch forbidden")];
  const requests = await runClient(host, project, "tidy", steps, flags, cwd);
  return { advised: requests[1]?.match(/memory name=\\"advice/g)?.length ?? 0, blocked: !project.exists(forbidden) };
}

const ONCE = { advised: 1, blocked: true };
const NOTHING = { advised: 0, blocked: false };

describe.each(Object.keys(CLIENTS) as (keyof typeof CLIENTS)[])("%s set-up", (host) => {
  test("a clone at another path works from the committed settings where mem is, and runs freely where it is not", async () => {
    const project = projectWithMem({ ...RULES, ...ENABLED_CONFIG });
    expect(project.memJson(["install", "--host", host, "--mcp"]).json.hosts).toMatchObject([{ scope: "project" }]);
    const clone = cloneOf(project);
    expect(await tryRules(host, clone)).toEqual(NOTHING);
    linkMem(join(clone.root, "node_modules/.bin"));
    expect(await tryRules(host, clone)).toEqual(ONCE);
    expect((await runClient(host, clone, "hello", [CLIENTS[host].shell("sleep 3")])).at(-1)).toMatch(
      /mem[-_]+recall|mcp_+mem/,
    );
  });

  test("--user works in any project, and delivers once beside a project's own hooks", async () => {
    const project = scratchProject(RULES);
    project.env.PATH += `:${linkMem(scratchFolder())}`;
    project.commit();
    expect(project.mem(["install", "--host", host, "--user"]).status).toBe(0);
    expect(await tryRules(host, project)).toEqual(ONCE);
    expect(project.git("status", "--porcelain")).toBe("?? allowed");
    expect(project.mem(["install", "--host", host]).status).toBe(0);
    expect(await tryRules(host, project)).toEqual(ONCE);
  });

  test("doctor is right about an agent that starts in a subfolder", async () => {
    const project = projectWithMem({ ...RULES, "web/a.txt": "" });
    for (const flags of host === "claude" ? [[], ["--local"]] : [[]]) {
      project.mem(["install", "--host", host, ...flags]);
      const warns = project.mem(["doctor"], { cwd: "web" }).stdout.includes("does not load");
      expect(await tryRules(host, project, [], "web")).toEqual(warns ? NOTHING : ONCE);
    }
  });
});

test("copilot is answered through Claude Code's settings, once when it has its own too, and never denied without mem", async () => {
  const project = projectWithMem(RULES);
  project.mem(["install", "--host", "claude"]);
  expect(await tryRules("copilot", project)).toEqual(ONCE);
  project.mem(["install", "--host", "copilot"]);
  expect(await tryRules("copilot", project)).toEqual(ONCE);
  expect(await tryRules("copilot", cloneOf(project))).toEqual(NOTHING);
});

test("claude runs the plugin's hooks, server and skills, and delivers once beside an install", async () => {
  const flags = ["--plugin-dir", buildPlugin()];
  const project = projectWithMem({ ...RULES, ...ENABLED_CONFIG });
  project.mem(["install", "--host", "claude"]);
  // The committed hooks find no mem in the clone, so the plugin must not leave the answer to them.
  const clone = cloneOf(project);
  expect(await tryRules("claude", clone, flags)).toEqual(ONCE);
  expect(await tryRules("claude", project, flags)).toEqual(ONCE);

  const tool = "mcp__plugin_mem_mem__remember";
  const save = { tool, input: { title: "Deploy only from main" } };
  const requests = await runClient("claude", clone, "note it", [save], [...flags, "--allowedTools", tool]);
  expect(requests[0]).toContain("mem:mem-extract");
  expect(clone.mem(["list"]).stdout).toContain("Deploy only from main");
});
