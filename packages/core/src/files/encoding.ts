import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { fileError } from "../diagnostic.js";
import { LIMITS } from "../limits.js";

/** How a text file was saved, so that an edit can save it the same way. */
export interface TextStyle {
  /** The encoding that its byte order mark names. A file without a mark is UTF-8. */
  bom: "utf-8" | "utf-16le" | "utf-16be" | null;
  lineEnd: "\n" | "\r\n" | "\r";
}

const PLAIN: TextStyle = { bom: null, lineEnd: "\n" };
const BOM = "\uFEFF";

/** Text without a byte order mark and with `\n` line ends. */
export function normalizeText(text: string): string {
  const unmarked = text.startsWith(BOM) ? text.slice(1) : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}

/**
 * The Encoding Standard's decoder for a text that starts with these bytes: its byte order mark decides.
 * The library's `legacyHookDecode` does the same, but can neither stream nor refuse bad bytes, and adds 17 kB to a hook.
 */
export function decoderFor(start: Uint8Array, options?: { fatal: boolean }): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8", options);
}

/** For text that is only read. Bad bytes become U+FFFD, so never write the result back. */
export function decodeLeniently(bytes: Uint8Array = new Uint8Array()): string {
  return decoderFor(bytes).decode(bytes);
}

/** Decodes a file to normalised text. Throws `file_too_large` or `invalid_encoding` rather than misread. */
export function decodeText(bytes: Uint8Array, file: string): { text: string; style: TextStyle } {
  checkSize(bytes.length, file);
  const raw = decodeStrictly(bytes, file);
  if (raw.includes("\0")) throw fileError("invalid_encoding", file, "this is not a text file. Save it as UTF-8.");
  const lineEnd = (/\r\n?|\n/.exec(raw)?.[0] ?? "\n") as TextStyle["lineEnd"];
  return { text: normalizeText(raw), style: { bom: getBOMEncoding(bytes), lineEnd } };
}

export function encodeText(text: string, { bom, lineEnd }: TextStyle = PLAIN): Uint8Array {
  const raw = (bom ? BOM : "") + (lineEnd === "\n" ? text : text.replace(/\r?\n/g, lineEnd));
  if (bom === null || bom === "utf-8") return new TextEncoder().encode(raw);
  const view = new DataView(new ArrayBuffer(raw.length * 2));
  for (let i = 0; i < raw.length; i++) view.setUint16(i * 2, raw.charCodeAt(i), bom === "utf-16le");
  return new Uint8Array(view.buffer);
}

export function concatBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** Call this with a listed size to refuse a huge file before reading it. */
export function checkSize(size: number, file: string): void {
  if (size <= LIMITS.textFileBytes) return;
  const limit = LIMITS.textFileBytes / 1024 / 1024;
  throw fileError("file_too_large", file, `${size} bytes is over the limit of ${limit} MiB. Split or shorten it.`);
}

function decodeStrictly(bytes: Uint8Array, file: string): string {
  const decoder = decoderFor(bytes, { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    const [readable = ""] = decodeLeniently(bytes).split("\uFFFD", 1);
    const message = `the text is not valid ${decoder.encoding.toUpperCase()}. Save the file as UTF-8.`;
    throw fileError("invalid_encoding", file, message, readable.split("\n").length, cause);
  }
}
