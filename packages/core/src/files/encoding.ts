import { fileError } from "../diagnostic.js";
import { LIMITS } from "../limits.js";

/** How a text file was saved, so that an edit can save it the same way. */
export interface TextStyle {
  encoding: "utf-8" | "utf-16le" | "utf-16be";
  bom: boolean;
  lineEnd: "\n" | "\r\n" | "\r";
}

const PLAIN: TextStyle = { encoding: "utf-8", bom: false, lineEnd: "\n" };
const BOM = "\uFEFF";

/** Text without a byte order mark and with `\n` line ends. */
export function normalizeText(text: string): string {
  const unmarked = text.startsWith(BOM) ? text.slice(1) : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}

/** Decodes UTF-8 or UTF-16 to normalised text. Throws `file_too_large` or `invalid_encoding` rather than misread. */
export function decodeText(bytes: Uint8Array, file: string): { text: string; style: TextStyle } {
  checkSize(bytes.length, file);
  const encoding = detectEncoding(bytes);
  const raw = decodeStrictly(bytes, encoding, file);
  if (raw.includes("\0")) throw fileError("invalid_encoding", file, "this is not a text file. Save it as UTF-8.");
  const lineEnd = (/\r\n?|\n/.exec(raw)?.[0] ?? "\n") as TextStyle["lineEnd"];
  return { text: normalizeText(raw), style: { encoding, bom: raw.startsWith(BOM), lineEnd } };
}

export function encodeText(text: string, { encoding, bom, lineEnd }: TextStyle = PLAIN): Uint8Array {
  const raw = (bom ? BOM : "") + (lineEnd === "\n" ? text : text.replace(/\r?\n/g, lineEnd));
  if (encoding === "utf-8") return new TextEncoder().encode(raw);
  const view = new DataView(new ArrayBuffer(raw.length * 2));
  for (let i = 0; i < raw.length; i++) view.setUint16(i * 2, raw.charCodeAt(i), encoding === "utf-16le");
  return new Uint8Array(view.buffer);
}

/** Call this with a listed size to refuse a huge file before reading it. */
export function checkSize(size: number, file: string): void {
  if (size <= LIMITS.textFileBytes) return;
  const limit = LIMITS.textFileBytes / 1024 / 1024;
  throw fileError("file_too_large", file, `${size} bytes is over the limit of ${limit} MiB. Split or shorten it.`);
}

export function detectEncoding([first, second]: Uint8Array): TextStyle["encoding"] {
  if (first === undefined || second === undefined) return "utf-8";
  // Without a mark, UTF-16 shows in the zero byte beside a leading ASCII character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

function decodeStrictly(bytes: Uint8Array, encoding: TextStyle["encoding"], file: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    const lenient = new TextDecoder(encoding).decode(bytes);
    const line = lenient.slice(0, lenient.indexOf("\uFFFD")).split("\n").length;
    const message = `the text is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`;
    throw fileError("invalid_encoding", file, message, line, cause);
  }
}
