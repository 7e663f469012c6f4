import { stem } from "@mem/core/internal/text";

const words = (list: string): string[] => list.split(/\s+/);

/** Verbs that ask for the same thing. The first of each line names the group. */
const ACTION_GROUPS = [
  `create add take took make made write wrote written draft generate produce prepare compose compile assemble build built
   implement scaffold author introduce put set setup configure provision summarize summarise`,
  "update upgrade bump refresh renew rotate replace change edit modify adjust sync regenerate rebuild",
  "fix repair resolve debug diagnose troubleshoot investigate correct patch stabilize stabilise mend solve",
  "remove delete drop prune purge clean clear uninstall revoke disable deprecate retire teardown destroy flush invalidate",
  "review audit check inspect verify validate scan analyze analyse examine assess proofread",
  "deploy ship publish upload launch promote push submit rollout",
  "revert rollback undo downgrade restore recover",
  "translate localize localise",
  "optimize optimise speed tune profile reduce shrink compress",
  "refactor rename restructure reorganize split simplify",
  "convert migrate port move transform",
  "explain describe document",
  "fetch download collect gather retrieve scrape import load",
  "install",
  "backup dump snapshot archive",
  "restart reboot relaunch",
  "compare diff benchmark",
  "enable activate grant allow",
  "schedule book",
  "send sent email post announce notify",
].map(words);

const ACTIONS: ReadonlyMap<string, string> = new Map(
  ACTION_GROUPS.flatMap((group) => group.map((verb): [string, string] => [stem(verb), group[0] ?? verb])),
);

/** Actions of which one undoes the other, by the names of their groups. */
export const OPPOSED_ACTIONS: readonly (readonly string[])[] = words(
  "create:remove install:remove enable:remove deploy:remove deploy:revert update:revert backup:revert",
).map((pair) => pair.split(":"));

/** Nouns whose stem is not their verb's, as that of "rotation" is. */
const NOUN_VERBS: ReadonlyMap<string, string> = new Map(
  words(`analysis:analyze cleanup:clean comparison:compare conversion:convert creation:create deployment:deploy description:describe
    modification:modify notification:notify recovery:recover reduction:reduce resolution:resolve revocation:revoke
    reconciliation:reconcile submission:submit summary:summarize verification:verify`).map(
    (pair) => pair.split(":") as [string, string],
  ),
);

/** The verb behind a noun such as "conversion", else the word itself, in lower case. */
function asVerb(word: string): string {
  return NOUN_VERBS.get(word.toLowerCase()) ?? word.toLowerCase();
}

export function actionOf(word: string): string | undefined {
  return ACTIONS.get(stem(asVerb(word)));
}

/** Verbs of two words, by the stem of the first and the second, and one word that means the same. */
export const PHRASAL_VERBS: ReadonlyMap<string, string> = new Map(
  `back up:backup, roll back:rollback, roll out:rollout, tear down:teardown, tore down:teardown, take down:teardown,
   took down:teardown, shut down:teardown, spin up:create, spun up:create, stand up:create, look into:investigate,
   track down:investigate, figure out:investigate, sort out:resolve, look over:review, turn into:convert,
   turn on:enable, turn off:disable, switch on:enable, switch off:disable, slim down:shrink, cut down:reduce,
   load test:benchmark, stress test:benchmark`
    .split(/,\s+/)
    .map((entry) => {
      const [verb = "", particle, single = ""] = entry.split(/[ :]/);
      return [`${stem(verb)} ${particle}`, single];
    }),
);

/** Verbs that as often start the name of a thing: "load balancer", "email template". */
export const NOUNS_TOO: ReadonlySet<string> = new Set(
  words("load email post profile document port build patch backup snapshot archive book"),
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

/** Short forms, and words that developers use for one thing. */
const USUAL_FORMS: Readonly<Record<string, string>> = {
  auth: "authentication",
  cert: "certificate",
  config: "configuration",
  db: "database",
  dep: "dependency",
  doc: "documentation",
  env: "environment",
  k8s: "kubernetes",
  package: "dependency",
  photo: "image",
  picture: "image",
  pkg: "dependency",
  postgres: "postgresql",
  pr: "pull request",
  prod: "production",
  repo: "repository",
  spec: "specification",
  venv: "virtual environment",
  virtualenv: "virtual environment",
};

/** The one spelling under which a word is compared. */
export function usualForm(word: string): string {
  const lower = word.toLowerCase();
  const key = [lower, lower.replace(/s$/, "")].find((form) => Object.hasOwn(USUAL_FORMS, form));
  const usual = (key && USUAL_FORMS[key]) || NOUN_VERBS.get(lower) || word;
  return usual.replace(/(?<=[a-z]{3}[iy])s(?=(?:e[ds]?|ing|ation)$)/, "z");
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
