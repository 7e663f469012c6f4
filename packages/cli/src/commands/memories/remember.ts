import type { MemoryType } from "@mem/core";
import type { Command } from "commander";
import { action, commaList } from "../../command.js";
import { formatChanges } from "../../terminal/output.js";
import { agentScope, memoryType } from "./options.js";

interface RememberOptions {
  type: MemoryType;
  title: string;
  description?: string;
  tags?: string[];
  body?: string;
  agent?: string;
  dryRun?: boolean;
}

export function addRemember(program: Command): void {
  program
    .command("remember")
    .description("save one memory")
    .requiredOption("--type <type>", "core, redflag, goal, learning or idea", memoryType)
    .requiredOption("--title <text>", "the lesson in one line")
    .option("--description <text>", "enough detail to act on")
    .option("--tags <a,b>", "tags, separated by commas", commaList)
    .option("--body <markdown>", "the full text")
    .option("--agent <id>", "keep it for this agent only")
    .option("--dry-run", "show what would be written")
    .action(
      action<RememberOptions>(async (context, { type, title, description, tags, body, agent, dryRun }) => {
        const { store } = await context.memories();
        const plan = await store.plan([
          { action: "create", input: { type, title, description, tags, body, scope: agentScope(agent) } },
        ]);
        if (!dryRun) await store.apply(plan);
        const memory = plan.results[0]?.memory;
        return { json: { slug: memory?.slug }, text: dryRun ? formatChanges(plan.changes) : `Saved ${memory?.path}` };
      }),
    );
}
