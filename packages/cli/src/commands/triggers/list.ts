import { plural } from "@mem/core/internal";
import type { TriggerMemory } from "@mem/triggers";
import { canBlock, eventsOf, isExpired } from "@mem/triggers/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import { toSnakeCase } from "../../snake-case.js";
import { table } from "../../terminal/layout.js";
import { dim } from "../../terminal/style.js";
import { NO_MEMORIES, type StoreOption, shownPath, storeOption } from "./load.js";

export function addList(triggers: Command): void {
  triggers
    .command("list")
    .description("list the memories that can fire here")
    .addOption(storeOption())
    .action(
      action<StoreOption>(async (context, options) => {
        const { memories, stores, diagnostics } = await context.mem.triggers.load(options);
        const rows = memories.map((memory) => [
          memory.name,
          memory.store ?? "",
          eventsOf(memory).join(",") || "none",
          effectOf(memory),
          memory.description,
        ]);
        const empty =
          stores.length > 0 ? "No trigger memories yet. Add a file, or run `mem crystallize`." : NO_MEMORIES;
        const listing = `${table(rows, ["name", "store", "events", "effect", "description"])}\n\n${plural(rows.length, "memory", "memories")}`;
        const places = stores.map(({ kind, dir }) => dim(`${kind} store: ${shownPath(context, dir)}`));
        return {
          json: {
            stores: stores.map(({ kind, dir }) => ({ kind, dir })),
            memories: memories.map(({ body, fields, ...memory }) => ({ ...(toSnakeCase(memory) as object), fields })),
            diagnostics,
          },
          text: [rows.length > 0 ? listing : empty, ...places].join("\n"),
          diagnostics,
        };
      }),
    );
}

function effectOf(memory: TriggerMemory): string {
  if (memory.disabled) return "disabled";
  if (isExpired(memory, () => new Date())) return "expired";
  return memory.enforce === "block" && !canBlock(memory) ? "advise" : memory.enforce;
}
