import type { WorkFile } from "../../work-file.js";

const TRANSCRIPT =
  /(?:^|\/)(?:transcripts?\/[^/]+|(?:[^/]*[-_.])?(?:transcripts?|system[-_]?prompt|chat[-_]?(?:log|history))[-_\d]*\.\w+)$/i;
const speaker = (names: string): RegExp =>
  new RegExp(String.raw`^[\s#>*_[-]{0,9}(?:role\W{1,4})?(?:${names})(?: \(.{0,40}\))?[*_\]]{0,3}(?::|\s*$)`, "i");
const SYSTEM = speaker("(?:system|developer) (?:prompt|message|instructions)");
const SYSTEM_TURN = speaker("system|developer");
const OTHER_TURN = speaker("user|human|assistant");
const PERSONA = /^[\s>]*You are (?:an?|the|[A-Z]\w+,) .{0,80}\b(?:assistant|agent|model|AI|engineer|expert)\b/;

/** A file's lines, with what was said to a model blanked out: it is full of rules, and none was learnt from the work. */
export function withoutPrompts({ path, text }: WorkFile): string[] {
  const lines = text.split("\n");
  if (TRANSCRIPT.test(path)) return lines.map(() => "");
  const isDialogue = lines.some((line) => /assistant/i.test(line) && OTHER_TURN.test(line));
  let level = 0;
  /** The level of the heading whose section is a prompt. */
  let promptLevel: number | undefined;
  return lines.map((line) => {
    const depth = /^(#{1,6}) /.exec(line)?.[1]?.length;
    level = depth ?? level;
    if (isDialogue ? OTHER_TURN.test(line) : depth && depth <= (promptLevel ?? 0)) promptLevel = undefined;
    if (SYSTEM.test(line) || PERSONA.test(line) || (isDialogue && SYSTEM_TURN.test(line)))
      promptLevel ??= depth ?? Math.max(level, 2);
    return promptLevel === undefined ? line : "";
  });
}
