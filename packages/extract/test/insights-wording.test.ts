import { extract } from "@mem/extract";
import { createFsStorage, createGit } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";
import { lessonsIn, titlesIn } from "./insights-support.js";

const asLesson = (text: string) => `## Lessons learned\n\n- ${text}\n`;

test.each([
  [
    "a report becomes advice",
    "Pinned `esbuild` to 0.21 and removed the caret, because minor releases broke the plugin.",
    "Pin `esbuild` to 0.21 and remove the caret, because minor releases broke the plugin",
  ],
  [
    "a pronoun gets its noun",
    "`defaults` is shared between requests. Handlers must never mutate it, because the change leaks to other shoppers.",
    "Handlers must never mutate `defaults`, because the change leaks to other shoppers",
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
  expect(await titlesIn(asLesson(text))).toEqual([title]);
});

test("a mistake is never turned into an instruction to repeat it", async () => {
  expect(
    await titlesIn(asLesson("Deleted the `uploads` bucket during cleanup, which broke every product photo.")),
  ).toEqual(["Mistake: deleted the `uploads` bucket during cleanup, which broke every product photo"]);
  const undone =
    "Stored every invoice total as a `float` column in the ledger. Fixed by storing invoice totals as integer cents.";
  expect(await titlesIn(asLesson(undone))).toEqual([expect.stringMatching(/^Store invoice totals as integer cents/)]);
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

test("a short clause takes its subject from the heading", async () => {
  const [title] = await titlesIn(
    "## Decisions\n\n### Invoice numbering\n\n**Decision**: `BIGSERIAL`\n**Rationale**: Auditors reject gaps, and never accept UUIDs.\n",
  );
  expect(title).toMatch(/Invoice numbering|Auditors reject gaps/);
  expect(title).toContain("`BIGSERIAL`");
});

test("restatements become one lesson that cites both, with the fix from either", async () => {
  const lessons = await lessonsIn({
    "review.md": asLesson("Stripe webhook handlers must be idempotent, because the same event can be delivered twice."),
    "subtask-2.md":
      "## Work log\n\nStripe can deliver the same webhook event twice, so one order shipped two parcels. Fixed by storing the event id.\n",
  });
  expect(lessons).toHaveLength(1);
  expect(lessons[0]?.evidence.map(({ file }) => file)).toEqual(["review.md", "subtask-2.md"]);
  expect(lessons[0]?.description).toContain("Fix: Store the event id");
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

test("the rationale names a changed file only when the change touches what the lesson names", async () => {
  const scratch = scratchProject();
  scratch.write({ "src/sku.ts": "export {};\n" });
  const start = scratch.commit("Start");
  scratch.write({
    "src/sku.ts": "export const parseSku = String;\n",
    "specs/sku/_execution-state.yml": `status: complete\nstart_commit: "${start}"\n`,
    "specs/sku/log.md": `${asLesson("`parseSku` silently drops leading zeros from supplier codes.")}- \`mailQueue\` crashes when an attachment is larger than the broker allows.\n`,
  });
  const { root, env } = scratch;
  const { candidates } = await extract({
    storage: createFsStorage({ root }),
    git: createGit({ root, env }),
    path: "specs/sku",
  });
  const confirmed = candidates.map(({ title, rationale }) => [title.split(" ")[0], rationale.includes("src/sku.ts")]);
  expect(Object.fromEntries(confirmed)).toEqual({ "`parseSku`": true, "`mailQueue`": false });
});
