import { type Diagnostic, fileError } from "../diagnostic.js";
import { concatBytes, decoderFor, encodeText } from "../files/encoding.js";
import { LINE_FEED } from "../storage/contract-checks.js";
import { EXPERIENCE_PATH, type Experience, type Verdict } from "./experience.js";
import { type OwnLines, withOwnText } from "./own-text.js";
import { type ParsedLine, parseLine } from "./parse-line.js";

const LOG_LIMITS = { fileBytes: 256 * 1024 * 1024, lineCharacters: 1024 * 1024, diagnostics: 100 } as const;

const PIECE_BYTES = 1 << 19;

/** The runs of a log in the order written, and its damaged lines. */
export interface ExperienceListing {
  entries: Experience[];
  diagnostics: Diagnostic[];
}

/** Reads a log as it grows. */
export interface LogParser {
  /** Grows in place. A verdict replaces its run with a corrected copy. */
  readonly entries: readonly Experience[];
  diagnostics(): Diagnostic[];
  /**
   * Takes the UTF-8 bytes after those consumed so far. An unfinished last line is left for the next call.
   * `changed` holds the positions in `entries` that were added or corrected.
   */
  feed(bytes: Uint8Array): { consumed: number; changed: number[] };
}

/** Reads a whole log, folding each verdict into the run that it corrects. Throws only `file_too_large`. */
export function parseExperienceLog(source: Uint8Array | string, file = EXPERIENCE_PATH): ExperienceListing {
  const parser = createLogParser(file);
  parser.feed(typeof source === "string" ? new TextEncoder().encode(source) : logAsUtf8(source));
  return { entries: [...parser.entries], diagnostics: parser.diagnostics() };
}

/**
 * A whole log in the one encoding that its readers take. Lines are always appended as UTF-8, even to a log that an
 * editor saved as UTF-16. JSON holds no zero byte in UTF-8, so the last one is where the editor's part ends.
 */
export function logAsUtf8(bytes: Uint8Array): Uint8Array {
  const decoder = decoderFor(bytes);
  if (decoder.encoding === "utf-8") return bytes;
  const end = 2 * Math.ceil((bytes.lastIndexOf(0) + 1) / 2);
  return concatBytes([encodeText(decoder.decode(bytes.subarray(0, end))), bytes.subarray(end)]);
}

export function checkLogSize(size: number, file: string): void {
  if (size <= LOG_LIMITS.fileBytes) return;
  const message = `the log is over the limit of ${LOG_LIMITS.fileBytes / 2 ** 20} MiB. Move its older lines to another file.`;
  throw fileError("file_too_large", file, message);
}

/** How far a log has been read, and what was wrong with it so far. Plain JSON. */
export interface LogProgress {
  /** The number of the line that reading has reached. */
  line: number;
  /** The last line is unfinished, and waits for the next reading. */
  isTorn: boolean;
  skipped: number;
  damaged: Diagnostic[];
}

export type LogLine = Exclude<ParsedLine, { damage: string }>;

export function noProgress(): LogProgress {
  return { line: 1, isTorn: false, skipped: 0, damaged: [] };
}

/**
 * Hands each run and verdict in the next bytes to `take`, which says whether a verdict's run was there.
 * Returns how many of the bytes it consumed.
 */
export function readLogLines(
  bytes: Uint8Array,
  progress: LogProgress,
  take: (line: LogLine) => boolean,
  { file = EXPERIENCE_PATH, ownLines }: { file?: string; ownLines?: OwnLines } = {},
): number {
  function pass(shared: ParsedLine): void {
    const parsed = ownLines ? withOwnText(shared, ownLines) : shared;
    const reason = "damage" in parsed ? parsed.damage : !take(parsed) && "the run that it corrects is not in the log";
    if (reason && ++progress.skipped <= LOG_LIMITS.diagnostics)
      progress.damaged.push(damage(file, progress.line, reason));
  }

  const end = bytes.lastIndexOf(LINE_FEED) + 1;
  // In pieces, so that a long log is never one string.
  for (let from = 0; from < end; ) {
    const to = bytes.indexOf(LINE_FEED, from + PIECE_BYTES) + 1 || end;
    const lines = new TextDecoder().decode(bytes.subarray(from, to)).split("\n");
    for (const [i, line] of lines.entries()) {
      if (i > 0) progress.line++;
      for (const parsed of parseText(line)) pass(parsed);
    }
    from = to;
  }
  const tail = parseText(new TextDecoder().decode(bytes.subarray(end)));
  progress.isTorn = tail.length === 1 && "damage" in (tail[0] as ParsedLine);
  if (!progress.isTorn) for (const parsed of tail) pass(parsed);
  return progress.isTorn ? end : bytes.length;
}

export function logDiagnostics({ line, isTorn, skipped, damaged }: LogProgress, file = EXPERIENCE_PATH): Diagnostic[] {
  const untold = skipped - damaged.length;
  return [
    ...damaged,
    ...(untold > 0 ? [{ file, code: "damaged_line", message: `${untold} more damaged lines were skipped.` }] : []),
    ...(isTorn ? [damage(file, line, "it is cut short")] : []),
  ];
}

export function createLogParser(file = EXPERIENCE_PATH, ownLines?: OwnLines): LogParser {
  const entries: Experience[] = [];
  const positions = new Map<string, number>();
  const progress = noProgress();
  return {
    entries,
    diagnostics: () => logDiagnostics(progress, file),
    feed(bytes) {
      checkLogSize(bytes.length, file);
      const changed: number[] = [];
      const take = (parsed: LogLine): boolean => {
        // Hand-numbered ids can repeat. A verdict then means the latest run of that skill with the id.
        if ("run" in parsed) positions.set(`${parsed.run.id} ${parsed.run.skill}`, entries.length);
        const position = "run" in parsed ? entries.length : positions.get(`${parsed.corrects} ${parsed.skill}`);
        if (position === undefined) return false;
        entries[position] = "run" in parsed ? parsed.run : corrected(entries[position] as Experience, parsed.verdict);
        changed.push(position);
        return true;
      };
      return { consumed: readLogLines(bytes, progress, take, { file, ownLines }), changed };
    },
  };
}

function damage(file: string, line: number, reason: string): Diagnostic {
  return { file, line, code: "damaged_line", message: `skipped, because ${reason}. Correct or delete the line.` };
}

/** Usually one entry; more when an editor saved the file with lone carriage returns. */
function parseText(text: string): ParsedLine[] {
  if (text === "") return [];
  const parts = text.split("\r").map((part) => part.trim());
  return parts
    .filter((part) => part !== "")
    .map((part) => (part.length > LOG_LIMITS.lineCharacters ? { damage: "it is over 1 MiB long" } : parseLine(part)));
}

function corrected(run: Experience, verdict: Verdict): Experience {
  const { confidence, cause, ...kept } = run;
  const causeStands = cause && verdict.status !== "success";
  return { ...kept, ...(causeStands && { cause }), ...verdict, metrics: { ...run.metrics, ...verdict.metrics } };
}
