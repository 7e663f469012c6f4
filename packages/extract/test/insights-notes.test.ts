import { expect, test } from "vitest";
import { lessonsIn, titlesIn } from "./insights-support.js";

const typed = async (item: string | Record<string, string>) =>
  (await lessonsIn(item)).map(({ type, title }) => `${type}: ${title}`).sort();

const NOTE = [
  ["learning", "We learned that ", "Advisory locks are released when the connection is recycled"],
  ["redflag", "", "Avoid global state because it breaks parallel tests"],
  ["goal", "", "Batching inserts made the import 12x faster"],
  ["core", "", "Always validate webhook signatures before parsing the body"],
  ["idea", "", "We could explore caching the product list at the edge"],
  ["learning", "", "Small batches work well for reindexing"],
];

test.each([
  ["plan.md", "\n\n"],
  ["spec.md", "\n"],
  ["scratch.txt", " "],
  ["NOTES", "\n- "],
])("a plain note in %s, joined by %j, gives every lesson with its type", async (path, joint) => {
  const text = NOTE.map(([, frame, claim]) => `${frame}${claim}.`).join(joint);
  expect(await typed({ [path]: text })).toEqual(NOTE.map(([type, , claim]) => `${type}: ${claim}`).sort());
});

test.each(["# Search\n\n## Lessons learned\n", "Lessons learned:", "**Takeaways**"])(
  "every entry under %j is kept, however short",
  async (heading) => {
    const entries = [
      "core: Never log access tokens",
      "goal: The latency target of 200ms was achieved",
      "idea: Consider moving synonyms to a config file",
      "learning: Feature flags made the rollout painless",
      "redflag: Don't mock the database in integration tests",
      "redflag: Mutating props causes stale renders",
    ];
    expect(await typed(`${heading}\n${entries.map((entry) => `- ${entry.split(": ")[1]}`).join("\n")}`)).toEqual(
      entries,
    );
  },
);

test("a ban and what to do instead stay one lesson", async () => {
  const lessons = await lessonsIn("Avoid floats for money because cents get lost. Always store integers instead.");
  expect(lessons.map(({ description }) => description)).toEqual([expect.stringContaining("store integers")]);
});

test.each([
  ["a diary", "We created the file and ran the tests.\n\nUpdated the README."],
  ["applause", "## Lessons learned\n\n- The whole release went smoothly this time"],
  [
    "a proposal's wishes",
    "## Why\n\nUsers want a sorted list.\n\n## Ordering\n\n- Always show new rows first\n\n## Later\n\n- We could add a menu",
  ],
  [
    "a procedure",
    "## Important\n\nApply edits to `app.yml` to match the build:\n- Change `name` rather than `id`\n- Set `port`",
  ],
])("%s gives nothing", async (_, text) => {
  expect(await titlesIn(text)).toEqual([]);
});

test("in a shared log, each lesson belongs to the agent named above it, if it is about that agent's trade", async () => {
  const lessons = await lessonsIn(`## Work log: code-reviewer

- We learned that reviewers should read error paths first, because most defects hide there.

## Work log: test-generator

- Avoid sleeping in async specs because fixed delays make the suite flaky.
- Avoid storing money as floats because rounding breaks invoice totals.
`);
  expect(Object.fromEntries(lessons.map(({ evidence, scope }) => [evidence[0]?.from, scope]))).toEqual({
    3: "agents/code-reviewer",
    7: "agents/test-generator",
    8: "base",
  });
});

test("decisions under their own headings stay apart, though they share their words", async () => {
  const titles = await titlesIn(`## Decisions

### Invoice storage
**Choice**: Store invoice PDFs in object storage
**Rationale**: Invoice PDFs are large and never change

### Invoice delivery
**Choice**: Serve invoice PDFs through signed links
**Rationale**: Invoice PDFs are private
`);
  expect(titles).toHaveLength(2);
});

test("a description opens with the lesson, not with a label or an id", async () => {
  const lessons = await lessonsIn(`## Decisions

- **D-04:** Pin \`sharp\` to one version, because minor releases broke the thumbnails.
- **Required change**: Run \`vacuum\` at night, because it locks the orders table.
`);
  expect(lessons.map(({ description }) => description.split(" ")[0]).sort()).toEqual(["Pin", "Run"]);
});
