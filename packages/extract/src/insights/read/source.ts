import type { WorkFile } from "../../work-file.js";
import type { Source } from "./passage.js";

const HAPPENED =
  /(?:^|[^a-z])(?:summary|retro(?:spective)?|reviews?|report|assessment|post-?mortem|log|lessons|learnings)(?:[^a-z]|$)/i;
const PLANNED =
  /(?:^|[^a-z])(?:plans?|tasks|requirements|checklists?|contracts|quickstart|validation|data-model)(?:\.\w+$|\/[^/]+$)/i;
const ASSIGNMENT =
  /^[\s*|#-]{0,8}(?:assigned[ _](?:(?:sub)?agent|to)|(?:sub)?agent|(?:agent )?work log)[\s*]{0,4}[:|(—][\s*`"@]{0,6}([a-z][\w-]{0,60})[`*")]{0,3}(?: ?\([^()]*\)| \|)?\s*$/i;
const SUPERSEDED = /^[\s*#-]*status[\s*:]{1,9}(?:superseded|deprecated|obsolete|rejected)\b/im;

/** What a file's name and opening lines say about it. */
export function sourceOf({ path, text }: WorkFile): Source {
  // Only the last folder says something about the file; those above it name the item or the tool.
  const name = path
    .split("/")
    .slice(-2)
    .join("/")
    .replace(/^(?!(?:reviews|plans|checklists|contracts)\/)[^/]*\//, "");
  const stage = PLANNED.test(name) ? "planned" : HAPPENED.test(name) ? "happened" : "unknown";
  return {
    path,
    stage,
    assignments: text.split("\n").flatMap((line, index) => {
      const agent = ASSIGNMENT.exec(line.slice(0, 200))?.[1];
      return agent ? [{ line: index + 1, agent }] : [];
    }),
    superseded: SUPERSEDED.test(text.slice(0, 1000)),
  };
}
