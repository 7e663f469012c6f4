import { scratchProject } from "../../../../../scripts/test-support/scratch.js";
import { HOOK_BIN } from "../../hook-support.js";
import { openFixture } from "./portable.js";

export const HOOK = [HOOK_BIN, "--host", "claude"];

/** A fixture as a project of its own, with short ways to run a command and a hook in it. */
export function open(name: string) {
  const project = openFixture(scratchProject(), name);
  project.commit();
  const json = (line: string) => project.memJson(line.split(" ")).json;
  const hook = (payload: object) =>
    project.node(HOOK, {
      input: JSON.stringify({ session_id: "first", cwd: project.root, ...payload }),
    }).stdout;
  return { project, json, hook };
}
