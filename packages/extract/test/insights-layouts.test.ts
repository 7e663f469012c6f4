import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";
import { lessonsIn, titlesIn } from "./insights-support.js";

describe("each layout's way of writing a lesson", () => {
  test("spec-kit: a decision with its list of reasons, and without the rejected options", async () => {
    const lessons = await lessonsIn({
      "research.md": `# Research: Order export

## RQ-1: File format

**Decision**: Stream the export as NDJSON rather than one JSON array

**Rationale**:
- Avoids holding a year of orders in memory
- Readers can resume from any line

**Alternatives Considered**:
- XML: Rejected because nobody can parse it without bugs
`,
      "spec.md": "## Requirements\n\n- **FR-001**: System MUST never fail an export because of its size\n",
    });
    expect(lessons).toMatchObject([
      {
        type: "learning",
        title: "Stream the export as NDJSON rather than one JSON array",
        evidence: [{ file: "research.md", from: 5, to: 9 }],
      },
    ]);
    expect(lessons[0]?.description).toContain("Readers can resume from any line");
    expect(lessons[0]?.description).not.toContain("XML");
  });

  test("Kiro: labelled bullets, where the object of the decision stands in its context", async () => {
    const [lesson] = await lessonsIn({
      "research.md": `## Design Decisions

### Decision: Home of the tax table
- **Context**: \`TAX_RATES\` is defined beside the PDF renderer
- **Selected Approach**: Move to \`shared/tax.ts\`
- **Rationale**: Importing the rates loaded the whole renderer
`,
    });
    expect(lesson).toMatchObject({
      needsWords: true,
      description: expect.stringMatching(/TAX_RATES.*shared\/tax.*Why: /),
    });
  });

  test("OpenSpec: the Why paragraph, and a risk with its mitigation", async () => {
    const lessons = await lessonsIn({
      "proposal.md":
        "## Why\n\n`shop import --replace` deletes the catalogue before it opens the new file. A mistyped path therefore destroys every product.\n",
      "design.md":
        "## Risks / Trade-offs\n\n- [`sharp` workers leak file handles on huge photos] → Recycle each worker after 200 photos so the limit is never reached\n",
    });
    // The work mended both, so neither may be saved as if it were still so.
    expect(lessons.map(({ type, title, needsWords }) => [type, title, needsWords]).sort()).toEqual([
      ["redflag", "`sharp` workers leak file handles on huge photos", true],
      ["redflag", "`shop import --replace` deletes the catalogue before it opens the new file", true],
    ]);
  });

  test("BMAD: review findings as rows and ticked boxes, but not the rejected one", async () => {
    const titles = await titlesIn({
      "3-2-refunds.md": `### Review Findings

| ID | Severity | Finding | Resolution |
|----|----------|---------|------------|
| H1 | HIGH | \`refund()\` silently ignores the currency of the charge | Passed the currency through |
| M1 | MEDIUM | \`Ledger\` might break because it is a class instead of a module | Rejected, it works as designed |

- [x] [Review][Patch] The nightly \`sweepHolds\` job crashes on orders without an address — added a null guard [jobs/sweep.ts:40]
`,
    });
    expect(titles.sort()).toEqual([
      "The nightly `sweepHolds` job crashes on orders without an address",
      "`refund()` silently ignores the currency of the charge",
    ]);
  });

  test("GSD: what the summary reports overrules what the plan said", async () => {
    const plan = `<task type="auto">
  <action>
    Always call \`bcrypt.hashSync()\` for new passwords, because it never blocks for long.
  </action>
</task>

## Decisions

- Always choose \`moment.utc()\` for invoice dates, because local time would break the monthly totals.
`;
    const summary = `---
decisions:
  - "Used \`Temporal.PlainDate\` instead of the deprecated \`moment.utc()\` on statements"
---
`;
    expect(await titlesIn({ "04-01-PLAN.md": plan })).toContainEqual(expect.stringContaining("choose `moment.utc()`"));
    const lessons = await lessonsIn({ "04-01-PLAN.md": plan, "04-01-SUMMARY.md": summary });
    expect(lessons.map(({ title }) => title)).not.toContainEqual(expect.stringContaining("choose `moment.utc()`"));
    expect(lessons).toContainEqual(
      expect.objectContaining({
        title: "Used `Temporal.PlainDate` instead of the deprecated `moment.utc()` on statements",
        evidence: [expect.objectContaining({ file: "04-01-SUMMARY.md", from: 3, to: 3 })],
      }),
    );
  });

  test("Backlog.md: the one bug in a running log", async () => {
    expect(
      await titlesIn({
        "task-12 - Search.md": `## Implementation Notes

<!-- SECTION:NOTES:BEGIN -->
Added \`SearchBox\` to the header and updated the snapshots.

Fixed a bug where \`highlight()\` crashed on queries that contain a bracket, because they were compiled as patterns.

Validated with \`npm test\` (all passing).
<!-- SECTION:NOTES:END -->
`,
      }),
    ).toEqual([
      "Fixed a bug where `highlight()` crashed on queries that contain a bracket, because they were compiled as patterns",
    ]);
  });

  test("Codev: a benchmark table is one goal, and praise is nothing", async () => {
    const lessons = await lessonsIn({
      "codev/reviews/0007-thumbnails.md": `# Review: Thumbnail cache

## Benchmarks

| Metric | Before | After |
|--------|--------|-------|
| Gallery load time | 4.1s | 0.6s |
| Transfer | 9 MB | 1 MB |

## Lessons Learned

### What Went Well
- The spec was excellent, so the work went smoothly rather than slowly
`,
    });
    expect(lessons).toMatchObject([
      { type: "goal", title: "Gallery load time went from 4.1s to 0.6s", needsWords: true },
    ]);
    expect(lessons[0]?.evidence.map(({ from }) => from)).toEqual([7, 8]);
  });

  test("Conductor: a remark on a ticked task", async () => {
    expect(
      await titlesIn({
        "plan.md": `## Phase 1: Upload
- [x] Task: Write failing tests for the uploader 3f2a1bc
- [x] Task: Resize avatars (Note: Safari silently ignores \`createImageBitmap\` options, so portraits came out rotated instead of upright)
`,
      }),
    ).toEqual([expect.stringMatching(/^Safari silently ignores `createImageBitmap` options/)]);
  });

  test("a state file and a plain-text log give their sentences, with their own line numbers", async () => {
    const lessons = await lessonsIn({
      "state.yml": `status: complete
subtasks:
  - id: 1
    blocker: "The \`orders\` migration hung because a report held a lock on the table"
`,
      "work.txt": `2026-03-01 09:00 started
2026-03-01 09:40 Redis silently evicts \`session:*\` keys under load, so shoppers were logged out instead of slowed down
2026-03-01 10:00 done
`,
      "src/app.ts": "// Lesson: never call `boot()` twice, because it fails\n",
    });
    expect(lessons.map(({ evidence }) => `${evidence[0]?.file}:${evidence[0]?.from}`).sort()).toEqual([
      "state.yml:4",
      "work.txt:2",
    ]);
    expect(lessons.map(({ title }) => title).join()).not.toMatch(/2026|09:40/);
  });
});

test("the example shop gives the lessons that it holds, and none of its noise", async () => {
  const folder = join(REPOSITORY, "examples/shop/specs/20260312-discount-codes");
  const lessons = await lessonsIn(
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")])),
  );
  expect(lessons.map(({ type, title }) => `${type}: ${title}`).sort()).toEqual([
    "core: Always recompute the order total on the server from the cart and the code",
    "goal: Loading cart products with one `findMany` cut pricing time from 480 ms to 35 ms for a 40-item cart",
    "idea: Consider rate-limiting `POST /cart/code`, since nothing stops a script from guessing codes",
    "redflag: Never run `prisma migrate reset` in this repo",
    "redflag: Rounding the discount on each cart line made the total drift from the amount Stripe charges",
    "redflag: Stripe webhook handlers must be idempotent, because the same event can be delivered twice",
  ]);
  expect(lessons.filter(({ needsWords }) => needsWords)).toEqual([]);
});
