import type { Sighting } from "../conversation.js";
import { masked } from "../text.js";
import { type Blame, blame, NO_PATH } from "./blame.js";
import {
  type Command,
  commandsOf,
  editsFiles,
  headOf,
  isFlag,
  isScratch,
  isUnderTest,
  isViewer,
  mentions,
  onlyLooks,
  type ParseShell,
  unwrapped,
  withoutLongTexts,
} from "./commands.js";
import { doWithout, findFix } from "./find-fix.js";
import { type Attempt, type Fix, retryOf, type Warning } from "./fix.js";
import {
  type ErrorLine,
  edgesOf,
  neverFinished,
  patternOf,
  readError,
  SHELL_SAYS,
  SPEAKS_TO_AGENT,
} from "./read-error.js";
import { riskOf } from "./risk.js";
import { addsDependency } from "./set-up-first.js";
import { otherWay, smallestChange } from "./smallest-change.js";

/** A failed call, and what came of it. All its text is masked and cut short. */
export interface Episode extends Sighting {
  command: string;
  error: ErrorLine;
  /** The failed program with its subcommand. */
  program: string;
  /** The error line, without what changes from one call to the next. */
  signature: string;
  /** The call that worked. */
  worked?: string;
  /** The start of its output. */
  workedOutput?: string;
  fix?: Fix;
  /** A failure that needs no way round: files were edited and it went away, or the call only looked for something. */
  isPassing?: boolean;
}

/** A call that a lesson warns of worked. */
export interface HarmlessCall extends Sighting {
  key: string;
}

export interface Watch extends Warning {
  key: string;
}

/** What must be kept between the calls of one conversation. It is plain JSON. */
export interface CallState {
  open?: OpenFailure[];
  /** The keys of the warnings about which this conversation has no more to say. */
  settled?: string[];
}

interface OpenFailure {
  episode: Episode;
  output: string;
  folder?: string;
  /** How many shell calls have followed it. */
  age: number;
  between: string[];
  edited?: boolean;
  /** Where a later call has left the shell. */
  movedTo?: string;
}

interface LaterCall {
  line: string;
  commands: Command[];
  isClean: boolean;
  /** It got as far as a report on tests or on source lines. */
  reachedCode: boolean;
}

export interface ShellCall extends Sighting {
  command: string;
  /** The folder that the call itself names, apart from its command. */
  folder?: string;
  output: string;
  error: boolean;
}

export interface CallFindings {
  episodes: Episode[];
  passes: HarmlessCall[];
}

const MOST = { open: 4, age: 8, command: 1000, output: 3000 };
const HIDES_ERRORS = /2> ?\/dev\/null|\|\||\| ?(?:grep|rg|wc)\b/;
/** Words that output may suggest without a person having to look. */
const ORDINARY = /^(?:--?[\w-]*|@[\w-]+\/[\w-]+|npm|pnpm|yarn|bun|uv|poetry|bundle|cargo|go|make|mise|git|python3?)$/;

/** After an edit, a call that works shows that the code was mended. */
export function noteEdit(state: CallState): void {
  for (const failure of state.open ?? []) failure.edited = true;
}

/** A cheap test of whether `followCall` could find or change anything. */
export function mayAffectLearning(state: CallState, call: ShellCall, watches: readonly Watch[]): boolean {
  return Boolean(
    state.open?.length || readError(call.output, call.error) || dueWatches(state, call, watches).length > 0,
  );
}

/** Takes in one finished shell call. An episode is given when it fails, and again when a later call settles it. */
export function followCall(
  state: CallState,
  call: ShellCall,
  watches: readonly Watch[],
  parseShell: ParseShell,
): CallFindings {
  const found: CallFindings = { episodes: [], passes: [] };
  if (neverFinished(call.output)) return found;
  const error = readError(call.output, call.error);
  const watched = error || call.error ? [] : dueWatches(state, call, watches);
  if (!error && watched.length === 0 && !state.open?.length) return found;

  const whole = masked(call.command, Number.POSITIVE_INFINITY);
  const line = (whole.length > MOST.command ? withoutLongTexts(whole) : whole).slice(0, MOST.command);
  const commands = commandsOf(line, parseShell, call.folder).map((each) => unwrapped(each, error?.line));
  const blamed = error && blame(commands, error);
  // A test that now runs and fails has got past the mistake.
  const gotPast = !(blamed && error.namesCause) && (!call.error || call.output.length > 200 || error?.isAboutCode);
  const isClean = !call.error && !blamed;
  const reachedCode = Boolean(error?.isAboutCode);
  const mendsFiles = editsFiles(whole) || commands.some(addsDependency);
  const onlyLooked = commands.every(onlyLooks);
  state.open = (state.open ?? []).filter((failure) => {
    if (mendsFiles && !editsFiles(failure.episode.command)) failure.edited = true;
    const settled =
      gotPast &&
      error?.line !== failure.episode.error.line &&
      settle(failure, { line, commands, isClean, reachedCode }, parseShell);
    if (settled && (settled.fix || !settled.error.isAboutCode))
      found.episodes.push({ ...settled, ...(settled.worked && { workedOutput: masked(call.output, 200) }) });
    const isClosed = settled && (settled.worked ? settled.fix?.isSure !== false : !settled.fix);
    if (settled) failure.episode = settled;
    if (isClean && commands.length === 1 && commands[0]?.words[0] === "cd") failure.movedTo = commands[0].words[1];
    if (isClean && !onlyLooked) failure.between.push(line);
    // A read-only command ages the failure by half a step, since agents look around before they find the fix.
    failure.age += onlyLooked ? 0.5 : 1;
    return !isClosed && failure.age < MOST.age;
  });

  const { conversation, id, at } = call;
  if (error && blamed && !isExperiment(blamed, error)) {
    const { command, rejected } = blamed;
    const episode: Episode = {
      ...{ conversation, id, at, command: line },
      error: { ...error, line: masked(error.line, 300) },
      // One summary of failing tests is like another, whatever the cause.
      signature: error.isAboutCode ? `${conversation} ${id}` : signatureOf(masked(error.line, 300), command),
      program: command.words.slice(0, /^[a-z]+$/.test(command.words[1] ?? "") ? 2 : 1).join(" "),
      ...(!rejected &&
        ((isViewer(command) && !isMisuse(command, error)) || error.isAboutCode || NO_PATH.test(error.line)) && {
          isPassing: true,
        }),
    };
    // Failing tests are only worth keeping if a change to the call alone makes them pass.
    if (!error.isAboutCode) found.episodes.push(episode);
    const output = masked(edgesOf(call.output), MOST.output);
    state.open = [...state.open, { episode, output, folder: call.folder, age: 0, between: [] }].slice(-MOST.open);
  }
  for (const watch of watched) {
    const isHeeded = watch.unless?.some((text) => line.includes(text));
    const works =
      !isHeeded &&
      !HIDES_ERRORS.test(line) &&
      commandsOf(line, parseShell).some((each) => isWarnedOf(each, watch) || isWarnedOf(unwrapped(each), watch));
    if (works) found.passes.push({ conversation, id, at, key: watch.key });
    if ((works || isHeeded) && watch.dependsOnState) state.settled = [...(state.settled ?? []), watch.key];
  }
  return found;
}

/** The shell, or a program that only prints, objects to how it was called. */
function isMisuse({ words }: Command, { line }: ErrorLine): boolean {
  return line.startsWith(`${words[0]}:`) || SHELL_SAYS.test(line);
}

function isExperiment({ command, rejected }: Blame, { namesCause }: ErrorLine): boolean {
  return isScratch(command) || (isUnderTest(command) && (rejected !== undefined || !namesCause));
}

function dueWatches({ settled }: CallState, { command }: ShellCall, watches: readonly Watch[]): Watch[] {
  return watches.filter(
    ({ key, runs, unless }) =>
      !settled?.includes(key) &&
      (runs.every((word) => command.includes(word)) || unless?.some((text) => command.includes(text))),
  );
}

function isWarnedOf({ words }: Command, { runs }: Warning): boolean {
  const isSame = headOf(runs, 2).every((word, at) => words[at] === word);
  return isSame && runs.every((run) => words.some((word) => word === run || word.startsWith(`${run}=`)));
}

function settle(
  { episode, output, folder, age, between, edited, movedTo }: OpenFailure,
  { line, commands, isClean, reachedCode }: LaterCall,
  parseShell: ParseShell,
): Episode | undefined {
  const failed = commandsOf(episode.command, parseShell, folder).map((each) => unwrapped(each, episode.error.line));
  const blamed = blame(failed, episode.error, commands);
  if (!blamed) return undefined;
  const attempt: Attempt = {
    ...{ ...blamed, error: episode.error, output, failed, failedLine: episode.command },
    ...{
      worked: commands.map((each) => ({ ...each, folder: each.folder ?? movedTo })),
      workedLine: line,
      isNext: age <= 2,
      isClean,
    },
    between: between.flatMap((earlier) => commandsOf(earlier, parseShell)),
  };
  const counts = isClean || episode.error.namesCause;
  const known = counts ? findFix(attempt) : undefined;
  const { namesCause } = episode.error;
  const mayGuess = !episode.fix && (isClean || (reachedCode && namesCause)) && (!edited || namesCause);
  const fix = known ?? (mayGuess ? (smallestChange(attempt) ?? (edited ? undefined : otherWay(attempt))) : undefined);
  // If files were edited in between, the edit may be the real fix. Credit the call only if the error blames it.
  if (fix && (!edited || blamed.rejected || (episode.error.namesCause && !fix.key.startsWith("first ")))) {
    const isDictated = fix.adds.some(
      (word) =>
        (canRun(word, commands) || SPEAKS_TO_AGENT.test(episode.error.line)) && isNewIn(output, word, episode.command),
    );
    // `-r` is harmless until it follows `rm`.
    const advised = isFlag(fix.adds[0] ?? "") ? [...headOf(blamed.command.words, 2), ...fix.adds] : fix.adds;
    const risk = riskOf(advised.join(" ")) ?? fix.risk ?? (isDictated ? "came from tool output" : undefined);
    return { ...episode, isPassing: undefined, worked: line, fix: { ...fix, risk } };
  }
  const retry = retryOf(attempt);
  if (!isClean) return undefined;
  // `make build` is like `make check`, and is no second try at it.
  if (!retry?.words.includes(headOf(blamed.command.words).at(-1) ?? "")) {
    const stopgap = episode.fix ? undefined : doWithout(attempt);
    return stopgap && { ...episode, fix: stopgap };
  }
  if (edited) return { ...episode, fix: undefined, isPassing: true };
  // Working on a second try, with nothing changed, teaches nothing.
  if (line === episode.command && between.length === 0) return undefined;
  if (retry.words.join() === blamed.command.words.join()) return { ...episode, fix: undefined, worked: line };
  return age <= 1 ? { ...episode, fix: episode.fix ?? doWithout(attempt), worked: line } : undefined;
}

/** A program, a path or a setting, unlike a flag or a name, can make anything run. */
function canRun(word: string, commands: readonly Command[]): boolean {
  return !ORDINARY.test(word) && (/[/=.]/.test(word) || commands.some(({ words }) => words[0] === word));
}

function isNewIn(output: string, word: string, failedLine: string): boolean {
  return mentions(output, word) && !mentions(failedLine, word);
}

function signatureOf(error: string, { words }: Command): string {
  // Keep the path in a "no such file" error: without it, all such errors would look alike.
  if (NO_PATH.test(error)) return patternOf(error, { keepsPaths: true });
  const operands = words.slice(headOf(words).length).filter((word) => word.length > 3 && !isFlag(word));
  return patternOf(operands.reduce((line, word) => (mentions(line, word) ? line.replaceAll(word, "*") : line), error));
}
