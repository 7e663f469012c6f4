import { shortHash } from "../hash.js";

const MARK = "\n<!-- Written by `mem install`, which leaves this file alone once you edit it: ";

/** A skill's text with a last line that tells, later, whether anyone edited it. */
export function markSkill(text: string): string {
  return `${text}${MARK}${shortHash(text)} -->\n`;
}

export function isMarkedSkill(text: string): boolean {
  return text.includes(MARK);
}

export function isUneditedSkill(text: string): boolean {
  return isMarkedSkill(text) && markSkill(text.slice(0, text.lastIndexOf(MARK))) === text;
}
