import { createHash } from "node:crypto";
import type { Storage } from "@mem/core";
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

export function openOwnLog({ state, mainRoot }: OwnLogOptions): OwnLog {
  const project = createHash("sha256").update(mainRoot || "/");
  const path = `runs/${project.digest("hex").slice(0, 16)}.v1.jsonl`;
  const lines = new Map<string, string>();
  let offset = 0;
  return {
    append: async (line) => state?.append(path, line),
    async catchUp() {
      // Routing goes on from the project's log alone when the user's folder cannot be read.
      const bytes = (await state?.read(path, { offset }).catch(() => undefined)) ?? new Uint8Array();
      const end = bytes.lastIndexOf(0x0a) + 1;
      for (const line of new TextDecoder().decode(bytes.subarray(0, end)).split("\n")) {
        const id = ID.exec(line)?.[1];
        if (id) lines.set(id, line);
      }
      offset += end;
    },
    lineOf: (id) => lines.get(id),
  };
}
