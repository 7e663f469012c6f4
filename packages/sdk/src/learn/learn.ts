import { type Diagnostic, MemError } from "@mem/core";
import { shortHash } from "@mem/core/internal";
import type { Model } from "@mem/extract";
import { learnMode } from "@mem/hooks/internal";
import {
  keepFindings,
  learnedOf,
  noteDropped,
  openPersonalFolder,
  readJournal,
  standingLessons,
} from "@mem/hooks/internal/handlers";
import { createLearner, type Lesson } from "@mem/learn";
import { parseShell } from "@mem/triggers/internal";
import { wordLessons } from "../model/word-lessons.js";
import type { Workspace } from "../workspace.js";
import { findPastConversations, type PastConversation } from "./past-conversations.js";
import { readSavedMessages } from "./saved-messages.js";

/** Options of `learn`. */
export interface LearnOptions {
  /** Transcripts, or folders of them. Default: this project's, from Claude Code, Codex and Gemini CLI. */
  paths?: readonly string[];
  /** One conversation as the AI SDK, the OpenAI Agents SDK or the Claude Agent SDK saves it, in place of transcripts. */
  messages?: readonly unknown[];
  /** Names the conversation in `messages`. Give its session's id, if mem followed it. Default: made from how it starts. */
  id?: string;
  /** Find the lessons, and keep nothing. Default: `false`. */
  dryRun?: boolean;
  /** Words the lessons that no agent or person has worded yet. A dry run does not ask it. Default: the `model` of `createMem`. */
  model?: Model;
  /** Called before the first conversation is read, and after each. */
  onProgress?: (progress: { read: number; total: number; bytes: number; totalBytes: number }) => void;
}

/** What the past conversations have shown. */
export interface Learned {
  /** How many there are, and how many of them were new or had grown. */
  conversations: { found: number; read: number };
  /** Every lesson so far, the most often repeated first. `slug` is absent when it was not kept. */
  lessons: (Omit<Lesson, "keys" | "when"> & { slug?: string; isNew: boolean })[];
  /** `false` in a dry run, or when learning is off. */
  kept: boolean;
  diagnostics: Diagnostic[];
}

const MOST_DIAGNOSTICS = 1000;

export async function learn(
  workspace: Workspace,
  { dryRun, onProgress, model = workspace.options.model, ...source }: LearnOptions = {},
): Promise<Learned> {
  const { conversations, diagnostics } = await findConversations(workspace, source);
  const deps = await workspace.configured();
  const journal = await readJournal(deps);
  await noteDropped(deps, journal);
  const known = new Set(standingLessons(journal).flatMap(({ keys }) => keys));
  const fresh = conversations.filter(({ path, stamp }) => journal.read[shortHash(path)] !== stamp);

  let startedAt: string | undefined;
  const now = (): Date => (startedAt ? new Date(startedAt) : deps.now());
  const learner = createLearner({ history: journal.history, parseShell, now });
  const progress = {
    read: 0,
    total: fresh.length,
    bytes: 0,
    totalBytes: fresh.reduce((sum, { size }) => sum + size, 0),
  };
  onProgress?.({ ...progress });
  for (const conversation of fresh) {
    startedAt = conversation.startedAt;
    const steps = conversation.steps((found) => diagnostics.length < MOST_DIAGNOSTICS && diagnostics.push(found));
    await learner.read({ id: conversation.id, steps });
    progress.read++;
    progress.bytes += conversation.size;
    onProgress?.({ ...progress });
  }

  const kept = !dryRun && learnMode(deps) !== "off";
  const stamps = Object.fromEntries(fresh.map(({ path, stamp }) => [shortHash(path), stamp]));
  if (kept && fresh.length > 0) await keepFindings(deps, learner.history, stamps);
  if (kept && model) diagnostics.unshift(...(await wordLessons(workspace, model)));
  const [saved, proposed] = [
    await openPersonalFolder(deps, "lessons").list(),
    await openPersonalFolder(deps, "inbox").list(),
  ];
  const lessons = standingLessons({ ...journal, history: learner.history }).map(({ keys, when, watch, ...lesson }) => {
    const file = [...saved.memories, ...proposed.memories].find((memory) =>
      learnedOf(memory).keys.some((key) => keys.includes(key)),
    );
    // A person may have kept or reworded it.
    const standing = file && lesson.status !== "retired" && (proposed.memories.includes(file) ? "proposed" : "active");
    return {
      ...lesson,
      ...(file && { slug: file.slug, title: file.title, description: file.description }),
      status: standing || lesson.status,
      isNew: !keys.some((key) => known.has(key)),
    };
  });
  return { conversations: { found: conversations.length, read: fresh.length }, lessons, kept, diagnostics };
}

async function findConversations(
  workspace: Workspace,
  { paths, messages, id }: LearnOptions,
): Promise<{ conversations: PastConversation[]; diagnostics: Diagnostic[] }> {
  if (messages !== undefined && paths !== undefined)
    throw new MemError("invalid_argument", "learn takes either paths or messages. Call it once for each.");
  if (messages !== undefined)
    return { conversations: await readSavedMessages(workspace, messages, id), diagnostics: [] };
  if (!workspace.machine)
    throw new MemError(
      "invalid_argument",
      "learn reads transcripts from a disk. Open the project with { dir }, or give { messages }.",
    );
  if (paths !== undefined && !(Array.isArray(paths) && paths.every((path) => typeof path === "string")))
    throw new MemError("invalid_argument", 'learn takes a list of files or folders, as in { paths: ["chats"] }.');
  return findPastConversations(workspace.machine, paths);
}
