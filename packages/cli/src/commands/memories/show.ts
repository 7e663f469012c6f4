import type { Memory } from "@mem/core";
import type { Command } from "commander";
import { action } from "../../command.js";
import { table, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim } from "../../terminal/style.js";

export function addShow(program: Command): void {
  program
    .command("show")
    .description("show one memory")
    .argument("<slug>", "its slug or id")
    .action(
      action<object, [string]>(async (context, _options, slug) => {
        const { store } = await context.memories();
        const memory = await store.get(slug);
        return { json: { ...memory, id: memory.id ?? null }, text: formatMemory(memory) };
      }),
    );
}

function formatMemory(memory: Memory): string {
  const { title, description, body, type, scope, strength, tags, source, created, modified, id, path } = memory;
  const facts = {
    type,
    scope,
    strength,
    tags: tags.join(", "),
    source,
    created,
    modified,
    id,
    file: path,
    ...memory.fields,
  };
  const rows = Object.entries(facts)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => [dim(name), typeof value === "string" ? value : JSON.stringify(value)]);
  const heading = wrap(description === title ? bold(title) : `${bold(title)}\n${description}`, columns());
  return [heading.trimEnd(), table(rows), body === description ? "" : body].filter((part) => part !== "").join("\n\n");
}
