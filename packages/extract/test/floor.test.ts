import { extract } from "@mem/extract";
import { expect, test } from "vitest";

// A floor against regressions in the ranking, on text written for this test. It is no measure of quality.
// Each lesson is on a line with a ★, which is taken out before the item is read.
const ITEMS = [
  {
    "plan.md": `# Thumbnail service

## Goal

Make thumbnails for uploaded photos in three sizes.

## Tasks

- [x] Add the resize worker
- [x] Add the queue consumer
- [x] Update the upload form

## Decisions

- ★We resize in a worker instead of the request handler, because a 40 MB photo blocked the event loop for six seconds.
- The three sizes are 64, 256 and 1024 pixels.
`,
    "log.md": `# Work log

Read the upload handler and added the worker. Ran the tests: 48 passed.

★Portraits came out sideways because the resize step drops the EXIF orientation. Calling \`rotate()\` before \`resize()\` fixed it.

Renamed two variables and updated the changelog.

★The queue redelivers a job after 30 seconds, so a slow resize ran twice and wrote duplicate rows. Jobs must extend their lease.

Opened the pull request and asked for a review.
`,
  },
  {
    "retro.md": `# Retrospective: invoice export

## What went well

- The export shipped on time.
- Good teamwork between the two squads.

## What went wrong

- ★Excel read the CSV as Latin-1 and garbled customer names, because the file had no byte order mark.
- ★The nightly export timed out on large accounts: \`OFFSET\` paging rescans every earlier row. Page by id instead.

## Status

- All 12 tasks are done, and 230 tests pass.
- Deployed to production on Tuesday.

## Notes for next time

- ★Never format money with \`toFixed\`, since it rounds 1.005 down. Use integer cents.
- Thanks to everyone who tested the beta.
`,
  },
];

test.each(ITEMS)("the top three of item %# hold at least two of its three lessons", async (item) => {
  const files = Object.entries(item).map(([path, text]) => ({ path, text: text.replaceAll("★", "") }));
  const { candidates } = await extract({ files, limit: 3 });
  const cited = candidates.map(({ evidence: [{ file, from, to }] }) => item[file].split("\n").slice(from - 1, to));
  for (const lines of cited) expect(lines.length).toBeLessThanOrEqual(3);
  expect(cited.filter((lines) => lines.join().includes("★")).length).toBeGreaterThanOrEqual(2);
});
