import { maskSecrets } from "@mem/core";
import { MASK } from "@mem/core/internal";
import type { Evidence, WorkFile } from "../work-file.js";

// A private key is the only secret that spans lines.
const KEY_START = /(?=-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY)/;

/** Masks secrets and keeps every other line at its number, so that evidence still points at the real file. */
export function maskFile({ path, text }: WorkFile): WorkFile {
  const parts = text.split(KEY_START).map((part) => {
    const masked = maskSecrets(part);
    const lost = part.split("\n").length - masked.split("\n").length;
    return lost > 0 ? masked.replace(MASK, MASK + "\n".repeat(lost)) : masked;
  });
  return { path, text: parts.join("") };
}

/** A quote must stand in the real file, so one that holds a masked secret is cut to its longest clean part. */
export function withoutMask(evidence: Evidence): Evidence {
  const [longest = ""] = evidence.quote.split(MASK).sort((a, b) => b.length - a.length);
  return { ...evidence, quote: longest.trim() || evidence.quote };
}
