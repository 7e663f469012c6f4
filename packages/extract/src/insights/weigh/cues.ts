import { DO_NOT, PROHIBITION } from "@mem/core/internal";
import { maskCode } from "../english/mask.js";

const words = (...lines: string[]): RegExp => new RegExp(`\\b(?:${lines.join("|")})(?!\\w)`, "i");

const CUES = {
  cause: words(
    "because|since(?! \\d)|due to|so that|(?<=[,;—] )so|so (?:the|it|we|a|that|they|no)|otherwise|therefore|hence|thus|consequently|as a result|caus(?:e[sd]?|ing)",
    "(?:leads?|led|leading) to|result(?:s|ed|ing) in|which (?:means|meant|made|makes|left)|(?<=, )(?:making|turning|pulling|leaving|forcing|producing|preventing)",
    "to (?:avoid|prevent|ensure|keep|match|stop|protect|preserve|simulate|mimic)|avoids|prevents|forces|doing so|(?:came|stemmed) from|would (?:break|fail|have)",
  ),
  failure: words(
    "bugs?|br(?:oke|oken|eaks?|eaking)|fail(?:s|ed|ing|ures?)?(?!-)|crash\\w*|leak\\w*|stale|silently|deprecated|regress\\w*|races?|deadlock\\w*",
    "false (?:positive|negative)s?|wrong(?:ly)?|incorrect(?:ly)?|inaccura\\w+|unreliable|corrupt\\w*|data loss|destroy\\w*|wiped?|lost|drift\\w*",
    "colli(?:ded?s?|sions?)|stuck|(?:is|are|was|were|gets?) (?:ignored|dropped|swallowed)|blocking the|freez(?:es|ing)|unavailable|undocumented|not (?:found|installed)|hangs?|hung|timed out|flaky|fragile|mismatch\\w*|contradict\\w*|overwr(?:ote|ites|itten|iting)|threw|twice|missed|incompatible|vulnerab\\w+|exceeded",
    "no longer (?:export|support|work|exist|availab)\\w*|not (?:available|supported)|(?:does|did)(?: not|n't) (?:work|exist|support|account)",
  ),
  contrast: words(
    "instead of|rather than|(?<=[,(—] ?)not|in favou?r of|no need (?:for|to)|(?<=[\\w`] )(?:do not|don't)|unlike|even (?:when|though|if)|but",
  ),
  rule: words(
    "(?<!(?:but|and|was|were) )never|always|must(?: not)?|(?<![\\w`] )(?:do not|don't)|avoid|requires? explicit|deliberately|intentional(?:ly)?|purposefully|on purpose|only (?:when|if)",
  ),
  discovery: words(
    "turn(?:s|ed) out|learn(?:ed|t)|discovered|realised|realized|root cause(?! (?:of|analysis))|key insight|gotcha|workaround|surprising\\w*|diagnosed|actually",
  ),
  measurement: /\d\s?(?:%|ms\b|s\b|x\b|×|[kmg]i?b\b|seconds?\b|minutes?\b)|\bfrom ~?\d[\d,.]*\s?\w* to ~?\d/i,
  gain: /\bfrom ~?\d[\d,.]* ?(?:%|ms|s|min|h|[kmg]i?b|seconds?|minutes?|hours?) (?:down )?to ~?\d|\d ?(?:ms|s|[kmg]b) ?(?:→|->) ?~?\d|\d(?:%|x|×) (?:improve|reduc|faster|smaller|fewer|less|speed)|\b(?:reduc|improv|cut|sped|speed)\w* [^.]{0,40}by ~?\d+(?:\.\d+)?[%x×]|\d times (?:faster|smaller)|\d ?(?:ms|s|seconds|minutes), down from/i,
  technique: words("work(?:s|ed)? (?:well|best|better)|effective|paid off|best practice"),
  target:
    /\b(?:target|achieved|benchmark|SLA|budget)\b[^.]{0,60}\d ?(?:%|ms\b|s\b|[kmg]b\b|seconds|minutes|\w+ ?(?:\/|per ))|\d ?(?:%|ms|s)\b[^.]{0,40}\b(?:target|achieved)\b/i,
  prohibition: new RegExp(
    String.raw`^(?:${PROHIBITION})\b|\b(?:must|should) (?:not|never)\b|[;:—] (?:never|${DO_NOT})\b`,
    "i",
  ),
  hedge: words(
    "may|might|maybe|perhaps|probably|(?:un)?likely|possibl[ey]|potential(?:ly)?|suspect\\w*|hypothes\\w+|seems?|appears?|could be|(?:we|I) (?:think|thought|believe\\w*|assume\\w*)",
  ),
  backfire:
    /(?:, (?:which|but|and (?:it|that|this))|,? and|,) (?:\w+ly )?(?:broke|breaking|failed|crashed|crashing|caused|causing|wiped|lost|corrupted|leaked|hung|did not|didn't|was wrong)\b|, but\b|\b(?:by mistake|by accident|accidentally|mistakenly|wrongly|incorrectly)\b/i,
  blame: words("because|due to|caused by"),
  origin: words("(?:came|comes|stemmed) from|caused by|no longer"),
  proposal: words(
    "consider|could (?:add|be added|also|later)|might be worth|worth (?:explor|try|consider|a look)\\w*|in (?:the )?future|future (?:work|enhancement)|explore",
    "(?:we|you) (?:could|might)(?! not| have)|(?:could|might) (?:try|help|benefit)|experiment with",
  ),
  requirement:
    /\b(?:SHALL|WHEN|THEN|GIVEN)\b|\b(?:N?FR|SC|REQ)-\d+:|\b[Ss]ystem MUST|^As an? .{3,80} I (?:want|need)|^Given\b|^T\d{3}\b/,
  template:
    /\[(?:(?!REDACTED)[A-Z_ ]{4,}|e\.g\.|NEEDS CLARIFICATION|[A-Z][a-z]+ [a-z ]{6,})[^\]]{0,200}\]|\{\{|\b(?:TBD|ACTION REQUIRED: Replace|[Ll]orem ipsum)\b/,
  nothing:
    /^(?:none|n\/a|nothing|no (?:\w+ ){0,2}(?:issues?|blockers?|deviations?|problems?|challenges?|changes?|concerns?|debt|regressions?))\b/i,
  praise: words(
    "great|excellent|smooth(?:ly)?|perfectly|comprehensive|straightforward|well[- ](?:\\w+ed|written)|correctly|(?:is|are) (?:already )?correct|successfully|solid|sound|thorough",
    "as (?:expected|planned|written)|(?:tests?|checks?) pass(?:ed|ing)?|all pass(?:ed|ing)|zero (?:regressions|issues|friction)|negligible|acceptable",
  ),
  applause: words(
    "great|excellent|smooth(?:ly)?|perfectly|as (?:expected|planned)|zero (?:regressions|issues|friction)",
  ),
  chore:
    /^(?:add(?:ed)?|creat(?:e|ed)|updat(?:e|ed)|implement(?:ed)?|ran|run|verif(?:y|ied)|confirm(?:ed)?|validated|wr[io]te|document(?:ed)?|ensure|check(?:ed)?|completed?|migrated?|refactor(?:ed)?|removed?)\b/i,
  paperwork:
    /\b(?:(?:sub)?task|story|epic|phase|requirement|req|decision|finding|section|step|iteration|lines?|AC|N?FR)[ -]?#?\d|\bT\d{3}\b/i,
  dismissed: /^(?:rejected|dismissed|declined|won't fix|invalid|false positive|not an? (?:issue|bug))\b/i,
  lack: words("not|no|cannot|\\w+n't|lacks?|missing|undocumented|slow|only"),
  housekeeping: words(
    "typos?|lint(?:er|ing)? (?:errors?|warnings?|fix\\w*)|formatting|import order\\w*|unused (?:imports?|variables?)|whitespace|dead code",
    "cosmetic|(?:functionally|semantically) (?:equivalent|identical)|no (?:functional|practical) (?:difference|impact)",
  ),
  passing: words(
    "(?:pass|work|succeed)\\w* (?:fine )?(?:on|after) (?:a |the )?(?:re-?try|re-?run|second|next)|transient|one-off|hiccup|went away|not (?:be )?reproduc\\w+",
    "(?:re-?ran|re-?run|retried|retry|second (?:run|attempt|try)|ran it again)[^.]{0,40} (?:pass(?:ed)?|worked|succeeded|green|fine)",
  ),
};

export type Cue = keyof typeof CUES;

// "No regressions" and "without errors" report that nothing happened.
const DENIED =
  /\b(?:no(?! longer)|zero|0|without|not a)\s+(?:[\w-]+\s+){0,2}(?:bugs?|fail\w+|regressions?|leaks?|breaking|crash\w*)|\bregression (?:\w+ )?(?:tests?|coverage|suite|check\w*)|(?<=\w )(?:if|in case) (?:[\w-]+ ){1,3}fails?\b|\bbug ?fix\w*|\bfailing tests?|"[^"]*"/gi;

export function hasCue(text: string, cue: Cue): boolean {
  return CUES[cue].test(cue === "failure" ? maskCode(text).replace(DENIED, "") : maskCode(text));
}

/** The cues that mark a lesson. */
const SIGNS = ["cause", "failure", "contrast", "rule", "discovery", "gain"] as const;

export function signCount(text: string): number {
  return SIGNS.filter((cue) => hasCue(text, cue)).length;
}

/** Whether it names a command, file, option or identifier. */
export function isSpecific(text: string): boolean {
  return /`|[a-z][A-Z]|\w_\w|[a-z]\.[a-z]{2}|\s--\w/.test(text);
}
