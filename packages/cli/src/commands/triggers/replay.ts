import { createReadStream, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { MemError } from "@mem/core";
import { messageOf, plural } from "@mem/core/internal";
import { readTranscript } from "@mem/hooks";
import type { HookPayload } from "@mem/triggers";
import { type Replay, replay } from "@mem/triggers/checks";
import type { Command } from "commander";
import { action, commaList } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { table } from "../../terminal/layout.js";
import { bold, dim, green, red } from "../../terminal/style.js";
import { type StoreOption, selectMemories, storeOption } from "./load.js";
import { atRevision, withDrafts } from "./replay-baseline.js";

interface ReplayOptions extends StoreOption {
  with?: string[];
  against?: string;
  only?: string[];
}

export function addReplay(triggers: Command): void {
  triggers
    .command("replay")
    .description("run past events: how often would each memory fire, and what would an edit change?")
    .argument("<files...>", "Claude Code or Codex transcripts, JSONL of hook payloads, folders of them, or -")
    .option("--with <file>", "try a new or edited memory file", (file, earlier: string[] = []) => [...earlier, file])
    .option("--against <revision>", "compare with the project's memories at this git revision, such as HEAD")
    .option("--only <names>", "only these memories", commaList)
    .addOption(storeOption())
    .action(
      action<ReplayOptions, [string[]]>(async (context, options, sources) => {
        const loaded = await context.mem.triggers.load(options);
        const { only, against, with: drafts } = options;
        const memories = selectMemories(
          await withDrafts(context, loaded.memories, drafts ?? [], loaded.diagnostics),
          only,
        );
        const earlier =
          against === undefined
            ? drafts && loaded.memories
            : await atRevision(context, loaded, against, !options.store);
        const baseline = earlier?.filter(({ name }) => !only || only.includes(name));
        const result = await replay({ memories, baseline, events: readEvents(context, sources) });
        const total = Object.values(result.events).reduce((sum, count) => sum + count);
        if (total === 0) {
          const expected = "Give a Claude Code or Codex transcript, or a file with one hook payload on each line";
          throw new MemError("invalid_input", `There are no events in ${sources.join(", ")}. ${expected}.`);
        }
        const diagnostics = [...loaded.diagnostics, ...result.diagnostics];
        return {
          json: { ...result, changes: result.changes.map(toSnakeCase), diagnostics },
          text: [formatCounts(result, total), ...(baseline ? [formatChanges(result)] : [])].join("\n\n"),
          diagnostics,
        };
      }),
    );
}

async function* readEvents({ cwd }: Context, sources: readonly string[]): AsyncGenerator<HookPayload> {
  for (const source of sources) {
    try {
      if (source === "-" && process.stdin.isTTY) throw new Error("nothing is piped in");
      if (source === "-") yield* readTranscript(process.stdin);
      else for (const file of filesAt(resolve(cwd, source))) yield* readTranscript(createReadStream(file));
    } catch (cause) {
      throw new MemError("invalid_input", `Cannot read ${source}: ${messageOf(cause)}`, { cause });
    }
  }
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const entries = readdirSync(path, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && entry.name.endsWith(".jsonl"));
  return files.map(({ parentPath, name }) => join(parentPath, name)).sort();
}

function formatCounts({ memories }: Replay, total: number): string {
  const fired = memories.filter(({ fires }) => fires > 0);
  const rows = fired.map(({ name, fires, blocks, rate, samples }) => {
    return [name, String(fires), `${(rate * 100).toFixed(1)}%`, String(blocks), samples[0] ?? ""];
  });
  const idle = memories.slice(fired.length).map(({ name }) => name);
  const named = idle.length > 10 ? `${idle.slice(0, 10).join(", ")} and ${idle.length - 10} more` : idle.join(", ");
  const summary = `${fired.length} of ${plural(memories.length, "memory", "memories")} fired on ${plural(total, "event")}.`;
  const lines = [rows.length > 0 && `${table(rows, ["name", "fires", "rate", "blocks", "first on"])}\n`, summary];
  return [...lines, idle.length > 0 && dim(`Never fired: ${named}`)].filter(Boolean).join("\n");
}

function formatChanges({ changes }: Replay): string {
  const blocks = changes.map(({ name, gained, lost, blocks: more, gainedSamples, lostSamples }) => {
    const denied = more === 0 ? "" : `, and blocks ${Math.abs(more)} ${more > 0 ? "more" : "fewer"}`;
    const samples = [
      ...gainedSamples.map((text) => green(`  + ${text}`)),
      ...lostSamples.map((text) => red(`  - ${text}`)),
    ];
    return [`${bold(name)} gains ${gained} and loses ${lost}${denied}`, ...samples].join("\n");
  });
  return blocks.join("\n") || "The edit changes nothing on these events.";
}
