/** What a piece of text does in its passage. */
export type Role =
  "statement" | "context" | "problem" | "cause" | "fix" | "decision" | "reason" | "cost" | "lesson" | "aside";

/** What a heading or label says about the text below it. */
export type Section =
  "lesson" | "problem" | "decision" | "risk" | "rule" | "notes" | "result" | "future" | "praise" | "routine";

const LABELS: [Role, string][] = [
  ["cause", "(?:root |likely )?causes?|why it (?:happens|happened|failed|broke)|diagnosis"],
  ["problem", "issues?|problems?(?: statement)?|symptoms?|bug|finding|concern|risks?|challenge|blocker|gotcha|pitfall"],
  ["problem", "what (?:goes|went) wrong|what happened|deviation|mistake|actual(?: state| behaviou?r)?|reality"],
  ["fix", "fix(?:ed)?(?: applied)?|resolution|resolved|solution|mitigations?|workaround|recommendation|response"],
  ["fix", "prevention|how to avoid|remedy|remediation|action(?: taken)?|disposition"],
  ["decision", "decision|(?:selected|chosen)(?: approach| option| solution)?|choice|answer|a|what was built"],
  ["reason", "rationale|why|reason(?:ing|s)?(?: for \\w+)?|justification|evidence|why it matters"],
  ["cost", "trade-?offs?|downsides?|caveats?|consequences?"],
  ["lesson", "(?:key )?(?:lesson(?: learned)?|learning|insight|takeaway)|implications?|guardrail|rule"],
  ["context", "context|background|question|q"],
  [
    "aside",
    "(?:alternatives?|options?)(?: considered| rejected)?|rejected(?: alternatives?)?|pros|cons|sources?(?: consulted)?",
  ],
  [
    "aside",
    "owner|files?(?: modified| changed| affected)?|commit(?:s|ted in)?|found during|verif(?:ication|ied by)|status|date",
  ],
  [
    "aside",
    "severity|priority|likelihood|impact|location|success criteria|deadline|timeline|time lost|warning signs|confidence",
  ],
  ["aside", "total deviations|impact on plan|why not|why this priority|independent test|prior \\w+|verdict|follow-up"],
];

// The first match wins, so the narrow phrases come before the words that they contain.
const SECTIONS: [Section, string][] = [
  [
    "routine",
    "previous (?:retro|story)|follow-through|carried forward|non-goals|out of scope|open questions|alternatives|options considered",
  ],
  [
    "problem",
    "(?:didn't|did not|not) (?:go|work)(?: so)? well|didn't work|could (?:be|have been|have gone) (?:better|improved)|struggles|pain points",
  ],
  ["notes", "existing code(?:base)?"],
  ["praise", "went well|worked well|successes|strengths|wins|benefits|achievements|highlights|kudos"],
  [
    "lesson",
    "lessons?|learn(?:ed|ings?)|insights?|takeaways?|differently|agreements|discoveries|surprises|root causes?|corrections?",
  ],
  ["risk", "risks?|limitations?|caveats?|threats?"],
  ["problem", "gotchas?|pitfalls?|deviations?|challeng\\w+|issues|blockers?|problems?|bugs?|went wrong|debug(?:ging)?"],
  [
    "problem",
    "incidents?|troubleshooting|workarounds?|review (?:findings|fixes|follow-ups?)|contributing factors|findings summary|senior developer review",
  ],
  ["decision", "decisions?|trade-?offs?|rationale|clarifications?|consequences"],
  [
    "rule",
    "constraints?|anti-patterns?|invariants?|conventions?|guardrails?|critical|important|warning|patterns established",
  ],
  [
    "future",
    "future|follow-?ups?|tech(?:nical)? debt|ideas?|deferred|outstanding|improvements|action items|recommendations",
  ],
  ["result", "benchmarks?|measurements?|performance (?:results?|analysis)"],
  [
    "routine",
    "requirements?|acceptance|scenarios?|user stor(?:y|ies)|criteria|checklist|definition of done|deliverables|goals",
  ],
  [
    "routine",
    "^(?:sub)?tasks?|^files?$|^files? (?:to|created|modified|changed|affected|structure|touched)|file list|references?|metadata|verification|verify|validation$|compliance|self-check|scores?",
  ],
  [
    "routine",
    "^test(?:s|ing)?(?: \\w+)?$|to test|edge cases|next steps|readiness|change ?log|commits|^usage|examples?|prerequisites|constitution|conclusion|gate",
  ],
  [
    "notes",
    "notes?|log|why|context|background|motivation|findings|research|summary|overview|^description$|accomplishments|observations?|feedback",
  ],
];

const anyLabel = LABELS.map(([, words]) => words).join("|");
const labelPatterns = LABELS.map(
  ([role, words]) => [role, new RegExp(`^(?:the )?(?:${words})(?: #?\\d+)?(?: \\(.*\\))?$`, "i")] as const,
);
const sectionPatterns = SECTIONS.map(([section, words]) => [section, new RegExp(`\\b(?:${words})\\b`, "i")] as const);
const LEADING_LABEL = new RegExp(`^\\s*((?:the )?(?:${anyLabel})(?: #?\\d+)?):(?:\\s|$)`, "i");

export function roleOf(label: string): Role | undefined {
  return label.length > 40 ? undefined : labelPatterns.find(([, pattern]) => pattern.test(label))?.[0];
}

/** A long heading is a topic that may mention a bug or a test; only its label, before a colon, can name a section. */
export function sectionOf(heading: string): Section | undefined {
  const label = (heading.split(/:\s| [—–-] | \(/)[0] ?? "").replace(/^[^\p{L}`]+/u, "");
  if (label.split(" ").length > 6 || label.includes("`")) return undefined;
  return sectionPatterns.find(([, pattern]) => pattern.test(label))?.[0];
}

export function startsWithLabel(text: string): boolean {
  return LEADING_LABEL.test(text);
}

/** `Fix: retry once` as its role and the rest. */
export function splitLabel(text: string): { role: Role | undefined; label: string; rest: string } {
  const label = LEADING_LABEL.exec(text)?.[1];
  if (label === undefined) return { role: undefined, label: "", rest: text };
  return { role: roleOf(label), label, rest: text.slice(text.indexOf(":") + 1) };
}
