import { sha256Hex } from "@mem/core/internal";

/** The first hex digits of a SHA-256. */
export function shortSha256(content: string | Uint8Array, digits = 16): string {
  return sha256Hex(content).slice(0, digits);
}
