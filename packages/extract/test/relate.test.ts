import { relate } from "@mem/extract";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const lesson = (text) => (typeof text === "string" ? { type: "learning", title: text } : { type: "learning", ...text });
const redflag = (title, description?) => ({ type: "redflag", title, description });
const relation = (existing, candidate) => relate(lesson(existing), lesson(candidate)).relation;
const bothWays = (a, b) => [relation(a, b), relation(b, a)];

describe("conflicts", () => {
  test.each([
    ["use pnpm here", "never use pnpm here"],
    ["use pnpm here", "don’t use pnpm here"],
    ["use pnpm here", "use yarn here"],
    ["use pnpm here", "Checkout: never use pnpm here, because the deploy image only ships npm"],
    ["use pnpm here", "We learned that we must never use pnpm here"],
    ["Use Redis for sessions", redflag("Do not use Redis for sessions: it loses them on restart")],
    ["Use moment for dates", "Avoid moment for dates (it adds 300 KB to the bundle)"],
    ["Retry failed webhooks", "Do not retry failed webhooks, as the provider already does"],
    ["Always use barrel files", "Avoid barrel files"],
    ["Always run the linter", "Skip the linter"],
    ["Never skip the linter", "Skip the linter"],
    ["Stop using moment", "Use moment"],
    ["Use vitest, not jest", "Use jest"],
    ["Prefer vitest over jest", "Prefer jest over vitest"],
    ["Use vitest instead of jest", "Never use vitest"],
    ["Replace moment with dayjs", "Use moment"],
    ["Never commit with --no-verify", "Commit with --no-verify"],
    ["Cache prices in Redis", redflag("Caching prices in Redis serves old amounts")],
    ["Use pnpm", "Do not use pnpm in this repo"],
    ["Increase the batch size", "Reduce the batch size"],
    ["Use tabs", "Use spaces"],
    ["Enable source maps in production", "Disable source maps in production"],
    ["Load plugins lazily", "Load plugins eagerly"],
    ["Set strictNullChecks to true", "Set strictNullChecks to false"],
    ["Run migrations before deploying", "Run migrations after deploying"],
    ["Run the linter before the tests", "Run the tests before the linter"],
    ["Run migrations before deploying", "Never run migrations before deploying"],
    ["Never deploy without a backup", "Deploy without a backup"],
    ["API listens on 3000", "API moved to 8080"],
    ["The API listens on port 3000", "The API listens on port 8080"],
    ["Use Node 20", "Use Node 22"],
    ["Use Python 3.1", "Use Python 3.10"],
    ["Request timeout is 30s", "Request timeout is 2 minutes"],
    ["Retry uploads 3 times", "Retry uploads five times"],
    ["Use 4 workers", "Use 8 workers"],
    ["Keep at least 5 replicas", "Keep at most 3 replicas"],
    ["Connection pooling works well", redflag("Connection pooling causes deadlocks")],
    ["Connection pooling works well", "Connection pooling does not work"],
    ["The cache is thread-safe", "The cache is not thread-safe"],
    [
      { title: "Upload timeout", description: "Wait 30 seconds for an upload." },
      { title: "Upload timeout", description: "Wait 90 seconds for an upload." },
    ],
    ["使用 pnpm 安装依赖", "不要使用 pnpm 安装依赖"],
    ["여기서는 pnpm을 사용하세요", "여기서는 pnpm을 사용하지 마세요"],
  ])("%j against %j", (a, b) => {
    expect(bothWays(a, b)).toEqual(["conflict", "conflict"]);
  });

  test.each([
    ["Never skip the linter", "Always run the linter"],
    ["Don't forget to run the linter", "Run the linter"],
    ["Never deploy without a backup", "Take a backup before you deploy"],
    ["Never use npm", "Never use yarn"],
    ["Never use npm", "Use pnpm"],
    ["Use pnpm, not npm", "Avoid npm"],
    ["Use pnpm, not npm", "Use pnpm"],
    ["Use pnpm, not npm", "Use pnpm, not yarn"],
    ["Use pnpm", "Use vitest"],
    ["Use pnpm", "Publish to npm"],
    ["Use pnpm in the web app", "Use npm in the docs site"],
    ["Run migrations before deploying", "Deploy after running migrations"],
    ["Run migrations before deploying", "Never run migrations after deploying"],
    ["Run tests before pushing", "Run tests after pulling"],
    ["Load plugins lazily", "Never load plugins eagerly"],
    ["Lesson 1 about caching", "Lesson 2 about caching"],
    ["Memory 1", "Memory 2"],
    ["Note number 7", "Note number 8"],
    ["Fact 1 matters", "Fact 2 matters"],
    ["Worker 1 listens on 3000", "Worker 2 listens on 3001"],
    ["Service A listens on 3000", "Service B listens on 4000"],
    ["API listens on 3000", "Admin listens on 8080"],
    ["API listens on 3000", "API timeout is 30"],
    ["API timeout is 30", "API moved to 8080"],
    ["API listens on 3000", "API metrics listen on 9090"],
    ["Read timeout is 30s", "Write timeout is 60s"],
    ["Timeout is 30s in staging", "Timeout is 60s in production"],
    ["Request timeout is 120s", "Request timeout is 2 minutes"],
    ["Keep at least 2 replicas", "Keep at most 10 replicas"],
    ["Search p95 under 200ms", "Search p99 under 900ms"],
    ["Use Node 20", "Use Python 3"],
    ["Use Node 20", "Never use Node 18"],
    ["Never commit with --no-verify", "Avoid --no-verify when you commit"],
    ["Plugins are on by default (--no-plugin)", "Plugins are on by default"],
    ["The build took 9 minutes", "The build took 4 minutes"],
    ["Avoid race conditions", "Prevent race conditions with a lock"],
    [redflag("Memory leaks in the worker"), "The worker uses 2 GB of memory"],
    ["Avoid global state", "Global state lives in the store module"],
    ["Never commit secrets", "Scan commits for secrets"],
    ["Never log passwords", "Log password reset attempts"],
    ["Never commit secrets", "Commit the lockfile"],
    ["Never force push to main", "Push to main"],
    ["Cache results to avoid refetching", "Cache results"],
    ["Retry when the server does not answer", "Retry with backoff"],
    ["The client validates input", "The server validates input"],
    ["Run unit tests in parallel", "Run browser tests serially"],
    [redflag("Docker build fails on ARM"), "Docker build uses buildx"],
    [redflag("Tests must use temporary folders"), "Always use temporary folders in tests"],
    [redflag("Missing indexes cause slow queries"), "Always add indexes"],
    [redflag("Skipping the linter causes broken builds"), "Always run the linter"],
  ])("%j agrees with, or stands beside, %j", (a, b) => {
    expect(bothWays(a, b)).not.toContain("conflict");
    expect(bothWays(a, b)).not.toContain("duplicate");
  });

  test("the reason names the amounts", () => {
    expect(relate(lesson("API listens on 3000"), lesson("API moved to 8080")).reason).toContain("3000 and 8080");
  });
});

describe("duplicates", () => {
  test.each([
    ["Use pnpm here", "use  pnpm here."],
    ["Run `make check` before the release", "run make check before release"],
    ["Is the cache warm?", "is the cache warm?."],
    ["배포 전에 테스트를 실행한다", "배포 전에 테스트를 실행한다."],
    ["部署前运行测试", "部署前运行测试。"],
    ["Mind the gap!", "mind the gap!."],
    ["readOnly", "readonly."],
    ["???", "???"],
    [{ title: "Use pnpm", description: "It is faster. It also saves disk." }, "Use pnpm"],
    [
      { title: "Use pnpm", description: "It is faster. It also saves disk.", tags: ["tools"] },
      { title: "use pnpm", description: "It is faster." },
    ],
  ])("%j already holds %j", (a, b) => {
    expect(relation(a, b)).toBe("duplicate");
  });

  test.each([
    ["Copy staging to production", "Copy production to staging"],
    ["Use C++ for the parser", "Use C# for the parser"],
    ["Keep the size < 5", "Keep the size > 5"],
    ["Delete with git branch -d", "Delete with git branch -D"],
    ["Read user_id from the token", "Read user.id from the token"],
    ["Ignore *.log", "Ignore **/*.log"],
    ["Run git add .", "Run git add"],
    ["Retries on POST", redflag("Retries on POST")],
    ["Use pnpm", { title: "Use pnpm", description: "Version 9 or later." }],
    [
      { title: "Use pnpm", description: "It is faster." },
      { title: "Use pnpm", description: "It is stricter." },
    ],
    [
      { title: "Long", description: `${"word ".repeat(1000)}yes` },
      { title: "Long", description: `${"word ".repeat(1000)}no` },
    ],
  ])("row %#: a candidate that adds or changes anything is never dropped", (a, b) => {
    expect(relation(a, b)).not.toBe("duplicate");
  });
});

test.each([
  ["Pin the versions of dependencies", "Dependency versions should be pinned", "near-duplicate"],
  ["Normalise colours in the exporter", "Normalize colors in the exporter", "near-duplicate"],
  ["Lesson 1 about caching", "Lesson 2 about caching", "related"],
  ["Rotate vault secrets every quarter", "Read secrets from the vault at boot, through the sidecar", "related"],
  ["部署前运行数据库迁移", "数据库迁移必须可以回滚", "related"],
  ["배포 전에 데이터베이스 백업을 만든다", "데이터베이스 연결은 풀에서 가져온다", "related"],
  ["部署前运行数据库迁移", "按钮颜色来自主题", "novel"],
  ["Use pnpm here", "Timestamps are stored in UTC", "novel"],
])("%j and %j are %s", (a, b, wanted) => {
  expect(bothWays(a, b)).toEqual([wanted, wanted]);
});

test("a lesson that was changed is read again", () => {
  const [existing, candidate] = [lesson("Use pnpm"), lesson("Use pnpm")];
  expect(relate(existing, candidate).relation).toBe("duplicate");
  candidate.title = "Never use pnpm";
  expect(relate(existing, candidate).relation).toBe("conflict");
});

test("any lesson is its own duplicate, and a conflict holds from both sides", () => {
  const words = "use never not , ; before over pnpm yarn 3 s to causes well without cache constructor 测试".split(" ");
  const phrase = fc.array(fc.constantFrom(...words), { maxLength: 8 }).map((parts) => parts.join(" "));
  const text = fc.oneof(phrase, phrase, fc.string({ unit: "binary" }));
  const lessons = fc.record({ type: fc.constantFrom("core", "redflag"), title: text, description: text });
  fc.assert(
    fc.property(lessons, lessons, (a, b) => {
      expect(relation(a, { ...a })).toBe("duplicate");
      expect(relation(a, b) === "conflict").toBe(relation(b, a) === "conflict");
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test.each([
  ["sendReceipt has no timeout", "Give sendReceipt a timeout"],
  ["The worker doesn't close the pool", "Always close the pool in the worker"],
  ["Uploads are not validated", "Validate uploads"],
])("the red flag %j agrees with its remedy", (complaint, remedy) => {
  expect(bothWays(redflag(complaint), remedy)).not.toContain("conflict");
});

test.each([
  ["Snapshot tests", "Snapshot tests work well for components"],
  ["Barrel files are not allowed", "Always use barrel files"],
])("the terse red flag %j conflicts with %j", (warning, advice) => {
  expect(bothWays(redflag(warning), advice)).toEqual(["conflict", "conflict"]);
});
