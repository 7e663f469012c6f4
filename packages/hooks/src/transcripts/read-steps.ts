import type { Diagnostic } from "@mem/core";
import { isRecord, shortHash } from "@mem/core/internal";
import { BUILT_IN_HOSTS } from "../hosts/definitions.js";
import type { Json } from "../json-values.js";
import { readLines, type TranscriptSource } from "./lines.js";
import { isPlainRow, recordPlainRow } from "./plain-rows.js";
import { createRowReader } from "./row-reader.js";
import { type ConversationStep, createStepRecorder } from "./step-recorder.js";
import { createTurn } from "./turn.js";

export interface ReadStepsOptions {
  /** Named in diagnostics. A step with no id of its own gets one from this and its line. */
  file: string;
  /** Where relative paths start, for Gemini CLI, whose transcripts do not say. */
  cwd?: string;
  /** Share one set between the files of a conversation, and what they repeat is read once. */
  seen?: Set<string>;
  onDiagnostic?: (diagnostic: Diagnostic) => void;
}

const MOST_DIAGNOSTICS = 20;

/** Streams the steps of a built-in host's transcript, or of a file with one step on each line. */
export async function* readSteps(
  source: TranscriptSource,
  options: ReadStepsOptions,
): AsyncGenerator<ConversationStep> {
  const { file, cwd, seen = new Set<string>(), onDiagnostic } = options;
  let [line, damaged] = [0, 0];
  const fileId = shortHash(file);
  const recorder = createStepRecorder(() => `${fileId}:${line}`, seen);
  const turn = createTurn(recorder);
  turn.place.cwd = cwd;
  const rows = createRowReader(turn, Object.values(BUILT_IN_HOSTS));
  for await (const lines of readLines(source)) {
    for (const text of lines) {
      line++;
      const row = parseRow(text);
      if (typeof row === "string") {
        if (++damaged <= MOST_DIAGNOSTICS) onDiagnostic?.({ file, line, code: "invalid_line", message: row });
        continue;
      }
      recorder.time = row.timestamp ?? row.at;
      if (isPlainRow(row)) recordPlainRow(row, recorder);
      else rows.read(row);
    }
    for (const step of recorder.take()) yield step;
  }
  rows.finish();
  yield* recorder.take();
  if (damaged > MOST_DIAGNOSTICS)
    onDiagnostic?.({ file, code: "invalid_line", message: `${damaged - MOST_DIAGNOSTICS} more lines were skipped.` });
}

/** The row, or why the line is none. The parser's own message would quote the line, which may hold a secret. */
function parseRow(text: string | undefined): Json | string {
  if (text === undefined) return "the line is too long to read, so it was skipped.";
  const json = text.trimStart();
  if (json === "") return {};
  try {
    const row: unknown = JSON.parse(json);
    return isRecord(row) ? row : "the line is not a JSON object, so it was skipped.";
  } catch {
    return "the line is cut short or is not valid JSON, so it was skipped.";
  }
}
