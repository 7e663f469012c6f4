import type { WorkFile } from "../../work-file.js";
import { hasCue } from "../weigh/cues.js";
import type { ParseMarkdown } from "./blocks.js";
import { type Passage, textOf } from "./passage.js";
import { readPassages } from "./read-passages.js";

const COMMENT_MARKS = /^\s*(?:\/\/+|\/\*+|\*+(?=\s|\/|$)\/?|#+|--)\s?|\s*\*\/$/g;
const COMMIT_PREFIX = /^[a-z]+(?:\([^()]*\))?!?: /;
const TRAILER_OR_TAG = /^(?:[\w-]+-by:|@\w+).*/i;
const WARNING = /\b(?:work(?:s|ed|ing)? ?around|hack|gotcha|beware|quirk)\b/i;

/** The passages of a commit message, or of a file's new comments, that warn of something and say why. */
export function warningsIn({ path, text }: WorkFile, parse: ParseMarkdown): Passage[] {
  // An empty heading keeps apart the comments that have code between them.
  const [marks, gap] = path.startsWith("commit ") ? [COMMIT_PREFIX, ""] : [COMMENT_MARKS, "######"];
  const prose = text.split("\n").map((line) => (line ? line.replace(marks, "").replace(TRAILER_OR_TAG, "") : gap));
  const passages = readPassages({ path: "log.md", text: prose.join("\n") }, parse);
  for (const { source } of passages) source.path = path;
  return passages.filter(warns).map((passage) => ({ ...passage, declared: true }));
}

function warns(passage: Passage): boolean {
  const text = textOf(passage);
  const isFix = passage.sentences.some(({ role }) => role === "fix");
  const signs = [hasCue(text, "cause"), hasCue(text, "failure"), hasCue(text, "prohibition"), isFix].filter(Boolean);
  return text.split(" ").length >= 8 && (WARNING.test(text) || signs.length > 1);
}
