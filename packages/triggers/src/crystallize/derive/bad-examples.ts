import { PROHIBITION } from "@mem/core/internal";
import { unique } from "./patterns.js";

const COMMENT = /(?:^|\s)(?:\/\/|#|--|\/\*)\s.*/;
const BAD = new RegExp(String.raw`❌|\b(?:bad|wrong|incorrect|${PROHIBITION}|instead of)\b`, "i");
const GOOD = /✅|\b(?:good|right|correct|prefer(?:red)?|do|use|better)\b/i;
const CALL = /(?<![\w.])[A-Za-z_]\w{1,40}(?:(?:\.|::)\w{1,40}){1,3}\(|\.\w{4,40}\(|\b\w{3,40}!\(/g;

/** The calls that an example marks as wrong, and that its right version does not make. */
export function wrongCalls(code: string): string[] {
  const parts = { bad: "", good: "", unmarked: "" };
  let side: keyof typeof parts = "unmarked";
  for (const line of code.slice(0, 5000).split("\n")) {
    const comment = COMMENT.exec(line)?.[0] ?? "";
    if (BAD.test(comment)) side = "bad";
    else if (GOOD.test(comment)) side = "good";
    parts[side] += `${line.replace(comment, "")}\n`;
  }
  if (parts.good === "") return [];
  return unique(parts.bad.match(CALL) ?? [])
    .filter((call) => !parts.good.includes(call.replace(/^\w+/, "")))
    .slice(0, 3);
}
