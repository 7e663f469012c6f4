import type { Diagnostic, Storage } from "@mem/core";
import {
  checkLogSize,
  createLogParser,
  EXPERIENCE_PATH,
  type Experience,
  type LogParser,
  logAsUtf8,
  MEMENTO_FOLDER,
} from "@mem/core/internal/experience";
import type { NameOf } from "../skills/names.js";
import { type OwnLogOptions, openOwnLog } from "./own-log.js";

/** The runs of a log that other processes also write. */
export interface FollowedLog {
  /** Reads what was appended since the last call, or everything again if the file was rewritten. */
  catchUp(): Promise<void>;
  entries(): readonly Experience[];
  /** The names of the skills that have runs. */
  skills(): string[];
  /** One skill's runs in the order written. The same array comes back until they change. */
  entriesOf(skill: string): readonly Experience[];
  /** One skill's runs with a known outcome, oldest first. The same array comes back until they change. */
  runsOf(skill: string): readonly Experience[];
  /** Whether the text of this run is in the user's own log. */
  isPrivate(id: string): boolean;
  diagnostics(): Diagnostic[];
}

/** The last bytes read are read again each time. If they differ, the file is no longer the one that was followed. */
const OVERLAP = 1024;
const NO_RUNS: readonly Experience[] = [];

export async function readWholeLog(storage: Storage): Promise<Uint8Array> {
  const listed = (await storage.list(MEMENTO_FOLDER)).find(({ path }) => path === EXPERIENCE_PATH);
  checkLogSize(listed?.size ?? 0, EXPERIENCE_PATH);
  return logAsUtf8((await storage.read(EXPERIENCE_PATH)) ?? new Uint8Array());
}

export function followLog(storage: Storage, options: OwnLogOptions = {}, nameOf: NameOf = (name) => name): FollowedLog {
  const own = openOwnLog(options);
  const newParser = (): LogParser => createLogParser(EXPERIENCE_PATH, options.state && own.lineOf);
  let parser = newParser();
  let [offset, overlap] = [0, new Uint8Array()];
  let turn: Promise<void> = Promise.resolve();
  const positions = new Map<string, number[]>();
  const bySkill = new Map<string, readonly Experience[]>();
  const known = new WeakMap<readonly Experience[], readonly Experience[]>();

  async function readOn(): Promise<void> {
    let bytes = offset === 0 ? undefined : await storage.read(EXPERIENCE_PATH, { offset: offset - overlap.length });
    if (!bytes || !overlap.every((byte, i) => bytes?.[i] === byte)) {
      bytes = await readWholeLog(storage);
      [parser, offset, overlap] = [newParser(), 0, new Uint8Array()];
      positions.clear();
      bySkill.clear();
    }
    if (bytes.length === overlap.length) return;
    await own.catchUp();
    const before = parser.entries.length;
    const { consumed, changed } = parser.feed(bytes.subarray(overlap.length));
    const end = overlap.length + consumed;
    [offset, overlap] = [offset + consumed, bytes.slice(Math.max(0, end - OVERLAP), end)];
    for (const position of changed) bySkill.delete(nameOf((parser.entries[position] as Experience).skill));
    for (let position = before; position < parser.entries.length; position++) {
      const skill = nameOf((parser.entries[position] as Experience).skill);
      const earlier = positions.get(skill);
      if (earlier) earlier.push(position);
      else positions.set(skill, [position]);
    }
  }

  function entriesOf(skill: string): readonly Experience[] {
    const named = (run: Experience): Experience => (run.skill === skill ? run : { ...run, skill });
    const entries =
      bySkill.get(skill) ?? positions.get(skill)?.map((at) => named(parser.entries[at] as Experience)) ?? NO_RUNS;
    bySkill.set(skill, entries);
    return entries;
  }

  return {
    catchUp() {
      // Two reads from one offset would take the same lines twice.
      turn = turn.then(readOn, readOn);
      return turn;
    },
    entries: () => parser.entries,
    skills: () => [...positions.keys()],
    entriesOf,
    runsOf(skill) {
      const entries = entriesOf(skill);
      if (!known.has(entries)) known.set(entries, knownInOrder(entries));
      return known.get(entries) as readonly Experience[];
    },
    isPrivate: (id) => own.lineOf(id) !== undefined,
    diagnostics: () => parser.diagnostics(),
  };
}

/** The runs with a known outcome, sorted by time, which a merged log is not. */
export function knownInOrder(entries: readonly Experience[]): Experience[] {
  return entries
    .filter(({ status }) => status !== "unknown")
    .map((run) => ({ run, time: Date.parse(run.ts) }))
    .sort((a, b) => a.time - b.time)
    .map(({ run }) => run);
}
