import type { Storage } from "@mem/core";
import { inTurn, isMemoryPath, isRecord, shortHash, slugOf, within } from "@mem/core/internal";
import type { History } from "@mem/learn";
import { addToHistory, correctionKey, episodeName, errorKey, lessonsOf, type WatchedLesson } from "@mem/learn/internal";
import { learnedFolder, learnMode } from "../learning/settings.js";
import type { Configured, Dependencies } from "../loop/event-context.js";
import type { LearnedLesson } from "../state/session.js";
import { readState, updateState } from "../state/state-files.js";
import { type LessonFile, planFiles } from "./lesson-files.js";
import { openPersonalFolder } from "./personal-lessons.js";

/** All that a project's learning keeps besides the lessons' own files. */
export interface Journal {
  history: History;
  /** The keys of each lesson that has a file. When the file is gone, a person dropped or shared it. */
  filed: Record<string, string[]>;
  /** The keys of lessons that must not come back. */
  dropped: string[];
  /** The keys of lessons that an agent has worded. */
  worded: string[];
  /** The stamp of each transcript when it was last read, by a hash of its path. */
  read: Record<string, string>;
  /** A hash of the lessons when the files were last brought in line with them. */
  digest: string;
}

export interface KeptFindings {
  learned: LearnedLesson[];
  /** The names of the given episodes that an agent could still usefully word. */
  unworded: string[];
}

const JOURNAL = "journal.json";
const MOST = { keys: 5000, transcripts: 20_000, conversationsAsked: 3 };

export async function readJournal(deps: Dependencies): Promise<Journal> {
  return complete(await readState<Journal>(folderOf(deps), JOURNAL));
}

/** The lessons that the history gives, without those that a person dropped. */
export function standingLessons({ history, dropped }: Pick<Journal, "history" | "dropped">): WatchedLesson[] {
  const gone = new Set(dropped);
  return lessonsOf(history).filter(({ keys }) => !keys.some((key) => gone.has(key)));
}

/** Runs `edit` on the journal while no other process does, and saves it if it says so. */
export async function withJournal<Result>(
  deps: Dependencies,
  edit: (journal: Journal, save: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const folder = folderOf(deps);
  let result: Result | undefined;
  await inTurn(
    folder,
    () => readJournal(deps),
    async (journal) => {
      result = await edit(journal, () =>
        updateState<Journal>(folder, JOURNAL, (old) => void Object.assign(old, journal)),
      );
    },
  );
  return result as Result;
}

/** Adds findings to the project's history, and brings the personal lessons and the inbox in line with it. */
export function keepFindings(
  deps: Configured,
  found: Partial<History>,
  read: Journal["read"] = {},
): Promise<KeptFindings> {
  return withJournal(deps, async (journal, save) => {
    addToHistory(journal.history, found);
    journal.read = Object.fromEntries(Object.entries({ ...journal.read, ...read }).slice(-MOST.transcripts));
    await noteDropped(deps, journal);
    const proposes = learnMode(deps) === "propose";
    const lessons = standingLessons(journal).map((lesson) =>
      proposes && lesson.status === "active" ? { ...lesson, status: "proposed" as const } : lesson,
    );
    const digest = shortHash(JSON.stringify(lessons));
    const isChanged = digest !== journal.digest && (lessons.length > 0 || Object.keys(journal.filed).length > 0);
    const learned = isChanged ? await writeFiles(deps, journal, lessons, save) : [];
    journal.digest = digest;
    await save();

    const often = lessons.filter(({ conversations }) => conversations > MOST.conversationsAsked);
    const settled = new Set([...journal.dropped, ...journal.worded, ...often.flatMap(({ keys }) => keys)]);
    const unworded = [
      ...(found.episodes ?? []).filter((episode) => !settled.has(errorKey(episode))),
      ...(found.corrections ?? []).filter((said) => !settled.has(correctionKey(said))),
    ];
    return { learned, unworded: unworded.map(episodeName) };
  });
}

/**
 * Records the lessons whose files were deleted, by `mem review`, `mem forget` or by hand, so they are not saved again.
 */
export async function noteDropped(deps: Dependencies, journal: Journal): Promise<void> {
  if (Object.keys(journal.filed).length === 0) return;
  const paths = (await folderOf(deps).list("", { recursive: true })).map(({ path }) => path);
  const present = new Set(paths.filter(isMemoryPath).map(slugOf));
  for (const [slug, keys] of Object.entries(journal.filed)) {
    if (present.has(slug)) continue;
    journal.dropped = [...journal.dropped, ...keys].slice(-MOST.keys);
    delete journal.filed[slug];
  }
}

async function writeFiles(
  deps: Configured,
  journal: Journal,
  lessons: WatchedLesson[],
  save: () => Promise<void>,
): Promise<LearnedLesson[]> {
  const files: LessonFile[] = [];
  const folders = (["lessons", "inbox"] as const).map((folder) => ({
    folder,
    store: openPersonalFolder(deps, folder).store,
  }));
  for (const { folder, store } of folders)
    files.push(...(await store.list()).memories.map((memory) => ({ folder, memory })));
  // A file that no longer parses is never rewritten, and its lesson is not saved a second time.
  const unreadable = Object.entries(journal.filed).filter(
    ([slug]) => !files.some(({ memory }) => memory.slug === slug),
  );
  const held = new Set(unreadable.flatMap(([, keys]) => keys));
  const free = lessons.filter(({ keys }) => !keys.some((key) => held.has(key)));
  const { operations, filed, learned } = planFiles(free, files, deps.now());

  // Clear the record first. Otherwise, after a crash, a file that mem removed would look deleted by the user.
  journal.filed = Object.fromEntries(unreadable);
  await save();
  for (const { folder, store } of folders) {
    if (operations[folder].length > 0) await store.apply(await store.plan(operations[folder]));
  }
  Object.assign(journal.filed, filed);
  return learned;
}

function folderOf({ state, project }: Dependencies): Storage {
  return within(state, learnedFolder(project.mainRoot));
}

/** Fills in a saved journal. A part of the wrong shape is replaced by an empty one. */
function complete({ history, filed, dropped, worded, read, digest }: Partial<Journal>): Journal {
  const listOf = <Item>(items: Item[] | undefined): Item[] => (Array.isArray(items) ? items : []);
  const { episodes, corrections, passes } = history ?? {};
  return {
    history: {
      episodes: listOf(episodes).filter((episode) => typeof episode?.signature === "string" && isRecord(episode.error)),
      corrections: listOf(corrections).filter((said) => typeof said?.text === "string"),
      passes: listOf(passes).filter(isRecord),
    },
    filed: Object.fromEntries(Object.entries(filed ?? {}).map(([slug, keys]) => [slug, listOf(keys)])),
    dropped: listOf(dropped),
    worded: listOf(worded),
    read: { ...read },
    digest: digest ?? "",
  };
}
