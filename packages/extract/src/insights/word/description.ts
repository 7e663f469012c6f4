import type { Role } from "../read/labels.js";
import type { Group } from "../weigh/pick.js";
import { isJoined, type Reading } from "../weigh/reading.js";
import { shortenAtWord, tidy, withoutEnding } from "./tidy.js";

const ROOM = 600;
const THIN = 160;
const OPENINGS: Partial<Record<Role, string>> = { cause: "Cause", fix: "Fix", reason: "Why", cost: "Trade-off" };
const SELF_LABELLED = /^(?:fix(?:ed)?|resolved|the (?:root )?(?:fix|cause))\b/i;

/** The passage in its author's sentences. A thin one is completed by a restatement that has the fix or the reason. */
export function describe([main, ...restatements]: Group): string {
  const text = retell(main);
  const fuller = text.length < THIN && !isJoined(main.passage) && restatements.find(({ passage }) => isJoined(passage));
  return shortenAtWord(fuller ? `${text} ${retell(fuller)}` : text, ROOM);
}

function retell({ passage: { lead, sentences }, core }: Reading): string {
  // "This fails" needs the sentence before it, and a decision its context and its cost.
  const start = Math.max(0, sentences.findIndex((sentence) => core.includes(sentence)) - 1);
  const told = sentences.filter((sentence, at) => at === start || core.includes(sentence) || sentence.role === "cost");
  const parts = told.map(({ role, text }, at) => {
    const opening = at > 0 && role !== told[at - 1]?.role && !SELF_LABELLED.test(text) && OPENINGS[role];
    return opening ? `${opening}: ${tidy(text)}` : tidy(text);
  });
  return [lead.split(" ").length > 2 || lead.includes("`") ? tidy(lead) : "", ...parts]
    .filter(Boolean)
    .map((part) => (/[?:]$|[.!?]"$/.test(part) ? part : `${withoutEnding(part)}.`))
    .join(" ");
}
