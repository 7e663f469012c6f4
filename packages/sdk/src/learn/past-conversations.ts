import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { type Diagnostic, MemError } from "@mem/core";
import { messageOf, toDiagnostic } from "@mem/core/internal";
import { type ConversationStep, readSteps } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { findHostTranscripts } from "./host-transcripts.js";
import { isMissing, listTranscripts, openTranscript, type TranscriptFile } from "./transcript-files.js";

export type { ConversationStep };

/** One conversation, together with the files of its subagents. */
export interface PastConversation {
  /** The host's session id, as hooks see it. A file that has none gets one from its path. */
  id: string;
  /** `claude`, `codex`, `gemini`, or `plain` for a file with one step on each line. */
  host: string;
  /** The main file. */
  path: string;
  /** The bytes in all its files. */
  size: number;
  /** Changes when any of its files does. */
  stamp: string;
  startedAt?: string;
  /** The main file's steps, then each subagent's. A fork repeats steps of its parent, under the same ids. */
  steps(onDiagnostic?: (diagnostic: Diagnostic) => void): AsyncIterable<ConversationStep>;
}

type Files = [TranscriptFile, ...TranscriptFile[]];

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const CHUNK_BYTES = 256 * 1024;

/** This project's conversations, or those in the files and folders named. Oldest first. */
export async function findPastConversations(
  machine: Machine,
  paths: readonly string[] = [],
): Promise<{ conversations: PastConversation[]; diagnostics: Diagnostic[] }> {
  const diagnostics: Diagnostic[] = [];
  const files =
    paths.length > 0 ? await openNamed(machine, paths, diagnostics) : await findHostTranscripts(machine, diagnostics);
  const byId = new Map<string, Files>();
  files.sort((a, b) => Number(a.isSubagent ?? false) - Number(b.isSubagent ?? false) || oldestFirst(a, b));
  for (const file of files) {
    const id = conversationId(file);
    if (!byId.get(id)?.push(file)) byId.set(id, [file]);
  }
  const groups = [...byId].sort(([, [a]], [, [b]]) => oldestFirst(a, b));
  return { conversations: groups.map(([id, group]) => toConversation(id, group)), diagnostics };
}

async function openNamed(
  machine: Machine,
  paths: readonly string[],
  diagnostics: Diagnostic[],
): Promise<TranscriptFile[]> {
  const found = new Set<string>();
  for (const typed of paths) {
    const path = await realpath(resolve(machine.cwd, typed)).catch((cause: unknown) => {
      const problem = isMissing(cause) ? "does not exist" : `cannot be opened (${messageOf(cause)})`;
      throw new MemError("invalid_input", `${typed} ${problem}. Name a transcript, or a folder of them.`, { cause });
    });
    for (const file of (await stat(path)).isDirectory() ? await listTranscripts(path, diagnostics) : [path])
      found.add(file);
  }
  const files: TranscriptFile[] = [];
  for (const path of found) {
    const reported = diagnostics.length;
    const file = await openTranscript(path, diagnostics);
    if (file) files.push(file);
    else if (diagnostics.length === reported) {
      const message = "no conversation of Claude Code, Codex, Gemini CLI or Copilot CLI was found in this file.";
      diagnostics.push({ file: path, code: "not_a_transcript", message });
    }
  }
  return files;
}

function conversationId({ host, path, sessionId, isSubagent }: TranscriptFile): string {
  const [name, folder] = [basename(path, ".jsonl"), dirname(path)];
  // A branch starts with its parent's rows, which may keep the parent's id. The file has the branch's own.
  if (host === "claude" && UUID.test(name)) return name;
  if (host === "gemini" && isSubagent && basename(dirname(folder)) === "chats") return basename(folder);
  return sessionId || `${name}-${digest(path)}`;
}

/** A fork starts when its parent did, but its file is newer. Files without times go first, in the order of their names. */
function oldestFirst(a: TranscriptFile, b: TranscriptFile): number {
  const [first, second] = [a.startedAt ?? "", b.startedAt ?? ""];
  if (first !== second) return first < second ? -1 : 1;
  return (first && a.stats.birthtimeMs - b.stats.birthtimeMs) || a.path.localeCompare(b.path, "en", { numeric: true });
}

function toConversation(id: string, files: Files): PastConversation {
  const [{ host, path, startedAt }] = files;
  return {
    id,
    host,
    path,
    size: files.reduce((sum, { stats }) => sum + stats.size, 0),
    stamp: digest(files.map(({ stats }) => `${stats.ino}-${stats.size}-${stats.mtimeMs}-${stats.ctimeMs}`).join()),
    ...(startedAt ? { startedAt } : {}),
    async *steps(onDiagnostic) {
      const seen = new Set<string>();
      for (const { path: file, cwd } of files) {
        try {
          yield* readSteps(createReadStream(file, { highWaterMark: CHUNK_BYTES }), { file, cwd, seen, onDiagnostic });
        } catch (error) {
          // Hosts delete old transcripts, so a file can be gone by now.
          onDiagnostic?.(toDiagnostic(file, error));
        }
      }
    },
  };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
