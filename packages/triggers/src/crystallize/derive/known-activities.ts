import { PROHIBITION } from "@mem/core/internal";
import type { CallCondition } from "./call-condition.js";

/** Work that a rule names in words, and the calls that do it. With `containing` alone, those write it in source code. */
export interface Activity extends CallCondition {
  named: RegExp;
  /** It counts only where the rule says not to do it. */
  isMistake?: boolean;
}

const PR = "(?:PR|MR|pull request|merge request)";
const CHANGE = String.raw`\b(?:edit|modif|chang|touch|(?:re)?writ|alter|delet)\w* (?:[\w-]+ ){0,3}`;
/** What follows names an activity only after "never", "before" and the like: "push" may be a notification. */
const VERB = String.raw`(?<=\b(?:${PROHIBITION}|not|always|before|after|when|whenever|without|than|instead of) (?:you |we |an? |any |each |every |\w+ly )?(?:[\w-]+(?:/|,? or |, )){0,3})`;

// Each entry is a line with the words, and a line with the calls. "!" marks a mistake.
const TABLE = String.raw`
${VERB}commit(?:s|ting)?\b|^\W*(?:git )?commit(?:s|ting)?\b(?! and push)|\b(?:keep|write|make|prefix|squash) (?:\w+ )?commits\b|\bcommit (?:message|subject|trailer|bod|title)|\b(?:in|to|on|for|signed|sign|atomic|small) (?:git |all )?commits\b|\b(?:every|each) commit\b|커밋|コミット(?:前|メッセージ|する)|提交(?:之?前|信息)
  runs git commit
${VERB}push(?:es|ing)?\b(?! notif)|(?:푸시|푸쉬)(?! ?알림)|プッシュ前
  runs git push
!\bforce[- ]push|\bpush\w* (?:with )?--force(?!-)|--force when pushing
  runs git push --force, git push -f
!\bpush\w* (?:\w+ ){0,2}(?:to|on) (?:the )?(?:main|master)\b
  runs git push main, git push HEAD:main, git push master, git push HEAD:master
!\bamend(?:s|ing)?\b
  runs git commit --amend
!\b(?:skip|bypass)\w* (?:the )?(?:git|pre-commit|pre-push|commit) hooks?\b
  runs git commit --no-verify, git commit -n, git push --no-verify
!\bhard[- ]reset|\bdiscard\w* (?:\S+ ){0,2}(?:changes|work|edits)\b
  runs git reset --hard, git restore, git clean, git checkout .
\brebas(?:e|es|ing)\b|리베이스
  runs git rebase
\bmerg(?:e|ing) (?:\w+ )?${PR}|\bsquash[- ](?:and[- ])?merg|\bmerge commits?\b|${VERB}(?:merging|merge (?:in)?to)\b|머지
  runs gh pr merge, git merge
${VERB}stash(?:es|ing)?\b
  runs git stash
${VERB}(?:releasing|tagging|(?:tag|cut|cutting) (?:a |the )?(?:release|version))\b
  runs git tag, gh release create, npm version
\bbranch nam|\b(?:creat|start)\w* (?:\w+ ){0,2}branch(?:es)?\b|\bbranch (?:off|from|prefix)|\bnam(?:e|ing) (?:\w+ )?branch(?:es)?\b|ブランチ名|分支命?名
  runs git checkout -b, git switch -c
\b(?:${PR}|review) comments?\b|\breview threads?\b
  runs gh pr comment, gh pr review, gh pr view --comments
\b${PR}s?\b(?! (?:comment|review|#?\d))|プルリク|(?:提交|创建) ?PR
  runs gh pr create
\b(?:dev|development) server\b|개발 서버
  runs npm run dev, pnpm dev, yarn dev, bun dev, npm start
${VERB}(?:add|introduc)\w* (?:\w+ ){0,2}(?:dependenc|librar(?:y|ies)\b)|\bnew dependenc
  runs npm install -D, npm install --save-dev, pnpm add, yarn add, bun add, uv add, poetry add, cargo add, go get
(?:${VERB}|^)deploy(?:s|ing)?\b|배포|デプロイ|部署
  runs make deploy, npm run deploy, pnpm deploy, fly deploy, wrangler deploy, vercel --prod
${VERB}publish(?:ing)?\b(?! (?:an? |the )?(?:event|message))|^publishing\b
  runs npm publish, pnpm publish, yarn publish, cargo publish, uv publish, twine upload
\b(?:run|running|apply|applying) (?:\w+ ){0,2}migrations?\b
  runs make migrate, prisma migrate, npx prisma migrate, alembic upgrade, rails db:migrate
\bkill\w* (?:\S+ ){0,2}(?:process|server)
  runs kill, pkill, killall
\b(?:docker|compose) volumes?\b
  runs docker volume rm, docker volume prune, docker compose down -v
${CHANGE}migrations?\b
  edits **/migrations/**, **/db/migrate/**
!${CHANGE}lock ?files?\b
  edits *.lock, package-lock.json, pnpm-lock.yaml
!${CHANGE}generated (?:code|files?)\b
  edits **/generated/**, *.generated.*, *.gen.*, *.pb.go, *_pb2.py
\bchangelog (?:entr|format|section)|(?<=\b(?:edit|modify|touch) (?:the )?)changelog
  edits CHANGELOG.md
!\bsleep(?:s|ing)?\b|\b(?:fixed|arbitrary|hard-?coded) (?:waits?|delays?|timeouts?)\b
  containing sleep(, Sleep(, waitForTimeout(, Promise(*setTimeout(
!\b(?:disabl|suppress|silenc)\w* (?:\w+ ){0,2}(?:lint|eslint|warnings?|type errors?)
  containing eslint-disable, @ts-ignore, noqa, type: ignore, nolint, #[allow(, @Suppress, pragma warning disable
\b(?:no|not|never|avoid|over) (?:use )?default exports?\b|\b(?:use|prefer) named exports\b
  containing export default
\b(?:no|not|never|avoid) (?:\w+ )?(?:print|debug) statements?\b|\buse .{1,40} for (?:all )?logging\b|\buse (?:\w+ ){0,2}(?:logger|structured logging)\b
  containing console.log,  print(, println, fmt.Print
!\brelative imports?\b
  containing from "../../, from '../../, from ..
!\bany types?\b
  containing : any, as any, <any>
!\binline styles?\b
  containing style={{, style="
!\b(?:panic|unwrap)(?:s|king)?\b
  containing panic(, panic!(, .unwrap()
!\b(?:skip|disabl)\w* (?:\w+ )?tests?\b
  containing .skip(, mark.skip, t.Skip(, #[ignore], @Disabled`;

/** A message that has one of the usual types obeys the rule. */
const CONVENTIONAL_COMMITS: Activity = {
  named: /(?<!\b(?:not|never|no|avoid|don['’]t) (?:use )?)\bconventional[- ]commit/i,
  runs: ["git commit"],
  unless: "feat fix chore docs refactor test perf ci".split(" ").flatMap((type) => [`${type}:`, `${type}(`]),
};

let known: Activity[] | undefined;

export function knownActivities(): readonly Activity[] {
  known ??= [...TABLE.matchAll(/^(!?)(.+)\n {2}(\w+) (.+)/gm)]
    .map(([, mark, words = "", key = "", calls = ""]): Activity => {
      return { named: new RegExp(words, "i"), isMistake: mark === "!", [key]: calls.split(", ") };
    })
    .concat(CONVENTIONAL_COMMITS);
  return known;
}
