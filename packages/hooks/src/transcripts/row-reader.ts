import type { HookEvent } from "../hook-event.js";
import type { Json } from "../json-values.js";
import { readClaudeRow } from "./claude-rows.js";
import { type CodexState, readCodexRow } from "./codex-rows.js";
import { type GeminiState, isGeminiRow, readGeminiRow, releaseGeminiMessages } from "./gemini-rows.js";
import type { Turn } from "./turn.js";

export interface RowReader {
  read(row: Json): HookEvent[];
  /** The events that were held back in case a later row changed them. */
  finish(): HookEvent[];
}

/** Hands each row of one transcript to its host's reader. A row shows whose it is, so a file's tail can be read alone. */
export function createRowReader(turn: Turn): RowReader {
  const codex: CodexState = { called: new Set(), running: new Map() };
  const gemini: GeminiState = { held: new Map(), released: new Set() };
  return {
    read(row) {
      if ("payload" in row) return readCodexRow(row, turn, codex);
      return isGeminiRow(row) ? readGeminiRow(row, turn, gemini) : readClaudeRow(row, turn);
    },
    finish: () => releaseGeminiMessages(turn, gemini, 0),
  };
}
