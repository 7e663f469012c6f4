import type { Storage } from "@mem/core";
import { readText } from "@mem/core/internal";
import { findPassage } from "@mem/hooks/internal";
import { importedOf } from "@mem/hooks/internal/handlers";
import type { MemoryEntry } from "@mem/sdk";
import type { Command } from "commander";
import { action } from "../../command.js";
import { table, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim } from "../../terminal/style.js";

export function addShow(program: Command): void {
  program
    .command("show")
    .description("show one memory")
    .argument("<slug>", "its slug, id or title")
    .action(
      action<object, [string]>(async (context, _options, slug) => {
        const memory = await (await context.memories()).show(slug);
        const { firesOn, ...rest } = memory;
        return {
          json: { ...rest, id: memory.id ?? null, fires_on: firesOn },
          text: formatMemory(memory, await originOf(memory, context.storage)),
        };
      }),
    );
}

/** Where an imported rule stands now. Its copy records only the lines that it had when it was last reworded. */
async function originOf(memory: MemoryEntry, storage: Storage): Promise<string | undefined> {
  const imported = importedOf(memory);
  if (!imported) return undefined;
  const text = await readText(storage, imported.file).catch(() => undefined);
  return `from ${imported.file}:${(findPassage(text?.split("\n") ?? [], imported) ?? imported).from}`;
}

function formatMemory(memory: MemoryEntry, origin: string | undefined): string {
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
    [memory.blocks ? "blocks" : "fires on"]: memory.firesOn.join("; "),
    ...memory.fields,
    imported: origin ?? memory.fields.imported,
    note: memory.outdated,

    ...(memory.personal &&
      !origin && {
        learned: `about this ${memory.personal.about}, and kept for you only`,
        evidence: `${memory.evidence?.length} of your calls or messages; --json names them`,
      }),
  };
  const rows = Object.entries(facts)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => [dim(name), typeof value === "string" ? value : JSON.stringify(value)]);
  const heading = wrap(description === title ? bold(title) : `${bold(title)}\n${description}`, columns());
  return [heading.trimEnd(), table(rows), body === description ? "" : body].filter((part) => part !== "").join("\n\n");
}
