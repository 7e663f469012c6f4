import { MemError } from "@mem/core";
import { plural } from "@mem/core/internal";
import { createMatcher, type Verdict } from "@mem/triggers";
import { describeMatched } from "@mem/triggers/internal";
import type { Command } from "commander";
import { action } from "../../command.js";
import { toSnakeCase } from "../../snake-case.js";
import { table } from "../../terminal/layout.js";
import { dim, green, red } from "../../terminal/style.js";
import { type EventOptions, readEventInput, takesEvent } from "./event-input.js";
import { NO_MEMORIES, selectMemories } from "./load.js";
import { searchNote } from "./search-note.js";

export function addExplain(triggers: Command): void {
  takesEvent(triggers.command("explain").description("say why each memory fires on an event, or does not"))
    .option("--all", "also list the memories that come nowhere near")
    .action(
      action<EventOptions & { all?: boolean }, [string?]>(async (context, options, example) => {
        const { memories, diagnostics } = await context.mem.triggers.load(options);
        const payload = await readEventInput(context, options, example, memories);
        if (!payload)
          throw new MemError("invalid_argument", 'Name an event, as in: mem triggers explain "Bash: git push"');
        const chosen = selectMemories(memories, options.only);
        const verdicts = createMatcher(chosen, {
          root: context.project.root,
          onDiagnostic: (found) => diagnostics.push(found),
        }).explain(payload);
        const results = verdicts.map(({ memory: { store, path }, matched, ...verdict }) => {
          return { ...verdict, store, path, matched: toSnakeCase(matched) };
        });
        const showsAll = options.all === true || verdicts.length <= 10;
        const text = verdicts.length === 0 ? NO_MEMORIES : formatVerdicts(verdicts, payload.hook_event_name, showsAll);
        const fired = verdicts.filter((verdict) => verdict.fired);
        return {
          json: { event: payload.hook_event_name, verdicts: results, diagnostics },
          text: text + (await searchNote(context, options, payload, fired)),
          diagnostics: diagnostics.filter(({ file }) => !options.only || chosen.some(({ path }) => path === file)),
        };
      }),
    );
}

function formatVerdicts(verdicts: readonly Verdict[], event: string | undefined, showsAll: boolean): string {
  const isNear = ({ reason, matched }: Verdict): boolean =>
    Object.keys(matched).length > 0 || !/^(?:no-|events-)/.test(reason ?? "");
  const fired = verdicts.filter((verdict) => verdict.fired);
  const silent = verdicts.filter((verdict) => !verdict.fired && (showsAll || isNear(verdict)));
  const rows = [...fired, ...silent].map(({ name, fired, enforce, reason = "", matched }) => [
    !fired ? dim("silent") : enforce === "block" ? red("blocks") : green("fires"),
    name,
    [reason, describeMatched(matched)].filter(Boolean).join(": "),
  ]);
  const hidden = verdicts.length - rows.length;
  const total = `${event}: ${fired.length} of ${plural(verdicts.length, "memory", "memories")} fired.`;
  const rest = hidden > 0 ? dim(` Add --all to see the ${hidden} that came nowhere near.`) : "";
  return `${table(rows)}\n\n${total}${rest}`.trimStart();
}
