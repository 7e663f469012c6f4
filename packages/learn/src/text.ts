import { maskSecrets, shortHash } from "@mem/core/internal";

/** Text is masked before it is cut, so that no secret is cut in half and missed. This bounds the masking. */
const LONGEST_MASKED = 8000;

export function masked(text: string, length: number): string {
  return maskSecrets(text.slice(0, LONGEST_MASKED)).slice(0, length);
}

/** Words of a command as Markdown code, on one line. */
export function code(words: string | readonly string[]): string {
  const line = [words]
    .flat()
    .join(" ")
    .replace(/[`\s]+/g, " ")
    .trim();
  return `\`${masked(line, 100)}\``;
}

/** Half of `shortHash` in seven characters, for an agent to type. It keeps no secret. */
export function shortName(text: string): string {
  return Number.parseInt(shortHash(text).slice(8), 16).toString(36).padStart(7, "0");
}
