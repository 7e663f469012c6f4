import { stem } from "@mem/core/internal/text";

const words = (list: string): string[] => list.split(/\s+/);

/** Verbs that ask for the same thing. The first of each line names the group. */
const ACTION_GROUPS = [
  `create add take took make made write wrote written draft generate produce prepare compose compile assemble build built
   implement scaffold author introduce put set setup configure provision summarize summarise`,
  "update upgrade bump refresh renew rotate replace change edit modify adjust sync regenerate rebuild",
  "fix repair resolve debug diagnose troubleshoot investigate correct patch stabilize stabilise mend solve",
  "remove delete drop prune purge clean clear uninstall revoke disable deprecate retire",
  "review audit check inspect verify validate scan analyze analyse examine assess proofread",
  "deploy ship publish upload launch promote push",
  "revert rollback undo downgrade restore recover",
  "translate localize localise",
  "optimize optimise speed tune profile reduce shrink compress",
  "refactor rename restructure reorganize split simplify",
  "convert migrate port move transform",
  "explain describe document",
  "fetch download collect gather retrieve scrape import load",
  "install",
  "send sent email post announce notify",
].map(words);

export const ACTIONS: ReadonlyMap<string, string> = new Map(
  ACTION_GROUPS.flatMap((group) => group.map((verb): [string, string] => [stem(verb), group[0] ?? verb])),
);

/** Words of any request or report, and those that tell one occasion from the next. */
export const FILLER: ReadonlySet<string> = new Set(
  words(`please help need want let us go ahead successfully done finished completed task today yesterday tomorrow new
    latest next last upcoming another every together using via get got run ran perform handle do did
    january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday redacted`).map(stem),
);

/** After one of these, a sentence turns from what was done to the circumstances. */
export const CONNECTIVES: ReadonlySet<string> = new Set(
  words(`for from to in into on at by with without after before since because so that which when while using via
    and then as against across based about of over under behind between during if but`),
);

const SHORT_FORMS: Readonly<Record<string, string>> = {
  auth: "authentication",
  cert: "certificate",
  config: "configuration",
  db: "database",
  dep: "dependency",
  doc: "documentation",
  env: "environment",
  k8s: "kubernetes",
  pkg: "package",
  postgres: "postgresql",
  pr: "pull request",
  prod: "production",
  repo: "repository",
};

export function spelledOut(word: string): string {
  const key = [word.toLowerCase(), word.toLowerCase().replace(/s$/, "")].find((form) =>
    Object.hasOwn(SHORT_FORMS, form),
  );
  return (key && SHORT_FORMS[key]) || word;
}

export const DETERMINERS: ReadonlySet<string> = new Set(
  words("a an the our my your their its this these those all some each every"),
);

/** The second half of a verb such as "back up" or "sort out". */
export const PARTICLES: ReadonlySet<string> = new Set(words("up out down off back through"));

/** Objects that any task could have. */
export const VAGUE: ReadonlySet<string> = new Set(
  words(
    "bug issue problem error failure crash file code feature change thing work support logic function page script set list",
  ).map(stem),
);
