import type { Gate } from "./patterns.js";

/** Work that a note names in words, and the family of tool calls that does it. */
export interface Activity extends Gate {
  /** Words that mean it wherever they stand. */
  named?: RegExp;
  /** Words that mean it only right after "never", "before" and the like: "push" may be a notification. */
  verb?: RegExp;
  /** How a user asks for it. */
  phrases?: string[];
}

const RUNNER = String.raw`\b(npm|pnpm|yarn|bun)\s+(run\s+)?`;
const PR = "(?:PR|MR|pull request|merge request)";
const CHANGE = String.raw`\b(?:edit|modif|chang|touch|(?:re)?writ|alter|delet)\w* (?:[\w-]+ ){0,3}`;

const named = (source: string): Pick<Activity, "named"> => ({ named: new RegExp(source, "i") });
const verb = (source: string): Pick<Activity, "verb"> => ({ verb: new RegExp(`^(?:${source})\\b`, "i") });
const bash = (pattern: string, example: string): Gate => ({ specs: [`Bash:${pattern}`], example: `Bash: ${example}` });
const edit = (pattern: string, example: string): Gate => ({
  specs: [`Edit:${pattern}`, `Write:${pattern}`],
  example: `Edit: ${example}`,
});

const GIT: readonly Activity[] = [
  {
    ...named(
      String.raw`\bcommit (?:message|subject|trailer|bod)|\b(?:in|to|on|for|conventional|signed|sign|atomic|small) (?:git |all )?commits\b|\b(?:every|each) commit\b|커밋|コミット|提交(?:之?前|信息)`,
    ),
    ...verb("commit(?:s|ting)?"),
    ...bash(String.raw`\bgit\s+commit\b`, "git commit"),
  },
  {
    ...named(String.raw`\bpush\w* (?:\w+ )?to (?:main|master|origin)\b|(?:푸시|푸쉬)(?! ?알림)`),
    ...verb("(?:force[- ])?push(?:es|ing)?(?! notif)"),
    ...bash(String.raw`\bgit\s+push\b`, "git push"),
  },
  { ...verb("amend(?:s|ing)?"), ...bash(String.raw`\bgit\s+commit\b.*--amend\b`, "git commit --amend") },
  { ...named(String.raw`\brebas(?:e|es|ing)\b|리베이스`), ...bash(String.raw`\bgit\s+rebase\b`, "git rebase main") },
  {
    ...named(String.raw`\bmerg\w+ (?:\w+ )?${PR}|\bsquash[- ](?:and[- ])?merg|\bmerge commits?\b|머지`),
    ...verb("merg(?:e|es|ing)"),
    ...bash(String.raw`\b(git|gh\s+pr|glab\s+mr)\s+merge(?![\w-])`, "gh pr merge"),
  },
  { ...verb("stash(?:es|ing)?"), ...bash(String.raw`\bgit\s+stash\b`, "git stash") },
  { ...verb("cherry-pick(?:s|ing)?"), ...bash(String.raw`\bgit\s+cherry-pick\b`, "git cherry-pick abc") },
  { ...verb("pull(?:ing)?(?! request)"), ...bash(String.raw`\bgit\s+pull\b`, "git pull") },
  { ...verb("stag(?:e|ing) (?:\\w+ )?(?:files|changes|everything)"), ...bash(String.raw`\bgit\s+add\b`, "git add .") },
  {
    ...verb("releas(?:e|es|ing)|tagging|(?:tag|cut|cutting) (?:a |the )?(?:release|version)"),
    ...bash(String.raw`\b(git\s+tag\s|gh\s+release\s+create\b|(npm|pnpm|yarn)\s+(version|publish)\b)`, "git tag v1"),
  },
  {
    ...named(String.raw`\bbranch nam|\b(?:new|(?:creat|nam|start)\w+(?: a)?(?: \w+)?) branch(?:es)?\b`),
    ...bash(String.raw`\bgit\s+(checkout\s+-b|switch\s+-c)\b`, "git switch -c fix"),
  },
  {
    ...named(String.raw`\bhard[- ]reset|\bdiscard\w* (?:\S+ ){0,2}(?:changes|work|edits)\b`),
    ...bash(String.raw`\bgit\s+(reset\s+--hard|restore|clean|checkout\s+(--|\.))(?![\w-])`, "git reset --hard"),
  },
  {
    ...named(String.raw`\b(?:skip|bypass)\w* (?:the )?(?:git|pre-commit|pre-push|commit) hooks?\b`),
    ...bash(String.raw`\s--no-verify(?![\w-])`, "git commit --no-verify"),
  },
  {
    ...named(String.raw`\b(?:${PR}|review) (?:comment|thread|review)s?\b`),
    ...bash(String.raw`\bgh\s+(pr|api)\b`, "gh pr view 1"),
  },
  {
    ...named(
      String.raw`\b(?:open|creat|rais|submit|draft)\w* (?:an? |the )?${PR}s?\b|\b${PR} (?:title|description|body|template)`,
    ),
    ...bash(String.raw`\bgh\s+pr\s+(create|edit)\b`, "gh pr create"),
  },
  {
    ...named(String.raw`\b(?:CI|workflow) (?:run|log|failure|status)s?\b`),
    ...bash(String.raw`\bgh\s+(run|pr\s+checks)\b`, "gh run view"),
  },
];

const PROJECT: readonly Activity[] = [
  {
    ...named(String.raw`\b(?:dev|development|local) server\b|개발 서버`),
    ...bash(String.raw`${RUNNER}(dev|start|serve)\b`, "pnpm dev"),
    phrases: ["start dev"],
  },
  {
    ...named(String.raw`\brun(?:ning)? (?:\w+ ){0,2}tests\b|\btest suite\b`),
    ...bash(String.raw`${RUNNER}test\b|\b(pytest|vitest|jest|(go|cargo)\s+test)\b`, "npm test"),
  },
  {
    ...named(String.raw`\b(?:add|install)\w* (?:\w+ ){0,2}(?:dependenc|package|librar)|\bnew dependenc`),
    ...bash(
      String.raw`\b(npm|pnpm|yarn|bun|pip3?|uv|poetry|cargo)\s+(add|install|i)\s+(-\S+\s+)?[\w@]`,
      "npm install zod",
    ),
  },
  {
    ...named(String.raw`\bdeploy(?:s|ing)?\b|배포|デプロイ|部署`),
    ...bash(String.raw`\bdeploy(\.sh)?(?![\w./-])`, "make deploy"),
  },
  {
    ...named(String.raw`\bpublish(?:ing)?\b`),
    ...bash(String.raw`\b(npm|pnpm|yarn|cargo|poetry|uv)\s+publish\b`, "npm publish"),
  },
  {
    ...named(String.raw`\b(?:run|running|apply|applying) (?:\w+ ){0,2}migrations?\b`),
    ...verb("migrating"),
    ...bash(String.raw`\b(migrate|alembic\s+upgrade)(?![\w./-])`, "make migrate"),
  },
  {
    ...named(String.raw`\bkill\w* (?:\S+ ){0,2}(?:process|server)`),
    ...bash(String.raw`\b(p?kill|killall)\s`, "pkill node"),
  },
  {
    ...verb("(?:delet|remov)(?:e|ing) (?:\\w+ )?(?:files?|folders?|director\\w+)"),
    ...bash(String.raw`\brm\s`, "rm a"),
  },
  {
    ...named(String.raw`\b(?:docker|compose) volumes?\b`),
    ...bash(String.raw`\bdocker\b.*\s(volume\s+(rm|prune)|--volumes|down\s+(\S+\s+)?-v)\b`, "docker volume prune"),
  },
  { ...named(String.raw`${CHANGE}migrations?\b`), ...edit(String.raw`\bmigrat(e|ions)/`, "migrations/0001.sql") },
  { ...named(String.raw`${CHANGE}lock ?files?\b`), ...edit(String.raw`[.-]lock(\.json|\.yaml)?\b`, "yarn.lock") },
];

export const ACTIVITIES: readonly Activity[] = [...GIT, ...PROJECT];
