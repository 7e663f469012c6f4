import { NEGATION } from "@mem/core/internal";
import { tokenize } from "@mem/core/text";
import { shortName } from "../text.js";
import type { SeenCorrection } from "./history.js";
import { countConversations, type Lesson, toSighting } from "./lesson.js";

const SAME_POINT = 0.6;
const NEGATED = new RegExp(String.raw`${NEGATION}|\bstop\b`, "i");

/** One lesson for each thing that the user said, in their latest words. */
export function correctionLessons(corrections: readonly SeenCorrection[]): Lesson[] {
  const groups: { words: Set<string>; members: SeenCorrection[] }[] = [];
  for (const said of corrections) {
    const words = new Set(tokenize(said.text));
    const same = groups.find(
      (group) =>
        overlap(group.words, words) >= SAME_POINT &&
        NEGATED.test(group.members[0]?.text ?? "") === NEGATED.test(said.text),
    );
    if (same) same.members.push(said);
    else groups.push({ words, members: [said] });
  }
  return groups.map(({ members }) => {
    const requested = members.findLast(({ isRequested }) => isRequested);
    const { text } = requested ?? (members.at(-1) as SeenCorrection);
    const title = text
      .replace(/^(?:(?:yes|no|ok|and|also|but)[,.]? )+(?=\w+ \w+ )/i, "")
      .replace(/^[a-z](?=[a-z]* )/, upper);
    return {
      kind: "correction",
      title,
      description: title,
      about: /\b(?:my|this) (?:machine|laptop|mac|computer|shell)\b/i.test(text) ? "machine" : "project",
      status: requested ? "active" : "proposed",
      ...(!requested && { reason: "You said this, but did not ask for it to be remembered." }),
      when: [{ always: true }],
      evidence: members.map(toSighting),
      conversations: countConversations(members),
      keys: [...new Set(members.map(correctionKey))],
    };
  });
}

export function correctionKey({ text }: SeenCorrection): string {
  return shortName(`said ${text.toLowerCase()}`);
}

function upper(letter: string): string {
  return letter.toUpperCase();
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared || 1);
}
