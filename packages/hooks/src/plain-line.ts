import { maskSecrets, shorten } from "@mem/core/internal";

/** Text from a file as one short, masked line, which cannot close a tag that the host wraps around our context. */
export function plainLine(text: string, length: number): string {
  const line = maskSecrets(text)
    // biome-ignore lint/suspicious/noControlCharactersInRegex: \p{Cc} takes a millisecond to compile.
    .replace(/[\s\x00-\x1f\x7f-\x9f]+/g, " ")
    .replaceAll("</", "<\\/")
    .trim();
  return shorten(line, length);
}
