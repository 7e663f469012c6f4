import type { Storage } from "@mem/core";
import { shortHash } from "@mem/core/internal";
import type { OwnLines } from "@mem/core/internal/experience";

/** Where the text of private runs is kept. */
export interface OwnLogOptions {
  /** The user's own place, outside the project. Default: none, so that text is neither kept nor read. */
  state?: Storage;
  /** The absolute path that identifies the project, as `findProject` gives it. Default: one place for all projects. */
  mainRoot?: string;
}

/**
 * The whole lines of which the project's log has only the part that can be shared, under the same ids. It only grows.
 * A line is written here first, so whoever reads the project's log and then this one finds every line's text.
 */
export interface OwnLog {
  append(line: string): Promise<void>;
  /** Reads what was appended since the last call. */
  catchUp(): Promise<void>;
  lineOf: OwnLines;
}

const ID = /^\{"id":"([^"]+)"/;

const MOST_SEARCHES = 8;

export function openOwnLog({ state, mainRoot }: OwnLogOptions): OwnLog {
  const path = ownLogPath(mainRoot);
  const lines = new Map<string, string>();
  let offset = 0;
  return {
    append: async (line) => state?.append(path, line),
    async catchUp() {
      // Routing goes on from the project's log alone when the user's folder cannot be read.
      const bytes = (await state?.read(path, { offset }).catch(() => undefined)) ?? new Uint8Array();
      const end = bytes.lastIndexOf(0x0a) + 1;
      indexLines(new TextDecoder().decode(bytes.subarray(0, end)), lines);
      offset += end;
    },
    lineOf: (id) => lines.get(id),
  };
}

export function ownLogPath(mainRoot: string | undefined): string {
  return `runs/${shortHash(mainRoot || "/")}.v1.jsonl`;
}

/** Finds lines in the whole text of an own log. It searches for the first few, and indexes the text for more. */
export function ownLinesIn(bytes: Uint8Array): OwnLines {
  let text: string | undefined;
  let lines: Map<string, string> | undefined;
  let searches = 0;
  return (id) => {
    text ??= `\n${new TextDecoder().decode(bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1))}`;
    if (++searches > MOST_SEARCHES) {
      lines ??= indexLines(text, new Map());
      return lines.get(id);
    }
    const start = text.lastIndexOf(`\n{"id":"${id}"`) + 1;
    return start > 0 && id !== "" ? text.slice(start, text.indexOf("\n", start)) : undefined;
  };
}

function indexLines(text: string, lines: Map<string, string>): Map<string, string> {
  for (const line of text.split("\n")) {
    const id = ID.exec(line)?.[1];
    if (id) lines.set(id, line);
  }
  return lines;
}
