import type { Storage } from "@mem/core";
import { type FastStorage, LINE_FEED, shortHash, stampOf } from "@mem/core/internal";
import { checkLogSize, EXPERIENCE_PATH, type LogLine, noProgress, readLogLines } from "@mem/core/internal/experience";
import { readWholeLog } from "../log/follow-log.js";
import { type OwnLogOptions, ownLinesIn, ownLogPath } from "../log/own-log.js";
import { taskOf } from "../log/signature.js";
import { addToLatest, MOST_KEPT, type RoutedRun, toRouted } from "../route/latest-runs.js";
import type { NameOf } from "../skills/names.js";
import { advancedBy, notFollowed, onlyGrew } from "./followed-file.js";
import type { Manifest, ModelFiles } from "./model-files.js";

export type LogState = Pick<Manifest, "log" | "own" | "progress" | "names" | "runs">;

/** The lines of one piece are held until their skills' saved runs are loaded. */
const PIECE_BYTES = 1 << 19;

export function emptyLogState(): LogState {
  return { log: notFollowed(), own: notFollowed(), progress: noProgress(), names: [], runs: [] };
}

/**
 * Applies the lines that the log has gained, up to about `mostBytes` of them. If anything that was read before has
 * changed, it starts again. `changed` holds the latest runs of each skill that was touched.
 */
export async function readNewRuns(
  { storage, state, mainRoot }: OwnLogOptions & { storage: Storage },
  modelFiles: ModelFiles,
  earlier: LogState,
  mostBytes: number,
  nameOf: NameOf,
): Promise<{ next: LogState; changed: Map<string, RoutedRun[]> }> {
  const changed = new Map<string, RoutedRun[]>();
  const ownPath = ownLogPath(mainRoot);
  // Stamps are taken first, so that a line added meanwhile shows next time.
  const stamp = await stampOf(storage, EXPERIENCE_PATH);
  const ownStamp = state ? await stampOf(state, ownPath).catch(() => "") : "";
  if (stamp === earlier.log.stamp && ownStamp === earlier.own.stamp) return { next: earlier, changed };

  const own = (ownStamp !== "" && (await state?.read(ownPath).catch(() => undefined))) || new Uint8Array();
  const { start, bytes } = await readUnread(storage, onlyGrew(earlier.own, own) ? earlier : emptyLogState());
  const [progress, saved] = [structuredClone(start.progress), new Map(start.runs)];
  const names = new Map(start.names);
  const options = { ownLines: own.length > 0 ? ownLinesIn(own) : undefined };

  function take(line: LogLine): boolean {
    const logged = "run" in line ? line.run.skill : line.skill;
    const skill = nameOf(logged);
    names.set(logged, skill);
    const latest = changed.get(skill) ?? [];
    if ("run" in line) {
      addToLatest(latest, { ...toRouted(line.run), skill });
      changed.set(skill, latest);
      return true;
    }
    const place = latest.findLastIndex(({ id }) => id === line.corrects);
    const { status, confidence, signals } = line.verdict;
    if (place >= 0) latest[place] = { ...(latest[place] as RoutedRun), status, confidence, signals };
    // The run may be among those that were forgotten.
    return place >= 0 || latest.length === MOST_KEPT;
  }

  let at = 0;
  let isAtEnd = false;
  while (!isAtEnd && at < mostBytes) {
    const end = bytes.indexOf(LINE_FEED, at + PIECE_BYTES) + 1 || bytes.length;
    const piece = bytes.subarray(at, end);
    for (const skill of start.runs.some(([skill]) => !changed.has(skill)) ? [...skillsIn(piece)].map(nameOf) : []) {
      const part = saved.get(skill);
      if (part && !changed.has(skill)) changed.set(skill, await readRuns(modelFiles, part));
    }
    at += readLogLines(piece, progress, take, options);
    isAtEnd = end === bytes.length;
  }

  for (const [skill, latest] of changed) saved.set(skill, await writeRuns(modelFiles, skill, latest));
  const log = advancedBy(start.log, bytes.subarray(0, at), isAtEnd ? stamp : undefined);
  return {
    next: {
      log,
      own: advancedBy(start.own, own.subarray(start.own.length), ownStamp),
      progress,
      names: [...names],
      runs: [...saved],
    },
    changed,
  };
}

/** The state to go on from, which is an empty one unless the log only grew, and the bytes that follow it. */
async function readUnread(storage: FastStorage, earlier: LogState): Promise<{ start: LogState; bytes: Uint8Array }> {
  const { length, crc } = earlier.log;
  if (length > 0 && storage.crcOfStart?.(EXPERIENCE_PATH, length) === crc) {
    const bytes = (await storage.read(EXPERIENCE_PATH, { offset: length })) ?? new Uint8Array();
    checkLogSize(length + bytes.length, EXPERIENCE_PATH);
    return { start: earlier, bytes };
  }
  const whole = await readWholeLog(storage);
  return onlyGrew(earlier.log, whole)
    ? { start: earlier, bytes: whole.subarray(length) }
    : { start: emptyLogState(), bytes: whole };
}

export async function readRuns(modelFiles: ModelFiles, part: Manifest["runs"][number][1]): Promise<RoutedRun[]> {
  return JSON.parse(new TextDecoder().decode(await modelFiles.read(part)));
}

/** A run that has only keywords is saved with their terms, so that its skill's next run does not stem them all again. */
function writeRuns(modelFiles: ModelFiles, skill: string, latest: RoutedRun[]): Promise<Manifest["runs"][number][1]> {
  for (const run of latest) if (run.terms.length === 0) run.terms = taskOf(run).terms;
  return modelFiles.write(`runs-${shortHash(skill)}`, [new TextEncoder().encode(JSON.stringify(latest))]);
}

function skillsIn(piece: Uint8Array): Set<string> {
  const skills = new Set<string>();
  readLogLines(piece, noProgress(), (line) => Boolean(skills.add("run" in line ? line.run.skill : line.skill)));
  return skills;
}
