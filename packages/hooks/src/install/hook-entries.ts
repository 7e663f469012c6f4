import { fileError } from "@mem/core/internal";
import type { CommandHooks, CommandLines, HostLayout } from "../hosts/contract.js";
import { defined, type Json, recordOf, textOf } from "../json-values.js";
import { isMemHookLine } from "./hook-command.js";
import { type JsonPath, removeValue, setValue } from "./json-edits.js";
import { assertRestKept, objectIn, parseSettings } from "./settings-file.js";

/** A settings file, and the lines that we would register in it. */
export interface HookTarget {
  file: string;
  layout: HostLayout;
  hooks: CommandHooks;
  lines: CommandLines;
}

export interface OwnHook {
  event: string;
  command: string;
  /** The fields whose command is not the target's. */
  outdated: [field: string, command: string | undefined][];
  /** Of the object that holds the command. */
  path: JsonPath;
  /** What to remove: the whole group, unless the user put other hooks in it. */
  entryPath: JsonPath;
}

export function findOwnHooks(text: string, target: HookTarget): OwnHook[] {
  const { grouped } = target.hooks;
  const wanted = Object.entries(target.hooks.commands(target.lines));
  const [field = "", line] = wanted[0] ?? [];
  return Object.entries(eventsIn(text, target)).flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
      const entryPath = ["hooks", event, index];
      const hooks = grouped ? recordOf(entry).hooks : [entry];
      return (Array.isArray(hooks) ? hooks : []).flatMap((hook, position, all) => {
        const command = textOf(recordOf(hook)[field]);
        if (command === undefined || (command !== line && !isMemHookLine(command))) return [];
        const outdated = wanted.filter(([key, value]) => hook[key] !== value);
        const path = grouped ? [...entryPath, "hooks", position] : entryPath;
        return [{ event, command, outdated, path, entryPath: all.length > 1 ? path : entryPath }];
      });
    }),
  );
}

/** One hook of ours on each event. One that is there keeps its place and its timeout, and gets the current command. */
export function withOwnHooks(original: string, target: HookTarget): string {
  const { file, layout, hooks, lines } = target;
  const needsVersion = !hooks.grouped && !("version" in parseSettings(original, file, layout));
  let text = needsVersion ? setValue(original, ["version"], 1) : original;
  const found = findOwnHooks(text, target);
  const surplus = found.filter(
    (hook) => !hooks.events.includes(hook.event) || found.find(({ event }) => event === hook.event) !== hook,
  );
  text = without(text, surplus, target);
  for (const event of hooks.events) {
    const own = findOwnHooks(text, target).find((hook) => hook.event === event);
    const { [event]: entries = [] } = eventsIn(text, target);
    if (!Array.isArray(entries)) {
      throw fileError("invalid_settings", file, `hooks.${event} must be a list. Correct it, then try again.`);
    }
    if (!own)
      text = setValue(text, ["hooks", event, entries.length], hooks.entry(event, defined(hooks.commands(lines))));
    for (const [key, value] of own?.outdated ?? []) {
      const path = [...(own?.path ?? []), key];
      text = value === undefined ? removeValue(text, path) : setValue(text, path, value);
    }
  }
  return checked(original, text, target);
}

export function withoutOwnHooks(original: string, target: HookTarget): string {
  const text = without(original, findOwnHooks(original, target), target);
  const keys = Object.keys(parseSettings(text, target.file, target.layout));
  const hadOnlyOurs = text !== original && !target.hooks.grouped && keys.join() === "version";
  return checked(original, hadOnlyOurs ? removeValue(text, ["version"]) : text, target);
}

function eventsIn(text: string, { file, layout }: HookTarget): Json {
  return objectIn(parseSettings(text, file, layout).hooks, file, "hooks");
}

/** From the last to the first, and looked up afresh, since a removal can leave a group with only ours in it. */
function without(original: string, hooks: readonly OwnHook[], target: HookTarget): string {
  return hooks.reduceRight((text, { path }) => {
    const hook = findOwnHooks(text, target).find((each) => each.path.join() === path.join());
    return hook ? removeValue(text, hook.entryPath) : text;
  }, original);
}

function checked(before: string, after: string, target: HookTarget): string {
  const othersIn = (text: string): unknown => {
    const { hooks: _hooks, ...rest } = parseSettings(text, target.file, target.layout);
    const own = new Set(findOwnHooks(text, target).map(({ path }) => path.join()));
    const others = Object.entries(eventsIn(text, target)).flatMap(([event, entries]) =>
      [entries].flat().flatMap((entry, index): unknown[] => {
        const { hooks, ...group } = recordOf(entry);
        if (!Array.isArray(hooks)) return own.has(`hooks,${event},${index}`) ? [] : [{ event, entry }];
        return hooks.flatMap((hook, at) =>
          own.has(`hooks,${event},${index},hooks,${at}`) ? [] : { event, group, hook },
        );
      }),
    );
    return [target.hooks.grouped ? rest : { ...rest, version: undefined }, others];
  };
  return assertRestKept(target.file, before, after, othersIn);
}
