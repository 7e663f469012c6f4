import { expect, test } from "vitest";
import { lessonsIn, titlesIn } from "./insights-support.js";

const asLesson = (text: string) => `## Lessons learned\n\n- ${text}\n`;

test.each([
  [
    "a report stays a report",
    "Pinned `esbuild` to 0.21 and removed the caret, because minor releases broke the plugin.",
    "Pinned `esbuild` to 0.21 and removed the caret, because minor releases broke the plugin",
  ],
  [
    "a backtick inside code is kept",
    "Always quote a value that opens with `` ` ``, because the YAML parser fails on it.",
    "Always quote a value that opens with `` ` ``, because the YAML parser fails on it",
  ],
  [
    "a frame and a pointer are removed",
    "The root cause was that `parseSku` (line 88) silently drops leading zeros from supplier codes (AC3).",
    "`parseSku` silently drops leading zeros from supplier codes",
  ],
  [
    "a long sentence is cut at a clause",
    "The warehouse API silently truncates batches of more than 500 parcels, which meant that several hundred customers waited a week for labels that had not been printed.",
    "The warehouse API silently truncates batches of more than 500 parcels",
  ],
  [
    "a participle is not taken for a report",
    "Cached prices are stale for ten minutes after a sale starts, because `priceCache` has no invalidation.",
    "Cached prices are stale for ten minutes after a sale starts, because `priceCache` has no invalidation",
  ],
])("%s", async (_, text, title) => {
  const lessons = await lessonsIn(asLesson(text));
  expect(lessons.map((lesson) => [lesson.title, lesson.needsWords])).toEqual([[title, undefined]]);
});

test.each([
  [
    "a pronoun",
    asLesson("`defaults` is shared between requests. Handlers must never mutate it, because the change leaks."),
  ],
  ["a pointer", asLesson("A shared pipeline template should go a long way to resolve this pain point.")],
  ["an id", asLesson("US3 must land before the rename, because both edit `main.rs`.")],
  ["a mistake", asLesson("Deleted the `uploads` bucket during cleanup, which broke every product photo.")],
  ["an undone step", asLesson("Stored every invoice total as a `float` column. Fixed by storing integer cents.")],
  ["a guess", asLesson("The `mailQueue` worker may be crashing because attachments exceed the broker's limit.")],
  [
    "a bare name",
    "## Decisions\n\n**Decision**: `BIGSERIAL`\n**Rationale**: Auditors reject gaps, and never accept UUIDs.\n",
  ],
  [
    "a mended fault",
    "## Issues\n\n- **Issue**: `refund()` silently ignores the currency of the charge.\n- **Fix**: Passed it on.\n",
  ],
])("a passage with %s needs words, and is shown by the author's own", async (_, text) => {
  const [lesson, ...others] = await lessonsIn(text);
  expect([lesson?.needsWords, others]).toEqual([true, []]);
  expect(text).toContain(lesson?.title);
});

test("bad news with nothing to avoid is no red flag, and a decision's consequences are not its reason", async () => {
  const [news] = await lessonsIn(asLesson("The nightly export failed twice during the spring sale."));
  expect(news?.type).toBe("learning");
  const [choice] = await lessonsIn(
    "## Decision\n\nUse `pgbouncer` instead of direct connections, because lambdas exhaust the pool.\n\n**Consequences**: Prepared statements are unavailable.\n",
  );
  expect(choice?.description).toContain("Trade-off: Prepared statements");
});

const GUESS = "Checkout fails in production because `sessionId` is generated differently on each device.";
const CAUSE = "`API_URL` is fixed at build time, so a release built without it silently calls localhost.";

test.each([
  ["a report's opening diagnosis", `## Problem\n\n${GUESS}\n`, `## Root cause\n\n${CAUSE}\n`],
  [
    "a diagnosis that is taken back",
    `## Debug log\n\n${GUESS}\n`,
    `Changing \`sessionId\` did not help checkout. ${CAUSE}\n`,
  ],
  ["a hedged cause", `## Debug log\n\n${GUESS.replace("fails", "probably fails")}\n`, `## Root cause\n\n${CAUSE}\n`],
])("%s is not offered once a later passage overturns it", async (_, early, late) => {
  const told = async (text) => (await lessonsIn(text)).map(({ description }) => description).join();
  expect(await told(early)).toContain("generated differently");
  expect(await told(`${early}\n${late}`)).not.toContain("generated differently");
  expect(await told(`${early}\n${late}`)).toContain("build time");
});

test.each([
  ["the state before the work", { "design.md": `## Problems\n\n### Current behaviour\n\n${GUESS}\n` }],
  ["a superseded record", { "0001.md": `Status: superseded by 0002\n\n## Problems\n\n${GUESS}\n` }],
])("%s is not offered", async (_, files) => {
  expect(await titlesIn({ ...files, "review.md": asLesson(CAUSE) })).toEqual([CAUSE.slice(0, -1)]);
});

test.each([
  [
    "Never deploy the `checkout` service while a schema migration is running on the primary, because half of the requests fail until it ends.",
    "Never deploy the `checkout` service while a schema migration is running on the primary",
  ],
  [
    "The stale replica caused 40 oversold parcels. Do not use the `stock` table of the reporting replica or any of its materialised views to decide whether an order can be accepted today.",
    "The stale replica caused 40 oversold parcels",
  ],
  [
    "Carts were silently lost whenever Redis restarted. The `carts` cache survives a restart of the API and of the queue workers, but only when Redis was started with persistence switched on.",
    "Carts were silently lost whenever Redis restarted",
  ],
])("a cut never drops what limits a claim: %s", async (text, title) => {
  expect(await titlesIn(asLesson(text))).toEqual([title]);
});

test("restatements become one lesson that cites both, with the fix from either", async () => {
  const lessons = await lessonsIn({
    "review.md": asLesson("Stripe webhook handlers must be idempotent, because the same event can be delivered twice."),
    "subtask-2.md":
      "## Work log\n\nStripe can deliver the same webhook event twice, so one order shipped two parcels. Fixed by storing the event id.\n",
  });
  expect(lessons).toHaveLength(1);
  expect(lessons[0]?.evidence.map(({ file }) => file)).toEqual(["review.md", "subtask-2.md"]);
  expect(lessons[0]?.description).toContain("Fixed by storing the event id");
  expect(lessons[0]?.rationale).toContain("recurs in 2 files");
  expect(lessons[0]?.tags).toEqual(expect.arrayContaining(["stripe", "webhook"]));
});

test("a lesson goes to an agent only when it is about that agent's trade", async () => {
  const lessons = await lessonsIn(`- **Assigned Subagent**: code-reviewer

## Lessons learned

- Review generated migrations line by line, because the diff summary silently hides dropped columns.
- \`Intl.NumberFormat\` fails on the currency code that the legacy till sends, so map it first.
`);
  expect(Object.fromEntries(lessons.map(({ title, scope }) => [title.split(" ")[0], scope]))).toEqual({
    Review: "agents/code-reviewer",
    "`Intl.NumberFormat`": "base",
  });
});
