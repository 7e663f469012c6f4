import { commandGate } from "./command-gates.js";
import { ACTIVITIES, type Activity } from "./known-activities.js";
import { type Gate, unique } from "./patterns.js";
import { type Sentence, stanceAt } from "./sentences.js";

/** An activity that a note names. */
export interface ActivityMention extends Activity {
  /** The rule applies when it happens, as in "before committing". */
  occasion: boolean;
  headline: boolean;
}

const MOST_ACTIVITIES = 3;
/** Further into a body, "before committing" is one step of a playbook and not what the note is about. */
const OPENING_SENTENCES = 3;
/** What follows tells why there is a rule, not when it applies. */
const REASON = /\w,? because\b/i;
const SLASH_COMMAND = /(?<![^\s`(])\/(?!tmp|etc|usr|var|api)([a-z][\w:-]*\w)(?![\w/]|\.\w)/g;
const RULE_LEAD =
  /\b(?:never|not|don['’]?t|no|avoid|always|before|after|when|whenever|only|without|than|instead of) (?:you |we |an? |any |each |every |auto-?|\w+ly )?/gi;
// "Never commit/amend/push" forbids all three.
const LISTED_VERB = /^[\w-]+(?:\/|,? (?:or|and) |, )/;

/** What the description names, else what the body says the rule applies to or forbids. */
export function findActivities(sentences: readonly Sentence[]): ActivityMention[] {
  const stated = sentences
    .filter(({ headline }) => headline)
    .flatMap((sentence) => mentionsIn(sentence, (at) => !REASON.test(sentence.prose.slice(0, at))));
  const applied = sentences
    .filter(({ headline, label }) => !headline && label !== "why")
    .filter(({ label }, i) => i < OPENING_SENTENCES || label === "how to apply")
    .flatMap((sentence) =>
      mentionsIn(sentence, (at) => {
        const stance = stanceAt(sentence, at, sentence.text.length);
        return (
          stance === "occasion" || stance === "avoid" || (stance === "neutral" && sentence.label === "how to apply")
        );
      }),
    );
  const mentions = stated.length > 0 ? stated : applied;
  const distinct = mentions.filter(({ example }, i) => mentions.findIndex((m) => m.example === example) === i);
  return distinct.slice(0, MOST_ACTIVITIES);
}

function mentionsIn(sentence: Sentence, counts: (at: number) => boolean): ActivityMention[] {
  const { text, prose, headline } = sentence;
  const starts = verbStarts(prose);
  const mentions = ACTIVITIES.flatMap((activity) => {
    const at =
      starts.find((start) => activity.verb?.test(prose.slice(start))) ??
      activity.named?.exec(headline ? text : prose)?.index;
    if (at === undefined || !counts(at)) return [];
    return { ...activity, headline, occasion: stanceAt(sentence, at, text.length) === "occasion" };
  });
  const [only] = mentions;
  if (mentions.length !== 1 || only?.example !== "Bash: git push" || !/force/i.test(text)) return mentions;
  const forced = commandGate({ program: "git", subcommands: ["push"], flags: ["--force"] });
  return [{ ...forced, allowed: "git push", headline, occasion: only.occasion }];
}

/** The offsets at which a rule names an action. */
function verbStarts(prose: string): number[] {
  return [...prose.matchAll(RULE_LEAD)].flatMap(({ 0: lead, index }) => {
    const starts = [];
    let at = index + lead.length;
    for (let step = 1; step > 0 && starts.length < 5; at += step) {
      starts.push(at);
      step = LISTED_VERB.exec(prose.slice(at))?.[0].length ?? 0;
    }
    return starts;
  });
}

/** A slash command, which the user types or the agent loads as a skill. */
export function slashCommands(description: string): Activity[] {
  return [...description.matchAll(SLASH_COMMAND)].slice(0, 2).map(({ 1: name = "" }) => ({
    specs: [`Skill:\\b${name}(?![\\w-])`],
    example: `Skill: ${name}`,
    phrases: [`/${name}`],
  }));
}

/** Gates on the agent's own tools: MCP tools that the note names, and subagent calls about its subject. */
export function agentToolGates(description: string, body: string, subject: string | undefined): Gate[] {
  const mcpTools = unique(`${description}\n${body}`.match(/\bmcp__[\w-]{1,120}\w/g) ?? []).slice(0, 4);
  const gates: Gate[] = mcpTools.map((tool) => ({ specs: [`${tool}:`] }));
  if (subject && /\bsub-?agents?\b/i.test(description)) gates.push({ specs: [`Agent:${subject}`, `Task:${subject}`] });
  return gates;
}
