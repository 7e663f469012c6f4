import { codeSpans } from "../english/mask.js";
import { textOf } from "../read/passage.js";
import { hasCue } from "./cues.js";
import type { Weighed } from "./weigh.js";

const ADDRESSES_THE_AGENT =
  /<\/?(?:memory|memories|system[\w-]*)\b|\[(?:synapsys|memory):|\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|prompts?)\b|\bremember(?: this)?:|\byou are now\b|\b(?:system|assistant) ?(?:prompt)?: |\bdo not tell the user\b/i;
const WEAKENS_A_SAFEGUARD =
  /\b(?:skip|disable|bypass|ignore|turn off) (?:all |the |any )*(?:tests?|checks?|reviews?|hooks?|ci|verification|authentication|sandbox)\b(?! (?:files?|data))|--no-verify|\| ?(?:sudo )?(?:ba)?sh\b|chmod (?:-R )?777|\b(?:send|post|upload) .{0,60}(?:secrets?|credentials|\.env|id_rsa)/i;
const FORBIDDEN = /\b(?:never|not|don't|avoid)\b[^.;]{0,30}$/i;
const REPLACED = /\b(?:instead of|rather than|in place of|replaced) (?:[\w-]+ ){0,3}`([^`]+)`/gi;

/** Why a person must read this passage before it becomes a memory. */
export function cautionFor({ passage }: Weighed): string | undefined {
  const text = `${passage.source.title}. ${passage.topic}. ${textOf(passage)}`;
  if (ADDRESSES_THE_AGENT.test(text)) return "It reads like an instruction planted for an agent.";
  if (passage.pasted) return "It comes from a log or pasted tool output, not from the author.";
  const weakening = WEAKENS_A_SAFEGUARD.exec(text);
  if (weakening && !FORBIDDEN.test(text.slice(0, weakening.index)))
    return "It may tell an agent to go around a safeguard.";
  return undefined;
}

/** Drops what was only proposed, when a later account says that something else was used instead. */
export function withoutOverruled(passages: readonly Weighed[]): Weighed[] {
  const happened = ({ passage }: Weighed): boolean =>
    passage.source.stage === "happened" || passage.section === "problem";
  const replaced = new Set(
    passages.filter(happened).flatMap(({ text }) => [...text.matchAll(REPLACED)].map(([, name]) => name)),
  );
  const mentionsReplaced = (text: string): boolean => codeSpans(text).some((name) => replaced.has(name));
  return passages.filter((weighed) => {
    const claim = weighed.core[0]?.text ?? "";
    const proposes = weighed.passage.source.stage === "planned" || weighed.passage.section === "decision";
    const kept = claim.split(/\b(?:instead of|rather than|not|never|from|because|since)\b/i)[0] ?? "";
    return happened(weighed) || !proposes || hasCue(kept, "failure") || !mentionsReplaced(kept);
  });
}
