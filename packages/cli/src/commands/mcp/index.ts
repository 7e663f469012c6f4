import { statSync } from "node:fs";
import { resolve } from "node:path";
import { MemError } from "@mem/core";
import type { Command } from "commander";
import { action } from "../../command.js";
import { createContext } from "../../context.js";

export function register(program: Command): void {
  program
    .command("mcp")
    .description("serve mem's tools to an agent, over MCP on standard input and output")
    .option("--project <folder>", "the project to serve (default: that of the current folder)")
    .option("--needs-init", "write nothing into a project that has not run `mem init`")
    .action(
      action<{ project?: string; needsInit?: boolean; postgres?: string }>(async ({ cwd, env }, options) => {
        const { project = ".", needsInit, postgres } = options;
        const folder = resolve(cwd, project);
        if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
          throw new MemError("invalid_argument", `${folder} is not a folder. Give --project the project's root.`);
        }
        // The SDK takes several times Node's own start-up to load, which `mem --help` should not pay.
        const { serve } = await import("./server.js");
        const context = await createContext({ cwd: folder, env, interactive: false, postgres });
        await serve(context, program.version() ?? "", needsInit);
        return undefined;
      }),
    );
}
