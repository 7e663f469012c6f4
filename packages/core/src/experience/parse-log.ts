import { type Diagnostic, fileError } from "../diagnostic.js";
import { detectEncoding } from "../files/encoding.js";
import { LINE_FEED } from "../storage/contract-checks.js";
import { EXPERIENCE_PATH, type Experience, type Verdict } from "./experience.js";
import { type OwnLines, withOwnText } from "./own-text.js";
import { type ParsedLine, parseLine } from "./parse-line.js";

export const LOG_LIMITS = { fileBytes: 256 * 1024 * 1024, lineCharacters: 1024 * 1024, diagnostics: 100 } as const;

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
   * Takes the bytes after those consumed so far. An unfinished last line is left for the next call.
   * `changed` holds the positions in `entries` that were added or corrected.
   */
  feed(bytes: Uint8Array): { consumed: number; changed: number[] };
}

/** Reads a whole log, folding each verdict into the run that it corrects. Throws only `file_too_large`. */
export function parseExperienceLog(source: Uint8Array | string, file = EXPERIENCE_PATH): ExperienceListing {
  const parser = createLogParser(file);
  parser.feed(typeof source === "string" ? new TextEncoder().encode(source) : source);
  return { entries: [...parser.entries], diagnostics: parser.diagnostics() };
}

export function checkLogSize(size: number, file: string): void {
  if (size <= LOG_LIMITS.fileBytes) return;
  const message = `the log is over the limit of ${LOG_LIMITS.fileBytes / 2 ** 20} MiB. Move its older lines to another file.`;
  throw fileError("file_too_large", file, message);
}

export function createLogParser(file = EXPERIENCE_PATH, ownLines?: OwnLines): LogParser {
  const entries: Experience[] = [];
  const positions = new Map<string, number>();
  const damaged: Diagnostic[] = [];
  let [line, skipped, started, torn] = [1, 0, false, false];

  function report(reason: string): void {
    if (++skipped <= LOG_LIMITS.diagnostics) damaged.push(damage(reason));
  }

  function damage(reason: string): Diagnostic {
    return { file, line, code: "damaged_line", message: `skipped, because ${reason}. Correct or delete the line.` };
  }

  function take(shared: ParsedLine, changed: number[]): void {
    const parsed = ownLines ? withOwnText(shared, ownLines) : shared;
    if ("damage" in parsed) report(parsed.damage);
    else if ("run" in parsed) {
      // Hand-numbered ids can repeat. A verdict then means the latest run of that skill with the id.
      positions.set(`${parsed.run.id} ${parsed.run.skill}`, entries.length);
      changed.push(entries.push(parsed.run) - 1);
    } else {
      const position = positions.get(`${parsed.corrects} ${parsed.skill}`) ?? -1;
      const run = entries[position];
      if (run) {
        entries[position] = corrected(run, parsed.verdict);
        changed.push(position);
      } else report("the run that it corrects is not in the log");
    }
  }

  return {
    entries,
    diagnostics() {
      const untold = skipped - damaged.length;
      return [
        ...damaged,
        ...(untold > 0 ? [{ file, code: "damaged_line", message: `${untold} more damaged lines were skipped.` }] : []),
        ...(torn ? [damage("it is cut short")] : []),
      ];
    },
    feed(bytes) {
      checkLogSize(bytes.length, file);
      const wideLength = started ? 0 : utf16Length(bytes);
      const head = new TextDecoder(wideLength > 0 ? detectEncoding(bytes) : "utf-8").decode(
        bytes.subarray(0, wideLength),
      );
      const end = Math.max(wideLength, bytes.lastIndexOf(LINE_FEED) + 1);
      const changed: number[] = [];
      const lines = (head + new TextDecoder().decode(bytes.subarray(wideLength, end))).split("\n");
      for (const [i, text] of lines.entries()) {
        if (i > 0) line++;
        for (const parsed of parseText(text)) take(parsed, changed);
      }
      const tail = parseText(new TextDecoder().decode(bytes.subarray(end)));
      const lastIsDamaged = "damage" in (tail.at(-1) ?? {});
      torn = lastIsDamaged && tail.length === 1;
      if (!torn) for (const parsed of tail) take(parsed, changed);
      const consumed = torn ? end : bytes.length;
      started ||= consumed > 0;
      return { consumed, changed };
    },
  };
}

/** Usually one entry; more when an editor saved the file with lone carriage returns. */
function parseText(text: string): ParsedLine[] {
  const parts = text.split("\r").map((part) => part.trim());
  return parts
    .filter((part) => part !== "")
    .map((part) => (part.length > LOG_LIMITS.lineCharacters ? { damage: "it is over 1 MiB long" } : parseLine(part)));
}

/** A log saved as UTF-16 goes on in UTF-8 once it is appended to. The UTF-8 part holds no zero byte. */
function utf16Length(bytes: Uint8Array): number {
  if (detectEncoding(bytes) === "utf-8") return 0;
  const length = bytes.lastIndexOf(0) + 1;
  return Math.min(bytes.length, length + (length % 2));
}

function corrected(run: Experience, verdict: Verdict): Experience {
  const { confidence, cause, ...kept } = run;
  const causeStands = cause && verdict.status !== "success";
  return { ...kept, ...(causeStands && { cause }), ...verdict, metrics: { ...run.metrics, ...verdict.metrics } };
}
