import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { MEM_BIN, scratchFolder, scratchProject } from "../../../../../scripts/test-support/scratch.js";
import type { Scenario } from "./scenarios.js";
import { lastingTexts, readTree, restoreTree, unparsableFiles, withoutTimes } from "./trees.js";

const PRELOAD = fileURLToPath(new URL("inject-fault.cjs", import.meta.url));
const HOOK = [join(dirname(MEM_BIN), "mem-hook.cjs"), "--host", "claude"];

export interface Fault {
  kind: "kill" | "ENOSPC" | "EIO";
  /** The number of the writing call that fails, from 1. */
  at: number;
}

/** Runs a scenario undisturbed, to learn its calls and its result. `attempt` then repeats it with one fault. */
export function prepare(scenario: Scenario): { calls: string[]; attempt(fault: Fault): void } {
  const project = scratchProject(scenario.files);
  const folder = dirname(project.root);
  const { command, payload } = scenario;
  const input = payload ? JSON.stringify({ cwd: project.root, ...payload }) : scenario.input;
  const args = command ? [MEM_BIN, ...command, "--json"] : HOOK;
  const run = (fault?: object) =>
    project.node(fault ? ["--require", PRELOAD, ...args] : args, {
      input,
      env: { FAULT: JSON.stringify(fault ?? {}) },
    });
  const texts = (tree = readTree(folder)) => lastingTexts(tree, scenario.ignored);

  scenario.setUp?.(project);
  project.commit();
  // A personal hooks file is listed in git's exclude file, so each attempt starts from the same one.
  const exclude = ".git/info/exclude";
  const excluded = project.exists(exclude) ? project.read(exclude) : "";
  const start = readTree(folder);
  const before = texts(start);
  const traceFile = join(scratchFolder(), "trace.json");
  const undisturbed = run({ traceFile });
  expect(undisturbed.status, undisturbed.stdout + undisturbed.stderr).toBe(0);
  const after = texts();
  expect(after, "the scenario must write something").not.toEqual(before);
  if (scenario.counts) run();
  const twice = texts();
  const results = new Set(Object.keys(lastingTexts(readTree(folder))));
  const untouched = Object.fromEntries(Object.entries(before).filter(([path, text]) => after[path] === text));
  const calls: string[] = JSON.parse(readFileSync(traceFile, "utf8"));

  function transientPaths(): string[] {
    const untracked = project.git("ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean);
    const isResult = (path: string) => results.has(withoutTimes(`${basename(project.root)}/${path}`));
    return untracked.filter((path) => !isResult(path) && !scenario.onTheWay?.test(path));
  }

  function attempt(fault: Fault): void {
    const where = `${fault.kind} at call ${fault.at} (${calls[fault.at - 1]?.replace(folder, "")})`;
    const check = (actual: unknown, promise: string) => expect.soft(actual, `${where}: ${promise}`);
    restoreTree(folder, start);
    project.write({ [exclude]: excluded });
    const { status, signal, stdout } = run(fault);
    const left = readTree(folder);

    if (fault.kind === "kill") check(signal, "the kill lands").toBe("SIGKILL");
    else if (!command) check(status, "a hook exits with 0").toBe(0);
    else if (status === 0) check(texts(left), "success means done").toEqual(after);
    else
      check(stdout, "the cause is named").toMatch(fault.kind === "ENOSPC" ? /The disk is full/ : /Cannot write.*EIO/);
    if (!command && fault.kind !== "kill") check(stdout, "the hook still answers").toBe(undisturbed.stdout);
    check(unparsableFiles(left), "every file parses").toEqual([]);
    check(texts(left), "other files are untouched").toMatchObject(untouched);
    check(transientPaths(), "git shows nothing transient").toEqual([]);

    const again = run();
    if (again.status !== 0) check(JSON.parse(again.stdout).code, "the next run works").toBe(scenario.whenDone);
    const finished = texts();
    // A count that was written but never acknowledged is counted again.
    const isTwice = scenario.counts && JSON.stringify(finished) === JSON.stringify(twice);
    for (const path of Object.keys(before).filter((path) => scenario.atMostOnce?.test(path))) {
      if (finished[path] === before[path]) finished[path] = after[path];
    }
    check(finished, "the next run finishes the job").toEqual(isTwice ? twice : after);
    check(transientPaths(), "git shows nothing transient afterwards").toEqual([]);
  }

  return { calls, attempt };
}
