import type { Diagnostic } from "@mem/core";
import { isMemoryPath, plural } from "@mem/core/internal";
import { createMatcher, type HookPayload, planDelivery, type TriggerMemory } from "@mem/triggers";
import { type ExampleResult, testExamples } from "@mem/triggers/checks";
import { describeMatched } from "@mem/triggers/internal";
import type { Command } from "commander";
import { action, EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { dim, green, red } from "../../terminal/style.js";
import { type EventOptions, readEventInput, takesEvent } from "./event-input.js";
import { NO_MEMORIES, selectMemories } from "./load.js";
import { searchNote } from "./search-note.js";

export function addTest(triggers: Command): void {
  const description = "run the memories' own examples, or show what the agent would be told on one event";
  takesEvent(triggers.command("test").description(description)).action(
    action<EventOptions, [string?]>(async (context, options, example) => {
      const { memories, diagnostics } = await context.mem.triggers.load(options);
      const payload = await readEventInput(context, options, example, memories);
      const chosen = selectMemories(memories, options.only);
      if (payload) return tryEvent(context, options, chosen, payload, diagnostics);
      const reply = runExamples(chosen, diagnostics);
      // A file that cannot be read counts as a failure, because its examples never ran.
      const loaded = new Set(memories.map(({ path }) => path));
      const lacksFile = !options.only && diagnostics.some(({ file }) => !loaded.has(file) && !isMemoryPath(file));
      return lacksFile ? { ...reply, exitCode: EXIT.failed } : reply;
    }),
  );
}

async function tryEvent(
  context: Context,
  options: EventOptions,
  memories: TriggerMemory[],
  payload: HookPayload,
  diagnostics: Diagnostic[],
): Promise<Reply> {
  const { root } = context.project;
  const matches = createMatcher(memories, { root, onDiagnostic: (found) => diagnostics.push(found) }).match(payload);
  // A Stop memory is shown as it would be after the tool call that it waits for.
  const { text, block } = planDelivery({ matches, ledger: planDelivery({ matches: [], armed: memories }).ledger });
  const names = `${plural(matches.length, "memory", "memories")} fired: ${matches.map(({ name }) => name).join(", ")}`;
  const told =
    matches.length > 0 ? `${block?.reason ?? text}\n\n${names}` : "Nothing fired. `mem triggers explain` says why.";
  return {
    json: {
      event: payload.hook_event_name,
      matches: matches.map(({ name, enforce, matched }) => ({ name, enforce, matched: toSnakeCase(matched) })),
      text,
      block: block ?? null,
      diagnostics,
    },
    text: told + (await searchNote(context, options, payload, matches)),
    diagnostics,
    exitCode: matches.length > 0 ? EXIT.done : EXIT.failed,
  };
}

function runExamples(memories: TriggerMemory[], diagnostics: Diagnostic[]): Reply {
  const results = testExamples(memories);
  const failures = results.filter(({ passed }) => !passed);
  const untested = memories.filter((memory) => memory.examplesFire.length + memory.examplesSilent.length === 0);
  const passed = results.length - failures.length;
  const total = `${passed} of ${plural(results.length, "example")} passed.`;
  const lacking = `${plural(untested.length, "memory has", "memories have")} no examples_fire or examples_silent.`;
  const lines = [...failures.map(formatFailure), failures.length > 0 ? red(total) : green(total)];
  return {
    json: {
      passed,
      failed: failures.length,
      results: results.map((result) => ({ ...result, matched: toSnakeCase(result.matched) })),
      untested: untested.map(({ name }) => name),
      diagnostics,
    },
    text:
      memories.length === 0
        ? NO_MEMORIES
        : [...(results.length > 0 ? lines : []), ...(untested.length > 0 ? [dim(lacking)] : [])].join("\n"),
    diagnostics,
    exitCode: failures.length > 0 ? EXIT.failed : EXIT.done,
  };
}

function formatFailure({ name, path, example, expected, reason, matched }: ExampleResult): string {
  const why = [reason, describeMatched(matched)].filter(Boolean).join(": ");
  return `${red("fail")} ${name} ${dim(path)}\n  must ${expected === "fire" ? "fire" : "be silent"} on: ${example}\n  ${why}\n`;
}
