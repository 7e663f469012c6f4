import type { Memory, MemoryType } from "@mem/core";
import type { Command } from "commander";
import { action } from "../../command.js";
import { plural, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim } from "../../terminal/style.js";
import { agentScope, memoryType } from "./options.js";

interface ListOptions {
  type?: MemoryType;
  tag?: string;
  agent?: string;
}

export function addList(program: Command): void {
  program
    .command("list")
    .description("list the project's memories")
    .option("--type <type>", "only this type", memoryType)
    .option("--tag <tag>", "only those with this tag")
    .option("--agent <id>", "only those in this agent's scope")
    .action(
      action<ListOptions>(async (context, options) => {
        const { config, store } = await context.memories();
        const { memories: all, diagnostics } = await store.list();
        const memories = all.filter((memory) => isWanted(memory, options));
        const empty =
          all.length === 0 ? "No memories yet. Add one with `mem remember` or `mem extract`." : "No memory matches.";
        return {
          json: {
            memories: memories.map(({ body, fields, ...memory }) => ({ ...memory, id: memory.id ?? null })),
            diagnostics,
          },
          text: memories.length === 0 ? empty : formatList(memories, config.cruxMemories.typePriority),
          diagnostics,
        };
      }),
    );
}

function isWanted(memory: Memory, { type, tag, agent }: ListOptions): boolean {
  if (type !== undefined && memory.type !== type) return false;
  if (agent !== undefined && memory.scope !== agentScope(agent)) return false;
  return tag === undefined || memory.tags.some((own) => own.toLowerCase() === tag.toLowerCase());
}

function formatList(memories: Memory[], typePriority: MemoryType[]): string {
  const groups = [...new Set([...typePriority, ...memories.map(({ type }) => type)])].flatMap((type) => {
    const members = memories.filter((memory) => memory.type === type);
    const entries = members.map(
      ({ title, slug, scope }) => `  ${title}\n    ${dim(scope === "base" ? slug : `${slug} (${scope})`)}`,
    );
    return members.length === 0 ? [] : [`${bold(type)} (${members.length})\n${entries.join("\n")}`];
  });
  return wrap([...groups, plural(memories.length, "memory", "memories")].join("\n\n"), columns());
}
