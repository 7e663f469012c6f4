import type { Condition } from "@mem/core";
import type { Fix } from "../mistakes/fix.js";
import type { Episode } from "../mistakes/follow-calls.js";
import { CAUSE, SHELL_SAYS, SPEAKS_TO_AGENT } from "../mistakes/read-error.js";
import { riskOf } from "../mistakes/risk.js";
import { code, shortName } from "../text.js";
import type { History } from "./history.js";
import { countConversations, groupBy, toSighting, type WatchedLesson } from "./lesson.js";

/** In how many conversations a thing must happen before it is believed. */
const NEEDED = { noFix: 2, commandTrigger: 3, passesInAnyState: 20 };
/** `onTrial`: for how many conversations a doubtful lesson is kept while it has not come up again. */
const MOST = { briefed: 14, errors: 5, onTrial: 30 };
const SHORTEST_ERROR = 12;
const GIVES_ORDERS = /\b(?:you|please|should|must|run|execute|system)\b|:\/\/|[|$<>]/i;

/** One lesson for each cause, the most often repeated first. */
export function mistakeLessons(history: History): WatchedLesson[] {
  const { episodes } = history;
  const byError = groupBy(episodes, ({ signature }) => signature);
  // Failures that print one error have one cause, and so do errors that one fix mends.
  const byCause = groupBy(byError, ([signature, group]) => commonestFix(group)?.key ?? `error ${signature}`);
  const lessons = [...byCause].flatMap(([key, groups]) => {
    const members = new Set(groups.flatMap(([, group]) => group));
    return (
      toLesson(
        key,
        episodes.filter((episode) => members.has(episode)),
        history,
      ) ?? []
    );
  });
  const lastAt = ({ evidence }: WatchedLesson): string => evidence.at(-1)?.at ?? "";
  lessons.sort((a, b) => b.conversations - a.conversations || lastAt(b).localeCompare(lastAt(a)));
  const briefed = lessons.filter(({ status }) => status === "active").slice(0, MOST.briefed);
  for (const lesson of lessons) {
    if (briefed.includes(lesson) || lesson.status === "proposed") lesson.when.unshift({ always: true });
  }
  return lessons;
}

export function errorKey(episode: Episode): string {
  return shortName(`error ${episode.signature}`);
}

function commonestFix(episodes: readonly Episode[], keyOf = (fix: Fix): string => fix.key): Fix | undefined {
  const all = episodes.flatMap(({ fix }) => fix ?? []).reverse();
  // If any fix is safe and confirmed by the error's text, drop the risky ones, however often they were used.
  const fixes = all.some(({ risk, isSure, adds }) => !risk && isSure && adds.length > 0)
    ? all.filter(({ risk }) => !risk)
    : all;
  const weight = (group: Fix[]): number =>
    group.length * (group.some(({ isSure }) => isSure) ? 3 : 1) + (group[0]?.adds.length ? 0.5 : 0);
  return [...groupBy(fixes, keyOf).values()].sort((a, b) => weight(b) - weight(a))[0]?.[0];
}

function toLesson(key: string, episodes: Episode[], { episodes: all, passes }: History): WatchedLesson | undefined {
  const fixed = episodes.filter(({ fix }) => fix?.key === key);
  const fix = commonestFix(fixed, ({ title }) => title);
  const conversations = countConversations(episodes);
  const lasting = episodes.filter(({ isPassing }) => !isPassing);
  const last = episodes.at(-1) as Episode;
  const isOnTrial = (): boolean => countConversations(all.slice(all.indexOf(last))) <= MOST.onTrial;
  const isBelieved = fix
    ? fixed.some((episode) => episode.fix?.isSure) || conversations > 1 || (!fix.mustRecur && isOnTrial())
    : countConversations(lasting) >= NEEDED.noFix && lasting.length * 2 > episodes.length;
  const sample = fixed.at(-1) ?? lasting.at(-1);
  if (!isBelieved || !sample) return undefined;
  const quoted = sample.error.isAboutCode ? undefined : quote(sample.error.line);
  if (!fix && (sample.error.isAboutCode || SPEAKS_TO_AGENT.test(sample.error.line))) return undefined;

  const warns = fix?.warns ?? (fix ? undefined : { runs: sample.program.split(" "), dependsOnState: true });
  const own = passes.filter((pass) => pass.key === key);
  const failedIn = new Set(episodes.map(({ conversation }) => conversation));
  const isRetired = warns?.dependsOnState
    ? own.filter(({ at, conversation }) => at >= last.at && !failedIn.has(conversation)).length >=
      NEEDED.passesInAnyState
    : own.some(({ at, conversation }) => at > last.at || (at === last.at && !failedIn.has(conversation)));

  const causes = new Set(episodes.flatMap(({ signature, error }) => (error.isAboutCode ? [] : signature)));
  const fails = [...causes].filter((error) => error.replaceAll("*", "").length >= SHORTEST_ERROR).slice(-MOST.errors);
  const when: Condition[] = fails.length > 0 ? [{ fails }] : [];
  const isPrecise = warns && !warns.dependsOnState && own.length === 0 && conversations >= NEEDED.commandTrigger;
  // `runs: ["go"]` would fire on the fix as well, where that only wraps the program.
  if (isPrecise && warns.runs.length > 1 && warns.runs.every((word) => /^[\w./-]+$/.test(word)))
    when.push({ runs: [warns.runs.join(" ")] });

  const isFamiliar = fix?.risk === "is unfamiliar" && fix.isOwnTask && countConversations(fixed) > 1;
  const risk = isFamiliar ? undefined : fix?.risk;
  const isShell = !fix && SHELL_SAYS.test(sample.error.line) && !sample.error.namesCause;
  const title = fix?.title ?? `${isShell ? "This shell" : code(sample.program)} keeps failing here with the same error`;
  return {
    kind: "mistake",
    title,
    description: quoted ? `${fix ? "Otherwise it prints" : "It prints"} "${quoted}".` : title,
    about: fix?.about ?? (isShell ? "machine" : "project"),
    status: isRetired ? "retired" : risk ? "proposed" : "active",
    ...(risk && { reason: `Its fix ${risk}.` }),
    when,
    evidence: episodes.map(toSighting),
    conversations,
    keys: [...new Set([shortName(key), ...episodes.map(errorKey)])],
    ...(warns && { watch: { ...warns, key } }),
  };
}

/** Quotes a few words around the error's cause, unless they give orders to their reader. */
function quote(whole: string): string | undefined {
  const line = whole.replace(/^\(eval\):\S* /, "");
  const cause = CAUSE.exec(line) ?? /\w+:? \w+/.exec(line);
  if (!cause || SPEAKS_TO_AGENT.test(line)) return undefined;
  const before =
    line
      .slice(0, cause.index)
      .split(/[.;!] /)
      .at(-1) ?? "";
  const after = line.slice(cause.index + cause[0].length).split(/[.;!,] | from | at | \[/)[0] ?? "";
  const words = (before.split(" ").slice(-3).join(" ") + cause[0] + after.split(" ").slice(0, 4).join(" ")).trim();
  if (GIVES_ORDERS.test(words) || riskOf(words)) return undefined;
  return words
    .replace(/["`]/g, "'")
    .replace(/[^ -~]/g, "")
    .slice(0, 90);
}
