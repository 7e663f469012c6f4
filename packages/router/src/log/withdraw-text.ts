import type { Storage } from "@mem/core";
import { concatBytes, encodeText, isRecord, LINE_FEED, maskSecrets } from "@mem/core/internal";
import { EXPERIENCE_PATH, formatRun, formatVerdict, logAsUtf8, parseLine } from "@mem/core/internal/experience";
import type { Skill } from "../skills/discover-skills.js";
import { readWholeLog } from "./follow-log.js";
import { type OwnLogOptions, openOwnLog } from "./own-log.js";
import {
  type SkillWords,
  shareableRun,
  shareableSignature,
  shareableVerdict,
  withTextMark,
  wordsOfSkills,
} from "./shareable.js";

export interface LoggedTextOptions extends OwnLogOptions {
  storage: Storage;
  skills: readonly Skill[];
}

/** A line that holds text, as the project and the user should each have it. */
interface SplitLine {
  shared: string;
  own: string;
}

/** The numbers of the lines in which an earlier version wrote commands, output or words of a prompt. */
export async function findLoggedText({ storage, skills }: LoggedTextOptions): Promise<number[]> {
  const words = wordsOfSkills(skills);
  return linesOf(await readWholeLog(storage)).flatMap((line, i) => (splitLine(line, words) ? i + 1 : []));
}

/** Moves that text to the user's own log. Every other line stays as it is. */
export async function withdrawLoggedText(options: LoggedTextOptions): Promise<void> {
  const { storage } = options;
  const [words, own] = [wordsOfSkills(options.skills), openOwnLog(options)];
  const moved = new Map<string, string>();
  for (const line of linesOf(await readWholeLog(storage))) {
    const split = splitLine(line, words);
    if (!split) continue;
    await own.append(split.own);
    moved.set(line, split.shared + (line.endsWith("\r") ? "\r" : ""));
  }
  if (moved.size === 0) return;
  await storage.update(EXPERIENCE_PATH, (bytes) => bytes && replaceLines(logAsUtf8(bytes), moved));
}

function linesOf(bytes: Uint8Array): string[] {
  return new TextDecoder().decode(bytes).split("\n");
}

/** The other lines are copied as bytes, so that one which does not decode loses nothing. */
function replaceLines(bytes: Uint8Array, replacements: ReadonlyMap<string, string>): Uint8Array {
  const pieces: Uint8Array[] = [];
  let start = 0;
  for (const line of linesOf(bytes)) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    const replacement = replacements.get(line);
    const lineEnd = bytes[end - 1] === LINE_FEED ? "\n" : "";
    pieces.push(replacement === undefined ? bytes.subarray(start, end) : encodeText(replacement + lineEnd));
    start = end;
  }
  return concatBytes(pieces);
}

function splitLine(line: string, words: SkillWords): SplitLine | undefined {
  // The original tool writes none of these keys, and its lines are its user's to keep.
  if (!/"(?:task_terms|corrects|observed)"/.test(line)) return undefined;
  const parsed = parseLine(line);
  if ("damage" in parsed) return undefined;
  const fields: Record<string, unknown> = JSON.parse(line);
  if (fields.text !== undefined) return undefined;

  let whole: string;
  let shared: string;
  if ("run" in parsed) [whole, shared] = [formatRun(parsed.run), formatRun(shareableRun(parsed.run, words))];
  else {
    const { verdict, signature, ...rest } = parsed;
    const head = { ...rest, ts: String(fields.ts ?? "") };
    whole = formatVerdict({ ...head, signature }, verdict);
    shared = formatVerdict(
      { ...head, signature: signature && shareableSignature(signature, words) },
      shareableVerdict(verdict, words),
    );
  }
  if (whole === shared) return undefined;
  const { cause, observed, ...others } = fields;
  const kept = JSON.stringify({ ...others, ...JSON.parse(shared), ts: fields.ts });
  return { shared: withTextMark(kept, "withheld"), own: maskedAgain(whole) };
}

/** Masks a logged line again, since the version that wrote it knew fewer forms of secret. */
function maskedAgain(line: string): string {
  const masked: unknown = JSON.parse(line, (_, value) => (typeof value === "string" ? maskSecrets(value) : value));
  return isRecord(masked) ? JSON.stringify(masked) : line;
}
