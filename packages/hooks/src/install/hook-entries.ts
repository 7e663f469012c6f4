import { fileError } from "@mem/core/internal";
import { recordOf } from "../json-values.js";
import { isMemHookLine } from "./hook-command.js";
import type { HostLayout } from "./host-layouts.js";
import { type JsonPath, removeValue, setValue } from "./json-edits.js";
import { objectIn, parseSettings } from "./settings-file.js";

/** A settings file, and the line that we would register in it. */
export interface HookTarget {
  file: string;
  layout: HostLayout;
  line: string;
}

export interface OwnHook {
  event: string;
  command: string;
  /** Of the object that holds the command. */
  path: JsonPath;
  /** What to remove: the whole group, unless the user put other hooks in it. */
  entryPath: JsonPath;
}

export function findOwnHooks(text: string, target: HookTarget): OwnHook[] {
  return Object.entries(eventsIn(text, target)).flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
      const entryPath = ["hooks", event, index];
      const hooks = target.layout.grouped ? recordOf(entry).hooks : [entry];
      return (Array.isArray(hooks) ? hooks : []).flatMap((hook, position, all) => {
        const { command } = recordOf(hook);
        if (typeof command !== "string" || (command !== target.line && !isMemHookLine(command))) return [];
        const path = target.layout.grouped ? [...entryPath, "hooks", position] : entryPath;
        return [{ event, command, path, entryPath: all.length > 1 ? path : entryPath }];
      });
    }),
  );
}

/** One hook of ours on each event. One that is there keeps its place and its timeout, and gets the current command. */
export function withOwnHooks(original: string, target: HookTarget): string {
  const { file, layout, line } = target;
  const needsVersion = !layout.grouped && !("version" in parseSettings(original, file, layout.allowsComments));
  let text = needsVersion ? setValue(original, ["version"], 1) : original;
  const found = findOwnHooks(text, target);
  const surplus = found.filter(
    (hook) => !layout.events.includes(hook.event) || found.find(({ event }) => event === hook.event) !== hook,
  );
  text = without(text, surplus);
  for (const event of layout.events) {
    const own = findOwnHooks(text, target).find((hook) => hook.event === event);
    const { [event]: entries = [] } = eventsIn(text, target);
    if (!Array.isArray(entries)) {
      throw fileError("invalid_settings", file, `hooks.${event} must be a list. Correct it, then try again.`);
    }
    if (!own) text = setValue(text, ["hooks", event, entries.length], layout.entry(event, line));
    else if (own.command !== line) text = setValue(text, [...own.path, "command"], line);
  }
  return text;
}

export function withoutOwnHooks(original: string, target: HookTarget): string {
  const text = without(original, findOwnHooks(original, target));
  const keys = Object.keys(parseSettings(text, target.file, target.layout.allowsComments));
  return text !== original && keys.join() === "version" ? removeValue(text, ["version"]) : text;
}

function eventsIn(text: string, { file, layout }: HookTarget): Record<string, unknown> {
  return objectIn(parseSettings(text, file, layout.allowsComments).hooks, file, "hooks");
}

/** From the last to the first, so that each path still holds. */
function without(text: string, hooks: readonly OwnHook[]): string {
  return hooks.reduceRight((rest, { entryPath }) => removeValue(rest, entryPath), text);
}
