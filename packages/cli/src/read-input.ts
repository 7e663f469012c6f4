import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { MemError } from "@mem/core";
import { checkSize, decodeText, messageOf } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import type { Context } from "./context.js";

/** The text of a file that the user named, or of standard input for `-`. */
export async function readInput(context: Context, source: string): Promise<string> {
  if (source === "-" && process.stdin.isTTY) {
    throw new MemError("invalid_input", "This command reads standard input. Pipe the input in, or name a file.");
  }
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source === "-" ? process.stdin : createReadStream(resolve(context.cwd, source))) {
      size += chunks[chunks.push(chunk) - 1]?.length ?? 0;
      checkSize(size, nameOf(source));
    }
    return decodeText(Buffer.concat(chunks), nameOf(source)).text;
  } catch (cause) {
    const message = MemError.is(cause) ? cause.message : `Cannot read ${nameOf(source)}: ${messageOf(cause)}`;
    throw new MemError("invalid_input", message, { cause });
  }
}

export async function readJsonInput(context: Context, source: string): Promise<unknown> {
  return parseJson(await readInput(context, source), nameOf(source), "invalid_input");
}

function nameOf(source: string): string {
  return source === "-" ? "standard input" : source;
}
