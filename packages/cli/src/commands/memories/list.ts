import type { Diagnostic, MemoryType } from "@mem/core";
import { plural } from "@mem/core/internal";
import type { MemoryEntry } from "@mem/sdk";
import type { Command } from "commander";
import { action } from "../../command.js";
import { wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim } from "../../terminal/style.js";
import { memoryType } from "./options.js";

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
        const diagnostics: Diagnostic[] = [];
        const { type, tag, agent } = options;
        const onDiagnostic = (found: Diagnostic): number => diagnostics.push(found);
        const memories = await (await context.memories()).list({
          type,
          tag,
          agent,
          includeArchived: true,
          onDiagnostic,
        });
        const empty =
          (type ?? tag ?? agent) === undefined
            ? "No memories yet. Add one with `mem remember` or `mem extract`."
            : "No memory matches.";
        return {
          json: {
            memories: memories.map(({ body, fields, firesOn, ...memory }) => ({
              ...memory,
              id: memory.id ?? null,
              fires_on: firesOn,
            })),
            diagnostics,
          },
          text:
            memories.length === 0 ? empty : formatList(memories, (await context.config()).cruxMemories.typePriority),
          diagnostics,
        };
      }),
    );
}

function formatList(memories: MemoryEntry[], typePriority: MemoryType[]): string {
  const groups = [...new Set([...typePriority, ...memories.map(({ type }) => type)])].flatMap((type) => {
    const members = memories.filter((memory) => memory.type === type);
    const entries = members.map(({ title, slug, scope, blocks, firesOn, personal }) => {
      const facts = [
        personal && "personal",
        scope !== "base" && scope,
        blocks && "blocks",
        type !== "archived" && firesOn.length === 0 && "search only",
      ].filter(Boolean);
      return `  ${title}\n    ${dim(facts.length === 0 ? slug : `${slug} (${facts.join(", ")})`)}`;
    });
    return members.length === 0 ? [] : [`${bold(type)} (${members.length})\n${entries.join("\n")}`];
  });
  return wrap([...groups, plural(memories.length, "memory", "memories")].join("\n\n"), columns());
}
