import { shortHash } from "@mem/core/internal";

const WORDS = "Written by `mem install`, which leaves this file alone once you edit it: ";
const COMMENTS = { skill: ["\n<!-- ", " -->\n"], script: ["\n// ", "\n"] } as const;

type Kind = keyof typeof COMMENTS;

/** A file's text with a last line that tells, later, whether anyone edited it. */
export function mark(text: string, kind: Kind): string {
  const [open, close] = COMMENTS[kind];
  return `${text}${open}${WORDS}${shortHash(text)}${close}`;
}

export function isMarked(text: string, kind: Kind): boolean {
  return text.includes(COMMENTS[kind][0] + WORDS);
}

export function isUnedited(text: string, kind: Kind): boolean {
  return isMarked(text, kind) && mark(text.slice(0, text.lastIndexOf(COMMENTS[kind][0] + WORDS)), kind) === text;
}
