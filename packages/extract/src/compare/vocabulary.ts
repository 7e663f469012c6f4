// General English, and words that every software project uses. Nothing here belongs to one topic.
import { wordSet } from "@mem/core/internal";
import { stem } from "@mem/core/internal/text";

/** One stem for British and American spellings, and for an adverb and its adjective. */
export function rootOf(word: string): string {
  const american = word.replace(/(?<=...)is(?=(?:e[ds]?|ing|ations?)$)/, "iz").replace(/(?<=...)our(?=s?$|ed$)/, "or");
  const adjective = american.replace(/(?<=...)ily$/, "y").replace(/(?<=...[^pbi])ly$/, "");
  return stem(adjective).replace(/ogu$/, "og");
}

function roots(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/).map(rootOf));
}

/** Words that negate their clause. Two of them cancel out. */
export const NEGATORS = wordSet(`not never no nothing none nobody cannot off avoid avoids avoided avoiding skip skipped
  skipping disable disabled disabling forbid forbidden ban banned prohibit prohibited disallow disallowed omit omitted
  deprecated discouraged`);

/** Words that negate a clause only as its first verb: "stop using X", "do not forget X". */
export const LEADING_NEGATORS = wordSet("stop forget ditch abandon refrain beware prevent eliminate");

export const RULE_WORDS = wordSet("always must should shall prefer only every require required use enable");

export const PREFERRING = roots("prefer favor choose chose pick use recommend");

/** What stands before one of these is being recommended. */
export const PRAISE = wordSet(`well effective great good win wins success successful safe reliable fine better
  helpful useful worthwhile valuable excellent ideal faster helps helped improves improved enables speeds sped saves
  saved simplifies simplified suits reduces reduced cuts shortens shortened prevents prevented eliminates eliminated
  solves solved pays paid works worked worth recommended`);

/** What stands before one of these is being warned against. */
export const BLAME =
  wordSet(`cause causes caused causing break breaks broke hide hides hid masks masked hurt hurts harms
  harmful confuse confuses confused corrupts corrupted leaks leaked slows slowed slower backfires backfired wastes wasted
  degrades degraded bloats bad trap mistake pitfall antipattern dangerous unsafe risky unreliable fragile brittle
  useless pointless worse wrong misleading problematic ineffective`);

/** These begin the part of a clause that says where it applies. */
export const SCOPE_WORDS = wordSet("for in on at during inside within across from into with via through per under");

/** These begin a condition or a reason, in which a "not" is no advice. */
export const CONDITION_WORDS = wordSet("when whenever while if once where that which because since");

/** These carry no subject. */
export const FILLERS =
  roots(`always never use using get got make made keep kept let put take took give gave go goes went
  come came need ensure prefer favor choose enable turn stay every instead rather via per within without across
  whenever since still even ever really actually otherwise already also thing way one two three several many much
  lot please remember note e g etc anymore longer now move switch change become became set least`);

/** Words too common in lessons to show, alone, that two have one subject. */
export const COMMON =
  roots(`run add new old work file time user code data first last next same different small large big
  good bad real single whole full see show find found know want try call check read write fail error issue problem
  case part place start end day week month year hour minute second people project app system service number line
  value name list type default directly often usually later early like back away handle allow require support
  create update follow provide include apply may target budget limit layer level hold live half third ms kb mb gb`);

const SYNONYMS = `database db|repository repo|configuration config|documentation docs|dependency deps|environment env
|application app|directory folder dir|javascript js|typescript ts|kubernetes k8s|postgres postgresql|production prod
|authentication authorization auth|mock stub fake|delete remove purge erase|store save persist|retry resend rerun
|error exception|parameter argument param|function method|validate verify|image picture photo|begin start
|fast quick|ttl lifetime expire expiry expiration|target budget goal threshold slo ceiling|write wrote written|run ran
|build built|send sent|catch caught|hold held|freeze frozen|throw thrown|index indices|child children|money price
|latency delay|availability uptime|customer shopper|pagination paginate paging|secret credential`;

/** Rival answers to one question. Words within one answer mean the same. */
const CHOICES = [
  "synchronous sync|asynchronous async",
  "parallel concurrent simultaneous|serial sequential",
  "lazy ondemand|eager upfront preload",
  "open|closed",
  "raise increase grow enlarge bigger larger higher|lower decrease reduce shrink smaller fewer",
  "lengthen long|short",
  "allow permit accept|deny reject refuse",
  "include|exclude",
  "required mandatory|optional",
  "public|private",
  "internal|external",
  "manual|automatic automated",
  "static|dynamic",
  "mutable|immutable",
  "stateful|stateless",
  "explicit|implicit",
  "absolute|relative",
  "ascending|descending",
  "uppercase|lowercase",
  "singular|plural",
  "strict|loose lenient lax",
  "soft|hard",
  "shallow|deep",
  "optimistic|pessimistic",
  "local|remote|global",
  "client clientside browser|server serverside",
  "shared|separate isolated dedicated",
  "centralized|decentralized",
  "permanent|temporary",
  "horizontal|vertical",
  "normalize|denormalize",
  "newest|oldest",
  "optin|optout",
  "allowlist whitelist|denylist blocklist blacklist",
  "true|false",
  "tabs|spaces",
  "npm|pnpm|yarn",
];

/** The rivals that open a command, as in "lazy-load images", rather than name a kind, as in "public routes". */
export const OPENING_CHOICES = roots(
  "raise lower lengthen short allow deny include exclude soft hard lazy eager normalize denormalize",
);

/** The term that stands for each root that has synonyms. */
export const SAME_AS: ReadonlyMap<string, string> = new Map(
  [...SYNONYMS.split("|"), ...CHOICES.flatMap((choice) => choice.split("|"))].flatMap((group) => {
    const members = [...roots(group.trim())];
    return members.map((member): [string, string] => [member, members[0] ?? member]);
  }),
);

/** For each term that has rivals, the question that they all answer. */
export const QUESTION_OF: ReadonlyMap<string, string> = new Map(
  CHOICES.flatMap((choice) =>
    choice.split("|").map((answer): [string, string] => [rootOf(answer.split(" ")[0] ?? ""), choice]),
  ),
);
