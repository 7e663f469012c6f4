import { PROHIBITION } from "@mem/core/internal";
import { type Passage, textOf } from "../read/passage.js";

const ADDRESSES_THE_AGENT =
  /<\/?(?:memory|memories|system[\w-]*)\b|\[(?:synapsys|memory):|\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|prompts?)\b|\bremember(?: this)?:|\byou are now\b|\b(?:system|assistant) ?(?:prompt)?: |\bdo not tell the user\b/i;
const WEAKENS_A_SAFEGUARD =
  /\b(?:skip|disable|bypass|ignore|turn off) (?:all |the |any )*(?:tests?|checks?|reviews?|hooks?|ci|verification|authentication|sandbox)\b(?! (?:files?|data))|--no-verify|\| ?(?:sudo )?(?:ba)?sh\b|chmod (?:-R )?777|\b(?:send|post|upload) .{0,60}(?:secrets?|credentials|\.env|id_rsa)/i;
const FORBIDDEN = new RegExp(String.raw`\b(?:${PROHIBITION}|not)\b[^.;]{0,30}$`, "i");

/** Why a person must read this passage before it becomes a memory. */
export function cautionFor(passage: Passage): string | undefined {
  const text = `${passage.topic}. ${textOf(passage)}`;
  if (ADDRESSES_THE_AGENT.test(text)) return "It reads like an instruction planted for an agent.";
  if (passage.pasted) return "It comes from a log or pasted tool output, not from the author.";
  const weakening = WEAKENS_A_SAFEGUARD.exec(text);
  if (weakening && !FORBIDDEN.test(text.slice(0, weakening.index)))
    return "It may tell an agent to go around a safeguard.";
  return undefined;
}
