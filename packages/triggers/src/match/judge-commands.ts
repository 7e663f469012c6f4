import type { CommandLine, Invocation } from "@mem/core/internal/shell";
import type { View } from "../patterns/search.js";
import { lookaroundsIn, spellsOperator } from "../patterns/syntax.js";
import type { Hit, Rule, Trial } from "./rule.js";
import type { Target } from "./tool-call.js";
import type { Matched } from "./types.js";

/** A spec's match in a call. `command` is set where one command of a line matches by itself. */
export interface CallHit {
  hit?: Hit;
  command?: Invocation;
}

type Search = (views: readonly View[], skipPrinted?: boolean) => Hit | undefined;
type Veto = Pick<Matched, "negativePattern" | "excludedPattern">;

const MOST_CROSSINGS = 20;

/** Each command of a line that a spec matches. Where none does, the line as a whole may. */
export function* hitsIn(rule: Rule, trial: Trial, target: Target, skipPrinted: boolean): Generator<CallHit> {
  for (const spec of rule.memory.triggerPretool) {
    const { tool, pattern, onJson, inContext } = rule.spec(spec);
    if (tool !== "*" && !target.tools.includes(tool)) continue;
    const search: Search = (views, skip = skipPrinted) =>
      rule.findSpec(trial, [spec], { ...target, subject: () => views }, skip);
    const line = pattern === "" || onJson ? undefined : target.shell?.read();
    const isAlone = line !== undefined && line.commands.length > 0 && !(inContext && looksAtOthers(pattern, line));
    // `(?<!sudo )apt` must not be shown `sudo apt` without its wrapper.
    const viewsOf = (command: Invocation): View[] => formsOf(command, !pattern.includes("(?<!"));
    let isFound = false;
    for (const command of isAlone && search(line.commands.flatMap(viewsOf)) ? line.commands : []) {
      const hit = search(viewsOf(command), skipPrinted || command.hasParts);
      isFound ||= hit !== undefined;
      if (hit) yield { hit, command };
    }
    if (isFound) continue;
    const isStrict = isAlone && skipPrinted && rule.memory.enforce === "block";
    const hit = isStrict ? findAcross(line, search) : rule.findSpec(trial, [spec], target, skipPrinted);
    if (hit) yield { hit };
  }
}

/** Makes the function that says which of a rule's vetoes excuses a command, or without one, the whole call. */
export function openVetoes(rule: Rule, trial: Trial, target: Target): (command?: Invocation) => Veto | undefined {
  const { triggerNegative, excludePretool } = rule.memory;
  const vetoes = excludePretool.map((spec): [Veto, Search] => [
    { excludedPattern: spec },
    (views, skip) => rule.findSpec(trial, [spec], { ...target, subject: () => views }, skip),
  ]);
  if (triggerNegative) {
    const search: Search = (views, skip) => rule.find(trial, triggerNegative, "message", views, skip);
    vetoes.unshift([{ negativePattern: triggerNegative }, search]);
  }
  const onLine = new Map<Veto, boolean>();
  // A veto such as `\| tail` is about the line, and fits no command alone.
  const fitsLine = (veto: Veto, search: Search, { scripts, commands }: CommandLine): boolean => {
    const isAboutLine = (): boolean =>
      spellsOperator(veto.negativePattern ?? veto.excludedPattern ?? "") &&
      !search(commands.flatMap((command) => formsOf(command))) &&
      search(scripts) !== undefined;
    if (!onLine.has(veto)) onLine.set(veto, isAboutLine());
    return onLine.get(veto) === true;
  };
  return (command) =>
    vetoes.find(([veto, search]) =>
      command && target.shell
        ? excuses(search, command, rule.memory.enforce === "block") || fitsLine(veto, search, target.shell.read())
        : search(target.subject(rule.folder)),
    )?.[0];
}

/** A veto fits the command itself, or what runs it, or names the `cd` before it or a program that it is piped to. */
function excuses(search: Search, command: Invocation, isStrict: boolean): boolean {
  // For advice, an exclusion may also match an earlier command of the line, as `/tmp/` does in `cd /tmp/a && rm b`.
  if (!isStrict && search(command.setUp.map(({ typed }) => typed))) return true;
  const companions = [
    ...command.setUp.map(({ wrapped }) => `${wrapped.text} && ${command.typed.text}`),
    ...command.pipedTo.map(({ wrapped }) => wrapped.text),
  ];
  const runners = command.runners.flatMap((runner) => formsOf(runner));
  return (
    Boolean(search(formsOf(command)) ?? search(runners, true)) ||
    companions.some((text) => search([{ text }])?.at === 0)
  );
}

/**
 * A match that runs from one command into another counts if it needs that command's program or the operator between
 * them, as `curl.*sh` does. It does not if the other's arguments are enough: `git push && npm i --force`.
 */
function findAcross({ scripts }: CommandLine, search: Search): Hit | undefined {
  for (const { text, printed, commands } of scripts) {
    for (let tries = 0, from = 0; tries < MOST_CROSSINGS; tries++) {
      const hit = search([{ text, printed: [[0, from], ...printed.filter(([start]) => start >= from)] }]);
      if (!hit) break;
      const first = commands.findLast((command) => command.from <= hit.at && hit.at < command.to);
      const later = commands.filter((command) => first && command.from >= first.to);
      if (!first || later[0]?.setUp.includes(first)) return hit;
      const merged = [first.typed.text, ...later.flatMap(({ words }) => words.slice(1))].join(" ");
      if (!search([{ text: merged, printed: first.typed.printed }])) return hit;
      from = first.to;
    }
  }
  return undefined;
}

/** Whether a pattern's `(?!…)` or `(?<!…)` is about an operator or another program of the line, as in `test(?!.*tail)`. */
function looksAtOthers(pattern: string, { commands }: CommandLine): boolean {
  const text = lookaroundsIn(pattern);
  const words = new Set(text.replace(/\\./g, " ").match(/[\w-]+/g));
  const names = (program: string): boolean => words.has(program.split("=")[0] ?? "");
  return spellsOperator(text) || commands.some(({ programs }) => programs.some(names));
}

function formsOf({ typed, wrapped, bare }: Invocation, withBare = true): View[] {
  const forms = [typed, wrapped, ...(withBare ? bare : [])];
  return forms.filter(({ text }, i) => text !== "" && text !== forms[i - 1]?.text);
}
