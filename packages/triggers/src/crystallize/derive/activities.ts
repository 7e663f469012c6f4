import { commandGate } from "./command-gates.js";
import { anyOf, type Gate, unique } from "./patterns.js";

/** Work that a description names in words, and the family of tool calls that does it. */
interface Activity extends Gate {
  named: RegExp;
  /** How a user asks for it. */
  phrases?: string[];
}

const RUNNER = String.raw`\b(npm|pnpm|yarn|bun)\s+(run\s+)?`;
const bash = (named: RegExp, pattern: string, example: string, phrases?: string[]): Activity => ({
  named,
  specs: [`Bash:${pattern}`],
  example: `Bash: ${example}`,
  phrases,
});

const ACTIVITIES: readonly Activity[] = [
  bash(/\b(?:dev|development|local) server\b/i, String.raw`${RUNNER}(dev|start|serve)\b`, "pnpm dev", ["start dev"]),
  bash(/\b(?:PR|pull request|review) (?:comment|thread|review)s?\b/i, String.raw`\bgh\s+(pr|api)\b`, "gh pr view 1"),
  bash(
    /\b(?:open|creat)\w* (?:a |the )?(?:PR|pull request)|\b(?:PR|pull request) (?:title|description|body|template)/i,
    String.raw`\bgh\s+pr\s+(create|edit)\b`,
    "gh pr create",
  ),
  bash(
    /\bcommit (?:message|subject|trailer)s?\b|\b(?:in|to|on|for) (?:git )?commits\b/i,
    String.raw`\bgit\s+commit\b`,
    "git commit",
  ),
  bash(
    /\bbranch nam|\b(?:new|creat\w+ a) branch\b/i,
    String.raw`\bgit\s+(checkout\s+-b|switch\s+-c)\b`,
    "git switch -c fix",
  ),
  bash(/\b(?:CI|workflow) (?:run|log|failure|status)s?\b/i, String.raw`\bgh\s+(run|pr\s+checks)\b`, "gh run view"),
  bash(
    /\brun(?:ning)? (?:\w+ ){0,2}tests\b|\btest suite\b/i,
    String.raw`${RUNNER}test\b|\b(pytest|vitest|jest|(go|cargo)\s+test)\b`,
    "npm test",
  ),
  bash(
    /\b(?:add|install)\w* (?:\w+ ){0,2}(?:dependenc|package)/i,
    String.raw`\b(npm|pnpm|yarn|bun|pip|uv|poetry|cargo)\s+(add|install)\s+\w`,
    "npm install zod",
  ),
  bash(/\bdeploy(?:s|ing)?\b/i, String.raw`\bdeploy(\.sh)?(?![\w./-])`, "make deploy"),
  bash(/\bpublish(?:ing)?\b/i, String.raw`\b(npm|pnpm|yarn|cargo|poetry|uv)\s+publish\b`, "npm publish"),
  bash(
    /\b(?:run|running|apply|applying) (?:\w+ ){0,2}migrations?\b/i,
    String.raw`\bmigrate(?![\w./-])`,
    "make migrate",
  ),
];

const SLASH_COMMAND = /(?<![^\s`(])\/(?!tmp|etc|usr|var|api)([a-z][\w:-]*\w)(?![\w/]|\.\w)/g;
const GIT_VERB = "(?:force[- ])?(?:commit|push|amend|rebas|merg|stash|cherry-pick)(?:e|es|ed|t?ing)?";
// "Never commit/amend/push" and "before pushing" are git; "push notifications" is not.
const GIT_ACTION = new RegExp(
  String.raw`\b(?:never|not|don['’]?t|no|always|before|after|when|only) (?:you |auto-?)?(${GIT_VERB}(?:(?:/|, | or | and )${GIT_VERB})*)\b(?! notif)`,
  "i",
);
const GIT_SUBCOMMANDS = ["commit", "push", "amend", "rebase", "merge", "stash", "cherry-pick"];

export function findActivities(description: string): Activity[] {
  return [...gitActivity(description), ...ACTIVITIES.filter(({ named }) => named.test(description))];
}

/** A slash command, which the user types or the agent loads as a skill. */
export function slashCommands(description: string): Activity[] {
  return [...description.matchAll(SLASH_COMMAND)].slice(0, 2).map(({ 1: name = "" }) => ({
    named: SLASH_COMMAND,
    specs: [`Skill:\\b${name}(?![\\w-])`],
    example: `Skill: ${name}`,
    phrases: [`/${name}`],
  }));
}

function gitActivity(description: string): Activity[] {
  const said = GIT_ACTION.exec(description)?.[1]?.toLowerCase();
  if (said === undefined) return [];
  const verbs = GIT_SUBCOMMANDS.filter((verb) => said.includes(verb.replace(/e$/, "")));
  if (verbs.join() === "push" && /force/i.test(description)) {
    return [
      {
        named: GIT_ACTION,
        allowed: "git push",
        ...commandGate({ program: "git", subcommands: ["push"], flags: ["--force"] }),
      },
    ];
  }
  const amend = verbs.includes("commit") ? "commit" : String.raw`commit\b.*--amend`;
  const forms = verbs.map((verb) => (verb === "amend" ? amend : verb));
  const example = verbs[0] === "amend" ? "commit --amend" : verbs[0];
  return [bash(GIT_ACTION, String.raw`\bgit\s+${anyOf(forms)}\b`, `git ${example}`)];
}

/** Gates on the agent's own tools: MCP tools that the note names, and subagent calls about its subject. */
export function agentToolGates(description: string, body: string, subject: string | undefined): Gate[] {
  const mcpTools = unique(`${description}\n${body}`.match(/\bmcp__[\w-]{1,120}\w/g) ?? []).slice(0, 4);
  const gates: Gate[] = mcpTools.map((tool) => ({ specs: [`${tool}:`] }));
  if (subject && /\bsub-?agents?\b/i.test(description)) gates.push({ specs: [`Agent:${subject}`, `Task:${subject}`] });
  return gates;
}
