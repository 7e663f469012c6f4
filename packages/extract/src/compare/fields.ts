import { rootOf, SAME_AS } from "./vocabulary.js";

// The broad fields of software work, each by words that seldom mean anything else.
const FIELDS = [
  `database sql postgres mysql sqlite mongodb orm query schema migration column row foreign join replica ddl transaction
   rollback shard vacuum deadlock backup`,
  "test assertion flaky mock fixture e2e jest vitest pytest playwright cypress regression suite testid",
  "git rebase merge branch trunk squash bisect blame reviewer approval hotfix monorepo revert",
  "ci deploy rollout canary pipeline staging production release artifact jenkins workflow",
  "kubernetes docker dockerfile container pod cluster helm terraform aws cloud autoscaling ingress vm lambda serverless",
  "authentication login password jwt oauth session cookie permission bearer sso credential vault csrf xss attacker",
  "encrypt tls certificate cipher crypto bcrypt hmac signature https",
  "privacy gdpr pii redact anonymize consent retention compliance legal",
  "api endpoint http graphql grpc rest webhook request response header payload pagination idempotent cors json",
  "queue worker consumer producer broker kafka rabbitmq celery sqs cron enqueue background job",
  "cache redis memcached cdn invalidate evict ttl stale memoize etag",
  "logging logger metric tracing alert dashboard monitoring telemetry incident outage availability pager",
  "react vue angular svelte component render hook prop dom jsx hydration redux",
  "css stylesheet layout font color theme flexbox tailwind animation icon viewport responsive",
  "accessibility aria a11y keyboard focus contrast wcag",
  "bundle webpack vite rollup esbuild minify gzip sourcemap transpile chunk import",
  "dependency npm pnpm yarn pip cargo lockfile semver package upgrade registry",
  "typescript tsconfig compiler eslint lint linter prettier formatter mypy generic",
  "latency throughput p95 p99 p50 benchmark profiler cpu performance",
  "locale translation i18n language localization plural",
  "timestamp utc timezone clock dst iso datetime",
  "payment invoice billing money currency cent refund tax stripe subscription",
  "android ios mobile xcode gradle swift kotlin phone",
  "thread mutex lock race concurrency async await goroutine atomic",
  "cli stdout stderr stdin shell bash terminal command",
  "llm prompt embedding inference training dataset gpu epoch",
  "upload download bucket s3 blob disk filesystem",
  "email smtp mail inbox notification sms",
  "dns tcp proxy nginx socket websocket balancer firewall internet offline",
];

const fields = new Map<string, number>();
for (const [field, words] of FIELDS.entries()) {
  for (const root of words.split(/\s+/).map(rootOf)) fields.set(SAME_AS.get(root) ?? root, field);
}

/** The field that a technical term belongs to. */
export const FIELD_OF: ReadonlyMap<string, number> = fields;
